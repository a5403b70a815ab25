"""Reads what `atrest-example` writes: the views and the truth. See docs/examples.md."""

import json
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surfaces import Array, transform

Image = NDArray[np.int64]


@dataclass(frozen=True)
class View:
  depth: Array  # metres along the optical axis; 0 where there is no reading
  mask: Image
  rays: Array  # per pixel, in the world, and one metre long along the optical axis
  eye: Array


@dataclass(frozen=True)
class TrueObject:
  name: str
  mask_id: int
  triangles: Array  # its outer surface, in the world
  size: float  # the diagonal of the box around it, in its own frame


@dataclass(frozen=True)
class Scene:
  views: list[View]
  objects: list[TrueObject]
  friction: float
  can_rest: bool
  has_masks: bool  # the manifest names them
  depth_noise: float  # the standard deviation, in metres


def read_png(path: Path) -> Image:
  """Rows by columns by channels. Reads the generator's PNG files, which use no row filter."""
  data, position, packed = path.read_bytes(), 8, b""
  width, height, bits = struct.unpack_from(">IIB", data, 16)
  while position < len(data):
    length, kind = struct.unpack_from(">I4s", data, position)
    if kind == b"IDAT":
      packed += data[position + 8 : position + 8 + length]
    position += length + 12
  rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
  if rows[:, 0].any():
    raise ValueError(f"{path} has filtered rows, so atrest-example did not write it")
  values = np.frombuffer(rows[:, 1:].tobytes(), f">u{bits // 8}")
  return values.reshape(height, width, -1).astype(np.int64)


def read_ply(path: Path) -> Array:
  """The triangles of one of the generator's ASCII meshes."""
  rows = [line.split() for line in path.read_text().partition("end_header\n")[2].splitlines()]
  vertices = np.array([row for row in rows if len(row) == 3], dtype=np.float64)
  return vertices[np.array([row[1:] for row in rows if len(row) == 4], dtype=np.int64)]


def read_view(folder: Path, index: int, entry: dict[str, Any]) -> View:
  depth = read_png(folder / entry["depth"])[..., 0] * entry["depth_unit"]
  lens, pose = entry["intrinsics"], np.array(entry["camera_to_world"])
  v, u = np.indices(depth.shape)
  rays = np.dstack([(u - lens["cx"]) / lens["fx"], (v - lens["cy"]) / lens["fy"], np.ones_like(u)])
  mask = read_png(folder / f"mask{index}.png")[..., 0]
  return View(depth, mask, rays @ pose[:3, :3].T, pose[:3, 3])


def read_scene(folder: Path) -> Scene:
  manifest = json.loads((folder / "scene.json").read_text())
  truth = json.loads((folder / "truth.json").read_text())
  objects = []
  for mask_id, entry in enumerate(truth["objects"], start=1):
    triangles = read_ply(folder / entry["surface"])
    own = transform(np.linalg.inv(np.array(entry["pose"], dtype=np.float64)), triangles)
    size = float(np.linalg.norm(np.ptp(own, axis=(0, 1))))
    objects.append(TrueObject(entry["name"], mask_id, triangles, size))
  views = [read_view(folder, index, entry) for index, entry in enumerate(manifest["views"])]
  # At every scale, the generator's noise is one step of the depth image.
  noise = manifest["views"][0]["depth_unit"]
  return Scene(
    views, objects, truth["friction"], truth["at_rest"], "mask" in manifest["views"][0], noise
  )


def observed_points(view: View, mask_id: int) -> Array:
  """An object's points, less the outermost pixels of its mask, which may show what is behind."""
  own = np.pad(view.mask == mask_id, 1)
  inner = own[1:-1, 1:-1] & own[:-2, 1:-1] & own[2:, 1:-1] & own[1:-1, :-2] & own[1:-1, 2:]
  inner &= view.depth > 0
  return view.eye + view.rays[inner] * view.depth[inner, None]
