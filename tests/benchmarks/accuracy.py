"""The accuracy of `atrest fit` on each kind of generated scene, as a Markdown table in mm."""

from cases import Case, argument_parser, run_cases

FURNISHED = ("demo", "bin", "shelf")
RESTING = (*FURNISHED, "table", "tower", "lean", "nest", "pile", "overhang", "counterweight")
SCALES = (0.1, 5)
CASES = [
  *(Case(kind) for kind in (*RESTING, "floating", "slope")),
  *(Case(kind, given="no poses") for kind in RESTING),
  *(Case(kind, given="no meshes") for kind in RESTING),
  *(Case(kind, given="no masks") for kind in (*FURNISHED, "table", "pile")),
  *(Case("demo", scale=scale) for scale in SCALES),
]


def main() -> None:
  results = dict(zip(CASES, run_cases(argument_parser(__doc__).parse_args(), CASES), strict=True))
  print()
  full_size = results[Case("demo")].match.relative_shape
  for scale in SCALES:
    ratio = results[Case("demo", scale=scale)].match.relative_shape / full_size
    print(f"At scale {scale:g}, the demo's relative shape error is {ratio:.2f} times that at 1.")


if __name__ == "__main__":
  main()
