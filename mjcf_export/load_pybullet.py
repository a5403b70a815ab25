"""Loads the scene in this file's folder into PyBullet. Run it to look at the scene."""

import json
import time
from pathlib import Path

import pybullet


def load(client: int = 0, folder: str | Path = Path(__file__).parent) -> dict[str, int]:
  """Sets gravity, and adds the scenery and the objects. Returns each object's id by its name.

  The scenery's id is under "world", which no object can be named.
  """
  scene = json.loads((Path(folder) / "poses.json").read_text(encoding="utf-8"))
  pybullet.setGravity(*scene["gravity"], physicsClientId=client)
  bodies = {}
  for entry in [scene["scenery"], *scene["objects"]]:
    if entry is None:  # the scene was fitted for a table of your own
      continue
    body = pybullet.loadURDF(
      str(Path(folder) / entry["file"]),
      entry["position"],
      entry["quaternion_xyzw"],
      useFixedBase=entry["static"],
      flags=pybullet.URDF_USE_INERTIA_FROM_FILE,
      physicsClientId=client,
    )
    # PyBullet slows every body as if by drag, unless it is told not to.
    pybullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, physicsClientId=client)
    bodies[entry["name"]] = body
  return bodies


if __name__ == "__main__":
  pybullet.connect(pybullet.GUI)
  load()
  while pybullet.isConnected():
    pybullet.stepSimulation()
    time.sleep(1 / 240)
