"""The benchmark measures what it says, and pools its ratios."""

import sys

import bench
from timing import Fit, fastest_fits

HOARD = """
import sys, time
print("settle...", file=sys.stderr, flush=True)
block = bytearray(b"x") * (int(sys.argv[1]) << 20)
time.sleep(0.5)
sys.exit(1)
"""


def test_peak_memory_is_that_of_the_command_and_of_its_stage(tmp_path):
  commands = {size: [sys.executable, "-c", HOARD, size] for size in ("1", "101")}
  small, large = fastest_fits(commands, tmp_path, 1).values()
  assert 95 < large.megabytes - small.megabytes < 105
  assert large.stage_megabytes["settle"] > 100
  assert large.stage_megabytes["export"] == 0
  assert large.status == 1


def test_the_mean_ratio_leaves_out_what_the_release_refuses(tmp_path, capsys):
  def pair(old_seconds, status=0):
    return {
      "released": Fit(old_seconds, 80, {}, status, tmp_path),
      "today": Fit(1, 40, {}, 0, tmp_path),
    }

  bench.print_beside_release("Scenes", {"a": pair(2), "b": pair(8), "c": pair(0.1, status=2)})
  rows = capsys.readouterr().out.splitlines()
  assert rows[-2].startswith("| c | exits with 2 |")
  assert rows[-1] == "| geometric mean |  |  | 4.00 | 0.50 |"
