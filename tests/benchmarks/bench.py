"""Time and peak memory of `atrest fit`: beside a release, per stage, and as scenes grow."""

import argparse
import shlex
import statistics
import subprocess
import time
from pathlib import Path

import mujoco

from score import print_header, print_row
from timing import STAGES, Fit, fastest_fits

# The generator's options for each scene. The release needs a flat table and masks.
ON_TABLES = {"table": ["table"]} | {
  f"pile{count}": ["pile", "--objects", str(count)] for count in (6, 12, 24, 50)
}
FURNISHED = {
  "bin": ["bin"],
  "bin_no_masks": ["bin", "--no-masks"],
  "shelf": ["shelf"],
  "shelf_no_masks": ["shelf", "--no-masks"],
}
HEAPS = (100, 1000)
STEP_RUNS, STEPS = 30, 100
BASELINE_HELP = (
  "is run as `BASELINE SCENE FOLDER` on each given scene, and writes FOLDER/settled.xml"
)

Fits = dict[str, Fit]


def generated(args: argparse.Namespace, name: str, options: list[str]) -> Path:
  scene: Path = args.work / "scenes" / name / "scene.json"
  if not scene.exists():
    command = [args.bin / "atrest-example", *options, "-o", scene.parent]
    subprocess.run(command, check=True, capture_output=True)
  return scene


def fit_command(folder: Path, scene: Path) -> list[str]:
  return [str(folder / "atrest"), "fit", str(scene)]


def measure(args: argparse.Namespace, name: str, scene: Path, with_release: bool) -> Fits:
  today = fit_command(args.bin, scene)
  commands = {"released": fit_command(args.released, scene)} if with_release else {}
  commands |= {
    "today": today,
    "one_thread": [*today, "--threads", "1"],
    "sparcs": [*today, "--method", "sparcs"],
  }
  fits = fastest_fits(commands, args.work / "results" / name, args.runs)
  for variant, fit in fits.items():
    if not fit.has_result and variant != "released":
      raise SystemExit(f"{shlex.join(commands[variant])} exited with {fit.status}")
  return fits


def cost(fit: Fit) -> str:
  return f"{fit.seconds:.2f} s, {fit.megabytes:.0f} MB" + (", not at rest" if fit.status else "")


def print_beside_release(title: str, results: dict[str, Fits]) -> None:
  print(f"\n{title}\n")
  print_header("Scene", "Released", "Today", "Times as fast", "Share of the memory")
  ratios = []
  for name, fits in results.items():
    old, new = fits["released"], fits["today"]
    if not old.has_result:
      print_row(name, f"exits with {old.status}", cost(new), "", "")
      continue
    ratios.append((old.seconds / new.seconds, new.megabytes / old.megabytes))
    print_row(name, cost(old), cost(new), *(f"{ratio:.2f}" for ratio in ratios[-1]))
  means = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
  print_row("geometric mean", "", "", *(f"{mean:.2f}" for mean in means))


def print_stages(results: dict[str, Fits]) -> None:
  print("\nToday's stages, and the whole time with other options as a multiple\n")
  print_header("Scene", "Whole", "Attempts", *STAGES, "One thread", "Same model", "SPARCS")
  for name, fits in results.items():
    fit, single, sparcs = fits["today"], fits["one_thread"], fits["sparcs"]
    report = fit.report
    models = {(each.folder / "scene.xml").read_bytes() for each in (fit, single)}
    print_row(
      name,
      cost(fit),
      str(report["attempts"]),
      *(f"{report['seconds'][s]:.2f} s, {fit.stage_megabytes[s]:.0f} MB" for s in STAGES),
      f"{single.seconds / fit.seconds:.2f}",
      "yes" if len(models) == 1 else "NO",
      f"{sparcs.seconds / fit.seconds:.2f}" + (", not at rest" if sparcs.status else ""),
    )


def print_growth(args: argparse.Namespace) -> None:
  scenes = [generated(args, f"heaps{n}", ["heaps", "--objects", str(n)]) for n in args.heaps]
  commands = {scene.parent.name: fit_command(args.bin, scene) for scene in scenes}
  fits = fastest_fits(commands, args.work / "results", args.runs)
  print("\nHeaps of five\n")
  print_header("Objects", "Whole", "Times as long as the first")
  first = next(iter(fits.values()))
  for count, fit in zip(args.heaps, fits.values(), strict=True):
    print_row(str(count), cost(fit), f"{fit.seconds / first.seconds:.1f}")


def step_milliseconds(paths: list[Path]) -> list[float]:
  """The median CPU time of one step of each model. They run in turn."""
  models = [mujoco.MjModel.from_xml_path(str(path)) for path in paths]
  states = [mujoco.MjData(model) for model in models]
  times: list[list[float]] = [[] for _ in paths]
  for _ in range(STEP_RUNS):
    for model, data, taken in zip(models, states, times, strict=True):
      start = time.process_time()
      mujoco.mj_step(model, data, STEPS)
      taken.append(1000 * (time.process_time() - start) / STEPS)
  return [statistics.median(taken) for taken in times]


def print_beside_baseline(args: argparse.Namespace, scenes: dict[str, Path]) -> None:
  print("\nBeside the baseline\n")
  print_header("Scene", "Today", "Baseline", "Times as long", "ms per step: ours, the baseline's")
  for name, scene in scenes.items():
    out = args.work / "results" / name / "baseline"
    fit = fastest_fits({"today": fit_command(args.bin, scene)}, out.parent, args.runs)["today"]
    start = time.perf_counter()
    subprocess.run([*shlex.split(args.baseline), scene, out], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    ours, theirs = step_milliseconds([fit.folder / "scene.xml", out / "settled.xml"])
    ratio = f"{seconds / fit.seconds:.0f}"
    print_row(name, cost(fit), f"{seconds:.0f} s", ratio, f"{ours:.2f}, {theirs:.2f}")


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("bin", type=Path, help="the folder with atrest and atrest-example")
  parser.add_argument("released", type=Path, help="the folder with the released atrest")
  parser.add_argument("work", type=Path, help="generated scenes and the results are kept here")
  parser.add_argument("scenes", type=Path, nargs="*")
  parser.add_argument("--baseline", default="", help=BASELINE_HELP)
  parser.add_argument("--runs", type=int, default=3, help="each time is the best of so many")
  parser.add_argument("--heaps", type=int, nargs="*", default=HEAPS, help="numbers of objects")
  args = parser.parse_intermixed_args()

  own = {name: generated(args, name, options) for name, options in ON_TABLES.items()}
  given = {f"{scene.resolve().parent.name}/{scene.stem}": scene for scene in args.scenes}
  results: dict[str, Fits] = {}
  for title, scenes in (("Generated scenes", own), ("Given scenes", given)):
    results |= {name: measure(args, name, scene, True) for name, scene in scenes.items()}
    if scenes:
      print_beside_release(title, {name: results[name] for name in scenes})
  for name, options in FURNISHED.items():
    results[name] = measure(args, name, generated(args, name, options), False)
  print_stages(results)
  if args.heaps:
    print_growth(args)
  if args.baseline and given:
    print_beside_baseline(args, given)


if __name__ == "__main__":
  main()
