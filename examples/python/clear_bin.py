"""Closes the loop: a gripper clears the demo bin, with a refit from a new view after each pick.

Each grasp is planned and rehearsed in atrest's estimate, and then carried out in a separate world
(bin_world.py), of which atrest gets only images. It needs no GPU and no display.

Usage: python examples/python/clear_bin.py build/demo/input [--picks N] [--output FOLDER]
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from bin_world import GRIPPER, World
from numpy.typing import ArrayLike

import atrest

PREFIX = "obs/"
# In metres: the height of travel, the gripper's widest opening, and the room left beside an object.
ABOVE, WIDEST, ROOM = 0.3, 0.18, 0.006
# The fingertips go this far below the centre of mass, if they can, or else less far.
DEPTHS = (0.02, 0.012, 0.005, -0.005)
# A rehearsal passes if the object rises this far, and no other moves this far.
LIFTED, DISTURBED = 0.1, 0.005
# So many grasps of each object are rehearsed.
REHEARSALS = 3


@dataclass
class Grasp:
  name: str
  place: list[float]
  """x, y and z of the point between the fingertips, and the yaw."""
  width: float

  def controls(self, z: float | None = None, *, is_open: bool) -> list[float]:
    x, y, low, yaw = self.place
    return [x, y, low if z is None else z, yaw, self.width / 2 + ROOM if is_open else -0.01]


def move(model: mujoco.MjModel, data: mujoco.MjData, target: ArrayLike, seconds: float) -> None:
  """Eases the controls to x, y, z, the yaw and half of the opening."""
  start = data.ctrl.copy()
  for phase in np.linspace(0, np.pi, round(seconds / model.opt.timestep)):
    data.ctrl = start + (np.asarray(target) - start) * (1 - np.cos(phase)) / 2
    mujoco.mj_step(model, data)


def pick(model: mujoco.MjModel, data: mujoco.MjData, grasp: Grasp) -> None:
  """From above the grasp: goes down, closes and lifts."""
  move(model, data, grasp.controls(is_open=True), 0.6)
  move(model, data, grasp.controls(is_open=True), 0.1)
  move(model, data, grasp.controls(is_open=False), 0.6)
  move(model, data, grasp.controls(ABOVE, is_open=False), 0.9)


def carry_off(world: World, grasp: Grasp) -> None:
  """Drives the real gripper, which takes the object past the table's edge and lets go."""
  model, data, home = world.model, world.data, world.model.key("home").ctrl
  move(model, data, grasp.controls(ABOVE, is_open=True), 0.8)
  pick(model, data, grasp)
  move(model, data, [*home[:3], *data.ctrl[3:]], 1.2)
  move(model, data, [*data.ctrl[:4], home[4]], 0.6)
  move(model, data, home, 0.4)


class Planner:
  """The gripper in the estimated scene."""

  def __init__(self, result: atrest.Result) -> None:
    robot = mujoco.MjSpec.from_file(str(GRIPPER))
    atrest.attach(robot, result, prefix=PREFIX)
    self.model = robot.compile()
    self.data = mujoco.MjData(self.model)
    self.objects = result.report["objects"]

  def start_at(self, controls: ArrayLike) -> None:
    mujoco.mj_resetData(self.model, self.data)
    self.data.ctrl = controls
    self.data.qpos[:6] = [*self.data.ctrl, self.data.ctrl[-1]]
    mujoco.mj_fwdPosition(self.model, self.data)

  def corners(self, body: int) -> Any:
    """Of the body's collision geoms, in the world."""
    model, data, corners = self.model, self.data, []
    for geom in np.flatnonzero((model.geom_bodyid == body) & (model.geom_contype > 0)):
      mesh = model.geom_dataid[geom]
      vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
      corners.append(vertices @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])
    return np.vstack(corners)

  def is_reachable(self, grasp: Grasp) -> bool:
    """Whether the open gripper comes down without touching anything."""
    for z in np.linspace(grasp.place[2] - 0.002, ABOVE, 4):
      self.start_at(grasp.controls(z, is_open=True))
      roots = self.model.body_rootid[self.model.geom_bodyid[self.data.contact.geom]]
      if (roots == self.model.body("hand").id).any():
        return False
    return True

  def grasps(self, name: str) -> Iterator[Grasp]:
    """The reachable ones across the centre of mass, the narrowest first."""
    self.start_at(self.model.key("home").ctrl)
    body = self.model.body(PREFIX + name).id
    center = self.data.xipos[body].copy()
    yaws = np.radians(np.arange(-90, 90, 5))
    across = np.column_stack([-np.sin(yaws), np.cos(yaws)])
    reaches = (self.corners(body) - center)[:, :2] @ across.T
    widths, middles = np.ptp(reaches, axis=0), (reaches.max(axis=0) + reaches.min(axis=0)) / 2
    for k in np.argsort(widths)[: np.count_nonzero(widths + 2 * ROOM < WIDEST)]:
      x, y = center[:2] + middles[k] * across[k]
      levels = (Grasp(name, [x, y, center[2] - depth, yaws[k]], widths[k]) for depth in DEPTHS)
      if grasp := next(filter(self.is_reachable, levels), None):
        yield grasp

  def rehearse(self, grasp: Grasp) -> float:
    """The farthest that another object moves; infinite if the grasp does not hold."""
    self.start_at(grasp.controls(ABOVE, is_open=True))
    before = self.data.xipos.copy()
    pick(self.model, self.data, grasp)
    moves = {}
    for each in self.objects:
      body = self.model.body(PREFIX + each["name"]).id
      moves[each["name"]] = self.data.xipos[body] - before[body]
    if moves.pop(grasp.name)[2] < LIFTED:
      return np.inf
    return max((float(np.linalg.norm(way)) for way in moves.values()), default=0)

  def plan(self) -> Grasp | None:
    """The first grasp that disturbs nothing, from the top down; or else the gentlest that holds."""
    carriers = {name for each in self.objects for name in each["rests_on"]}
    self.start_at(self.model.key("home").ctrl)
    names = sorted(
      (each["name"] for each in self.objects if not each["static"]),
      key=lambda name: (name in carriers, -self.data.body(PREFIX + name).xipos[2]),
    )
    best, least = None, np.inf
    for name in names:
      for _, grasp in zip(range(REHEARSALS), self.grasps(name), strict=False):
        if (disturbance := self.rehearse(grasp)) < DISTURBED:
          return grasp
        if disturbance < least:
          best, least = grasp, disturbance
    return best


def describe(result: atrest.Result) -> str:
  parts = [f"{len(result.report['objects'])} {'at rest' if result.at_rest else 'not at rest'}"]
  for change in ("went", "moved", "came", "hidden") if result.changes else ():
    if names := getattr(result.changes, change):
      parts.append(f"{change}: {', '.join(names)}")
  return "; ".join(parts)


def main() -> int:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("scene", type=Path, help="a folder from `atrest-example demo`")
  parser.add_argument("--picks", type=int, default=14, help="stop after so many")
  parser.add_argument("--output", type=Path, help="keep each fit in a numbered folder here")
  arguments = parser.parse_args()

  world, result = World(arguments.scene), None
  for picks in range(arguments.picks + 1):
    view = world.look()
    if not np.any(view.mask):
      print("The camera sees no more objects.")
      break
    result = atrest.fit(view, previous=result, html=False)
    print(f"fit {picks}: {describe(result)}")
    if arguments.output:
      result.save(arguments.output / str(picks))
    if picks == arguments.picks:
      break
    if (grasp := Planner(result).plan()) is None:
      print("No grasp holds in the estimate.")
      break
    print(f"pick {picks + 1}: {grasp.name}, {1000 * grasp.width:.0f} mm wide")
    carry_off(world, grasp)

  left = world.on_table()
  print(f"Left behind: {', '.join(left)}" if left else "The bin is clear.")
  return 1 if left else 0


if __name__ == "__main__":
  sys.exit(main())
