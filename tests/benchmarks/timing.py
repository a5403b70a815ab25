"""Wall time and peak memory of fits that run in turn, so that their ratios can be trusted."""

import json
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STAGES = ("import", "perceive", "estimate", "export", "settle")
# What the command names on stderr, where that is not the stage's own name.
PROGRESS = {
  "fit": "estimate",
  "seat": "estimate",
  "sparcs": "estimate",
  "texture": "export",
  "report": "export",
}
POLL_SECONDS = 0.005


@dataclass(frozen=True)
class Fit:
  seconds: float
  megabytes: float
  stage_megabytes: dict[str, float]
  status: int
  folder: Path
  report: Any = None  # of this run; a later one may have replaced the file

  @property
  def has_result(self) -> bool:
    return self.status in (0, 1)


def memory_of(pid: int) -> tuple[float, float]:
  """A process's resident megabytes: now, and at their peak so far. Both are 0 once it has ended."""
  try:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
  except OSError:
    return 0.0, 0.0
  sizes = {line.split(":")[0]: int(line.split()[1]) / 1024 for line in lines if line[:2] == "Vm"}
  return sizes.get("VmRSS", 0.0), sizes.get("VmHWM", 0.0)


def watch(command: list[str], folder: Path) -> Fit:
  """A stage's memory is the most while it was the last one named on stderr."""
  start, end, stage = time.perf_counter(), 0.0, "import"
  peak, peaks = 0.0, dict.fromkeys(STAGES, 0.0)
  process = subprocess.Popen(
    [*command, "-o", str(folder)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
  )

  def follow() -> None:
    nonlocal stage, end
    for line in process.stderr or ():
      name = line.removesuffix("...\n")
      stage = name if name in STAGES else PROGRESS.get(name, stage)
    end = time.perf_counter()

  reader = threading.Thread(target=follow)
  reader.start()
  while process.poll() is None:
    now, highest = memory_of(process.pid)
    peak, peaks[stage] = max(peak, highest), max(peaks[stage], now)
    time.sleep(POLL_SECONDS)
  reader.join()
  path = folder / "report.json"
  report = json.loads(path.read_text()) if path.exists() else None
  return Fit(end - start, peak, peaks, process.returncode, folder, report)


def fastest_fits(commands: dict[str, list[str]], work: Path, runs: int) -> dict[str, Fit]:
  """The best of `runs` for each command. Each writes into the folder of its name under `work`."""
  work.mkdir(parents=True, exist_ok=True)
  best: dict[str, Fit] = {}
  for _ in range(runs):
    for name, command in commands.items():
      fit = watch(command, work / name)
      if name not in best or fit.seconds < best[name].seconds:
        best[name] = fit
  return best
