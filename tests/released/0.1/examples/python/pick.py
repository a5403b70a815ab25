"""Puts an observed scene under a gripper, and takes the top object off a stack.

Usage: python examples/python/pick.py build/demo/input/scene.json [OBJECT]
"""

import argparse
import sys
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import ArrayLike

import atrest

GRIPPER = Path(__file__).with_name("gripper.xml")
OPEN, CLOSED = 0.05, 0.0
LIFT = 0.12
MOST_DRIFT = 0.001


def move(model: mujoco.MjModel, data: mujoco.MjData, target: ArrayLike, seconds: float) -> None:
  """Eases the controls to x, y, z and the opening."""
  start = data.ctrl.copy()
  for phase in np.linspace(0, np.pi, round(seconds / model.opt.timestep)):
    data.ctrl = start + (np.asarray(target) - start) * (1 - np.cos(phase)) / 2
    mujoco.mj_step(model, data)


def pick(manifest: Path, name: str) -> tuple[mujoco.MjModel, mujoco.MjData]:
  robot = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(robot, atrest.fit(manifest, sensors=True), prefix="obs/")
  model = robot.compile()
  data = mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
  mujoco.mj_forward(model, data)

  x, y, z = data.body(f"obs/{name}").xipos
  move(model, data, (x, y, z + LIFT, OPEN), 0.5)
  move(model, data, (x, y, z, OPEN), 0.8)
  move(model, data, (x, y, z, CLOSED), 1.0)
  move(model, data, (x, y, z + LIFT, CLOSED), 1.0)
  move(model, data, (x, y, z + LIFT, CLOSED), 0.5)
  return model, data


def main() -> int:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("manifest", type=Path)
  parser.add_argument("object", nargs="?", default="can2")
  arguments = parser.parse_args()
  model, data = pick(arguments.manifest, arguments.object)

  succeeded = True
  for sensor in range(model.nsensor):
    name = model.body(model.sensor_objid[sensor]).name
    drift = atrest.read_sensor(data, sensor).drift
    print(f"{name:16} moved {1000 * drift:7.2f} mm")
    if name == f"obs/{arguments.object}":
      succeeded &= bool(data.body(name).xpos[2] - model.body(name).pos[2] > 0.9 * LIFT)
    else:
      succeeded &= drift < MOST_DRIFT
  print("It is lifted, and the others stayed put." if succeeded else "The pick failed.")
  return 0 if succeeded else 1


if __name__ == "__main__":
  sys.exit(main())
