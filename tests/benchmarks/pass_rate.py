"""The share of freshly generated scenes that meet every limit of score.py."""

import numpy as np

from cases import GIVEN, Case, argument_parser, run_cases
from score import COLUMNS, figures, formatted, print_header, print_row, unrest

KINDS = ("tower", "lean", "nest", "table", "pile", "bin", "shelf")


def main() -> None:
  parser = argument_parser(__doc__)
  parser.add_argument("--first-seed", type=int, default=1001)
  parser.add_argument("--each", type=int, default=10, help="scenes of each kind")
  parser.add_argument("--kinds", nargs="+", default=KINDS)
  parser.add_argument("--given", choices=GIVEN, default="meshes", help="what the manifests hold")
  args = parser.parse_args()
  seeds = range(args.first_seed, args.first_seed + args.each)
  cases = [Case(kind, seed, args.given) for kind in args.kinds for seed in seeds]
  results = run_cases(args, cases)

  print()
  print_header("Over all scenes", *COLUMNS)
  table = np.array([figures(result) for result in results])
  print_row("least", *formatted(table.min(axis=0).tolist()))
  print_row("median", *formatted(np.median(table, axis=0).tolist()))
  print_row("greatest", *formatted(table.max(axis=0).tolist()))

  failed = [result for result in results if result.misses]
  refused = sum(not result.claims_rest for result in failed)
  false_claims = sum(result.claims_rest and bool(unrest(result.rest)) for result in failed)
  print(f"\n{len(results) - len(failed)} of {len(results)} meet every limit.")
  print(f"{refused} are reported as not at rest.")
  print(f"{false_claims} are reported as at rest, but are not.")
  print(f"{len(failed) - refused - false_claims} rest, but miss a limit of accuracy.")


if __name__ == "__main__":
  main()
