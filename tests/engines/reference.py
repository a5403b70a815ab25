"""Reads an MJCF export, which the other formats are compared with. Poses are 4x4 matrices."""

import itertools
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np


@dataclass
class Geom:
  kind: str
  points: np.ndarray  # in the world: a mesh's vertices, or the corners of a primitive's box
  friction: float


@dataclass
class Body:
  pose: np.ndarray
  static: bool
  mass: float
  center: np.ndarray  # of mass, in the world
  inertia: np.ndarray  # about that, along the world's axes
  geoms: list[Geom]  # without feet


def numbers(text):
  return np.array(text.split(), float)


def pose_of(position, wxyz):
  w, x, y, z = np.array(wxyz) / np.linalg.norm(wxyz)
  cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
  pose = np.eye(4)
  pose[:3, :3] += 2 * w * cross + 2 * cross @ cross
  pose[:3, 3] = position
  return pose


def moved(pose, points):
  return np.asarray(points) @ pose[:3, :3].T + pose[:3, 3]


def inertia_of(axes, moments):
  return axes[:3, :3] @ np.diag(moments) @ axes[:3, :3].T


def box_corners(half_size):
  return np.array(list(itertools.product([-1, 1], repeat=3))) * half_size


def obj_vertices(path):
  return np.array([numbers(line[2:]) for line in path.read_text().splitlines() if line[:2] == "v "])


def element_pose(element):
  return pose_of(numbers(element.get("pos")), numbers(element.get("quat")))


class Reference:
  def __init__(self, folder):
    root = ElementTree.parse(folder / "scene.xml").getroot()
    self.files = {mesh.get("name"): folder / mesh.get("file") for mesh in root.iter("mesh")}
    self.bodies = {body.get("name"): self.read_body(body) for body in root.iter("body")}
    self.scenery = self.read_geoms(root.find("worldbody"), np.eye(4))
    self.cameras = list(root.iter("camera"))

  def read_body(self, element):
    pose, inertial = element_pose(element), element.find("inertial")
    axes = pose @ element_pose(inertial)
    return Body(
      pose,
      element.find("freejoint") is None,
      float(inertial.get("mass")),
      axes[:3, 3],
      inertia_of(axes, numbers(inertial.get("diaginertia"))),
      self.read_geoms(element, pose),
    )

  def read_geoms(self, parent, pose):
    return [
      Geom(
        geom.get("type", "mesh"),
        moved(pose @ element_pose(geom), self.own_points(geom)),
        float(geom.get("friction")),
      )
      for geom in parent.findall("geom")
      if geom.get("friction") and not geom.get("name").rstrip("0123456789").endswith("_foot")
    ]

  def own_points(self, geom):
    kind = geom.get("type", "mesh")
    if kind == "mesh":
      return obj_vertices(self.files[geom.get("mesh")])
    size = numbers(geom.get("size"))
    if kind == "box":
      return box_corners(size)
    return box_corners([size[0], size[0], size[1] if kind == "cylinder" else size.sum()])
