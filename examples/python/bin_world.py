"""The "real" world of clear_bin.py: a generated scene's truth in MuJoCo, and a camera on it.

It stands in for a robot cell, and atrest sees nothing of it but the camera's images.
"""

import colorsys
import json
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

import atrest

GRIPPER = Path(__file__).with_name("bin_gripper.xml")
# The camera has this share of the generator's resolution, and this much noise in its depth.
SCALE, DEPTH_NOISE = 0.625, 0.0005
# The table's near edge, and the floor beyond it, where the gripper drops things.
TABLE_EDGE, FLOOR = -0.55, -0.2


def quaternion(rotation: Any) -> Any:
  quat = np.zeros(4)
  mujoco.mju_mat2Quat(quat, np.ravel(rotation))
  return quat


class World:
  def __init__(self, folder: Path) -> None:
    truth = json.loads((folder / "truth.json").read_text())
    self.camera = json.loads((folder / "scene.json").read_text())["views"][0]
    self.random = np.random.default_rng(0)
    self.spec = mujoco.MjSpec.from_file(str(GRIPPER))
    self.spec.memory = 64 << 20
    self.surface = {"friction": [truth["friction"], 0.005, 0], "solref": [0.005, 1]}
    self.surface["solimp"] = [0.99, 0.99, 0.001, 0.5, 2]
    self.add_furniture(truth["furniture"])
    for index, entry in enumerate(truth["objects"]):
      self.add_object(entry, colorsys.hsv_to_rgb(index / len(truth["objects"]), 0.7, 0.9))

    self.model = self.spec.compile()
    self.data = mujoco.MjData(self.model)
    self.objects = [self.model.body(entry["name"]).id for entry in truth["objects"]]
    home, hand = self.model.key("home"), self.model.jnt_qposadr[-len(self.objects)]
    self.data.qpos[:hand], self.data.ctrl = home.qpos[:hand], home.ctrl
    mujoco.mj_forward(self.model, self.data)

  def add_furniture(self, pieces: list[dict[str, Any]]) -> None:
    def add_box(**place: Any) -> None:
      self.spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, **place, **self.surface)

    add_box(size=[2, 1, 0.1], pos=[0, TABLE_EDGE + 1, -0.1], rgba=[0.7, 0.6, 0.5, 1])
    add_box(size=[2, 2, 0.1], pos=[0, 0, FLOOR - 0.1])
    for piece in pieces:
      pose, half = np.array(piece["pose"]), np.array(piece["size"]) / 2
      add_box(size=half, pos=pose[:3, 3], quat=quaternion(pose[:3, :3]), rgba=[0.6, 0.65, 0.7, 1])

  def add_object(self, entry: dict[str, Any], color: tuple[float, ...]) -> None:
    pose = np.array(entry["pose"])
    body = self.spec.worldbody.add_body(
      name=entry["name"], pos=pose[:3, 3], quat=quaternion(pose[:3, :3])
    )
    body.add_freejoint()
    for index, (corners, density) in enumerate(
      zip(entry["parts"], entry["densities"], strict=True)
    ):
      mesh = self.spec.add_mesh(name=f"{body.name}.{index}", uservert=np.ravel(corners))
      body.add_geom(
        type=mujoco.mjtGeom.mjGEOM_MESH,
        meshname=mesh.name,
        density=density,
        rgba=[*color, 1],
        **self.surface,
      )

  def on_table(self) -> list[str]:
    """The true names of the objects that have not been carried off."""
    return [self.model.body(b).name for b in self.objects if self.data.xipos[b, 1] > TABLE_EDGE]

  def look(self) -> atrest.View:
    """Casts a ray through each pixel. As a segmenter's do, the masks get new numbers each time."""
    fx, fy, cx, cy = (self.camera["intrinsics"][key] for key in ("fx", "fy", "cx", "cy"))
    width, height = (round(SCALE * (2 * middle + 1)) for middle in (cx, cy))
    fx, fy, cx, cy = SCALE * fx, SCALE * fy, (width - 1) / 2, (height - 1) / 2
    pose = np.array(self.camera["camera_to_world"])
    v, u = np.mgrid[:height, :width]
    rays = np.stack([(u - cx) / fx, (v - cy) / fy, np.ones_like(u)], -1) @ pose[:3, :3].T
    eye, hit = pose[:3, 3].copy(), np.zeros(1, np.int32)
    depth, geoms = np.zeros((height, width)), np.zeros((height, width), int)
    for pixel in np.ndindex(height, width):
      depth[pixel] = mujoco.mj_ray(self.model, self.data, eye, rays[pixel], None, 1, -1, hit)
      geoms[pixel] = hit[0]

    labels = np.zeros(self.model.nbody, int)
    labels[self.objects] = 1 + self.random.permutation(len(self.objects))
    return atrest.View(
      np.where(geoms < 0, 0, depth + self.random.normal(0, DEPTH_NOISE, depth.shape)),
      np.where(geoms < 0, 0, labels[self.model.geom_bodyid[geoms]]),
      (fx, fy, cx, cy),
      color=(255 * self.model.geom_rgba[geoms, :3]).astype(np.uint8),
      camera_to_world=pose,
    )
