"""Generates, fits and scores scenes, several at a time."""

import argparse
import json
import os
import shlex
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from score import Score, print_score, print_score_header, score

# Each kind of input, and the generator's options for it.
GIVEN = {"meshes": (), "no poses": (), "no meshes": ("--no-meshes",), "no masks": ("--no-masks",)}
# The options that leave out work which has no effect on the physics.
QUICK = ("--threads", "1", "--no-texture", "--no-html", "--no-objects")


@dataclass(frozen=True)
class Case:
  kind: str
  seed: int = 1
  given: Literal["meshes", "no poses", "no meshes", "no masks"] = "meshes"
  scale: float = 1

  @property
  def label(self) -> str:
    words = [self.kind if self.seed == 1 else f"{self.kind} {self.seed}"]
    words += [self.given] if self.given != "meshes" else []
    words += [f"scale {self.scale:g}"] if self.scale != 1 else []
    return ", ".join(words)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
  parser = argparse.ArgumentParser(description=description)
  parser.add_argument("bin", type=Path, help="the folder with atrest and atrest-example")
  parser.add_argument("work", type=Path, help="the scenes and their results are kept here")
  parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="scenes at a time")
  parser.add_argument("--flags", default="", help="more options for atrest fit, as one word")
  return parser


def run(command: list[str | Path], statuses: tuple[int, ...]) -> None:
  done = subprocess.run(command, capture_output=True, text=True, check=False)
  if done.returncode not in statuses:
    words = shlex.join(map(str, command))
    raise SystemExit(f"{words} exited with {done.returncode}:\n{done.stderr}")


def run_case(args: argparse.Namespace, case: Case) -> Score:
  folder = args.work / case.label.replace(",", "").replace(" ", "_")
  options = [case.kind, "--seed", str(case.seed), "--scale", str(case.scale), *GIVEN[case.given]]
  run([args.bin / "atrest-example", *options, "-o", folder], statuses=(0,))

  path = folder / "scene.json"
  if case.given == "no poses":
    manifest = json.loads(path.read_text())
    for entry in manifest["objects"]:
      del entry["pose"]
    path.write_text(json.dumps(manifest, indent=2))

  flags = [*QUICK, *shlex.split(args.flags)]
  run([args.bin / "atrest", "fit", path, "-o", folder / "out", *flags], statuses=(0, 1))
  return score(folder, folder / "out")


def run_cases(args: argparse.Namespace, cases: list[Case]) -> list[Score]:
  """Prints a Markdown table with a row for each case, as the scores come in."""
  print_score_header()
  results = []
  with ProcessPoolExecutor(args.jobs) as pool:
    for case, result in zip(cases, pool.map(partial(run_case, args), cases), strict=True):
      print_score(case.label, result)
      results.append(result)
  return results
