"""Where the build is, and running programs."""

import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("ATREST_BUILD", SOURCE / "build")).absolute()
EXAMPLES = SOURCE / "examples"
GRIPPER = EXAMPLES / "python/gripper.xml"
ROBOT = SOURCE / "tests/python/robot.xml"


def run(*command, status=0, **environment):
  """The program's output. Keywords are set in its environment."""
  done = subprocess.run(
    [str(word) for word in command],
    capture_output=True,
    text=True,
    env=os.environ | {name: str(value) for name, value in environment.items()},
    check=False,
  )
  assert done.returncode == status, done.stdout + done.stderr
  return done.stdout + done.stderr


def python(code, *arguments, **keywords):
  return run(sys.executable, "-c", code, *arguments, **keywords)


def generate(folder, kind, *options):
  run(BUILD / "bin/atrest-example", kind, *options, "-o", folder)
  return folder / "scene.json"


def files_under(folder):
  return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def wrapper(path):
  """MJCF that attaches another model, or a manifest, under the prefix obs/."""
  return f"""<mujoco><asset><model name="scene" file="{path}"/></asset>
    <worldbody><attach model="scene" prefix="obs/"/></worldbody></mujoco>"""
