"""The share of freshly generated scenes that meet the judge's targets for made scenes.

Run it with the judge's Python, which has trimesh.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import trimesh

KINDS = ("tower", "lean", "nest", "demo", "pile")
TRUTH_SAMPLES = 60_000
# The judge's names for the ways in which a scene fails to rest.
UNREST = ("drift_mm", "penetration_mm")


def generate(programs: Path, kind: str, seed: int, folder: Path) -> None:
  """Writes a scene, and its true surfaces in the form that the judge reads."""
  command = [str(programs / "atrest-example"), kind, "--seed", str(seed), "-o", str(folder)]
  subprocess.run(command, check=True, capture_output=True)
  surfaces = {}
  for entry in json.loads((folder / "truth.json").read_text())["objects"]:
    mesh = trimesh.load_mesh(folder / entry["surface"], process=False)
    surfaces[entry["name"]] = trimesh.sample.sample_surface(mesh, TRUTH_SAMPLES, seed=0)[0]
  np.savez(folder / "truth.npz", **surfaces)


def score(args: argparse.Namespace, kind: str, seed: int) -> str:
  """What the scene falls short in; empty if in nothing."""
  folder = args.work / f"{kind}{seed}"
  if not (folder / "truth.npz").exists():
    generate(args.bin, kind, seed, folder)
  command = [sys.executable, args.judge / "score.py", args.bin / "atrest", "made"]
  done = subprocess.run([*command, folder / "scene.json"], capture_output=True, text=True)
  if not done.stdout:
    raise SystemExit(f"the judge broke down on {folder}:\n{done.stderr}")
  print(done.stdout.splitlines()[0], flush=True)
  return done.stdout.partition("SHORT: ")[2]


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("bin", type=Path, help="the folder with atrest and atrest-example")
  parser.add_argument("work", type=Path, help="generated scenes are kept here")
  parser.add_argument("judge", type=Path, help="the folder with score.py")
  parser.add_argument("--first-seed", type=int, default=1001)
  parser.add_argument("--each", type=int, default=20, help="scenes of each kind")
  parser.add_argument("--jobs", type=int, default=2)
  args = parser.parse_args()

  scenes = [(kind, args.first_seed + i) for kind in KINDS for i in range(args.each)]
  with ThreadPoolExecutor(args.jobs) as pool:
    misses = [miss for miss in pool.map(lambda scene: score(args, *scene), scenes) if miss]
  claims = [miss for miss in misses if not miss.startswith("exit")]
  false_claims = sum(any(name in miss for name in UNREST) for miss in claims)
  print(f"{len(scenes) - len(misses)} of {len(scenes)} meet every target")
  print(f"{len(misses) - len(claims)} exit with an error")
  print(f"{len(claims) - false_claims} rest, but miss a target of accuracy")
  print(f"{false_claims} claim to rest, but do not")


if __name__ == "__main__":
  main()
