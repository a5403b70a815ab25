"""Time and peak memory of `atrest fit` per stage, on generated scenes and on given scenes."""

import argparse
import json
import math
import shlex
import statistics
import subprocess
import threading
import time
from pathlib import Path

import mujoco

from score import print_header, print_row

STAGES = ("import", "perceive", "estimate", "export", "settle")
PILES = (6, 12, 24, 50, 120)
# The generator's options for each scene with furniture.
FURNISHED = {
  "bin": ["bin"],
  "bin_no_masks": ["bin", "--no-masks"],
  "shelf": ["shelf"],
  "shelf_no_masks": ["shelf", "--no-masks"],
}
POLL_SECONDS = 0.005
# Each time is the best of this many runs, taken in turn.
RUNS = 3
STEP_RUNS, STEPS = 30, 100
BASELINE_HELP = (
  "is run as `BASELINE SCENE FOLDER` on each given scene, and writes FOLDER/settled.xml"
)


def resident_megabytes(pid: int) -> float:
  try:
    status = Path(f"/proc/{pid}/status").read_text()
  except OSError:
    return 0.0
  sizes = [line.split()[1] for line in status.splitlines() if line.startswith("VmRSS")]
  return int(sizes[0]) / 1024 if sizes else 0.0


def watch(command: list[str]) -> tuple[float, dict[str, float]]:
  """Wall seconds, and the most memory while each stage was the last one named on stderr."""
  start, stage, peaks = time.perf_counter(), "import", dict.fromkeys(STAGES, 0.0)
  process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

  def follow() -> None:
    nonlocal stage
    for line in process.stderr or ():
      if line.endswith("...\n"):
        stage = line[:-4] if line[:-4] in STAGES else "estimate" if stage == "perceive" else stage

  reader = threading.Thread(target=follow)
  reader.start()
  while process.poll() is None:
    peaks[stage] = max(peaks[stage], resident_megabytes(process.pid))
    time.sleep(POLL_SECONDS)
  seconds = time.perf_counter() - start
  reader.join()
  if process.returncode not in (0, 1):
    raise SystemExit(f"{shlex.join(command)} exited with {process.returncode}")
  return seconds, peaks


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


def measure(atrest: Path, scene: Path, out: Path, baseline: list[str]) -> list[str]:
  command = [str(atrest), "fit", str(scene), "-o", str(out)]
  textured = single = seconds = math.inf
  for _ in range(RUNS):
    textured = min(textured, watch(command)[0])
    single = min(single, watch([*command, "--no-texture", "--threads", "1"])[0])
    took, peaks = watch([*command, "--no-texture"])
    if took < seconds:
      seconds, report = took, json.loads((out / "report.json").read_text())
  cells = [scene.parent.name, "yes" if report["at_rest"] else "no", str(report["attempts"])]
  cells += [f"{report['seconds'][stage]:.2f} s, {peaks[stage]:.0f} MB" for stage in STAGES]
  cells += [f"{value:.2f} s" for value in (seconds, textured, single)]
  if not baseline:
    return cells
  start = time.perf_counter()
  subprocess.run([*baseline, str(scene), str(out / "baseline")], check=True, capture_output=True)
  slower = time.perf_counter() - start
  ours, theirs = step_milliseconds([out / "scene.xml", out / "baseline/settled.xml"])
  return [*cells, f"{slower:.0f} s ({slower / seconds:.0f} times)", f"{ours:.2f}, {theirs:.2f} ms"]


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("bin", type=Path, help="the folder with atrest and atrest-example")
  parser.add_argument("work", type=Path, help="generated scenes are kept here")
  parser.add_argument("scenes", type=Path, nargs="*")
  parser.add_argument("--baseline", default="", help=BASELINE_HELP)
  parser.add_argument("--piles", type=int, nargs="*", default=PILES, help="their sizes")
  args = parser.parse_intermixed_args()

  header = ["scene", "rests", "attempts", *STAGES, "whole", "textured", "one thread"]
  print_header(*header, *(["baseline", "step: ours, the baseline's"] if args.baseline else []))
  piles = {f"heap{count}": ["pile", "--objects", str(count)] for count in args.piles}
  for name, options in (piles | FURNISHED).items():
    folder = args.work / name
    if not (folder / "scene.json").exists():
      generate = [args.bin / "atrest-example", *options, "-o", folder]
      subprocess.run(generate, check=True, capture_output=True)
    print_row(*measure(args.bin / "atrest", folder / "scene.json", folder / "out", []))
  for scene in args.scenes:
    out = args.work / scene.parent.name
    print_row(*measure(args.bin / "atrest", scene, out, shlex.split(args.baseline)))


if __name__ == "__main__":
  main()
