"""Fits a scene from NumPy arrays, validates it and saves it.

The arrays stand in for a camera and a perception stack: they show two stacked boxes, and each box
comes with a mesh that is too large and a pose that is off.

Usage: python examples/python/from_arrays.py out
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

import atrest

# Each box's middle and half size, in metres.
BOXES = {
  "crate": (np.array([0, 0, 0.03]), np.array([0.07, 0.05, 0.03])),
  "block": (np.array([0.02, 0, 0.085]), np.array([0.03, 0.03, 0.025])),
}
CORNERS = np.array(list(product((-1, 1), repeat=3)))
SIDES = np.array(
  [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
TRIANGLES = np.concatenate([SIDES[:, [0, 1, 2]], SIDES[:, [0, 2, 3]]])

WIDTH, HEIGHT = 320, 240
INTRINSICS = np.array([[400, 0, 159.5], [0, 400, 119.5], [0, 0, 1]])
CAMERA_TO_WORLD = np.array(
  [[0.8, 0.36, -0.48, 0.24], [0.6, -0.48, 0.64, -0.32], [0, -0.8, -0.6, 0.34], [0, 0, 0, 1]]
)


def observe() -> atrest.View:
  """Casts a ray through each pixel at the table and the boxes."""
  v, u = np.mgrid[:HEIGHT, :WIDTH]
  pixels = np.stack([u, v, np.ones_like(u)], axis=-1)
  rays = pixels @ (CAMERA_TO_WORLD[:3, :3] @ np.linalg.inv(INTRINSICS)).T
  eye = CAMERA_TO_WORLD[:3, 3]
  depth, mask = -eye[2] / rays[..., 2], np.zeros_like(u)
  for mask_id, (middle, half) in enumerate(BOXES.values(), start=1):
    crossings = np.array([(middle - half - eye) / rays, (middle + half - eye) / rays])
    enters, leaves = crossings.min(axis=0).max(axis=-1), crossings.max(axis=0).min(axis=-1)
    seen = (enters < leaves) & (enters < depth)
    depth[seen], mask[seen] = enters[seen], mask_id
  return atrest.View(depth, mask, INTRINSICS, camera_to_world=CAMERA_TO_WORLD)


def guess_objects() -> list[atrest.Object]:
  objects = []
  for mask_id, (name, (middle, half)) in enumerate(BOXES.items(), start=1):
    pose = np.eye(4)
    pose[:3, 3] = middle + 0.004
    objects.append(atrest.Object(name, mask_id, mesh=(1.08 * half * CORNERS, TRIANGLES), pose=pose))
  return objects


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("output", type=Path)
  output = parser.parse_args().output

  result = atrest.fit(atrest.Scene([observe()], guess_objects()))
  for item in result.report["objects"]:
    print(f"{item['name']} {item['status']} on {', '.join(item['rests_on'])}")
  print(atrest.validate(result, suites="settle", seconds=2).summary)
  result.save(output)


if __name__ == "__main__":
  main()
