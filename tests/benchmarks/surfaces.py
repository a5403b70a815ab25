"""Triangle surfaces, and the distances from points to them, in NumPy alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Points drawn on each surface. Those of a 20 cm box lie about 5 mm apart.
SAMPLES = 6000
# A distance is measured to the triangles under this many of the nearest samples.
CANDIDATES = 12
# A slit between two hulls is closed if it is narrower than this share of their object's diagonal.
SEAM = 0.001


@dataclass(frozen=True)
class Surface:
  """Points spread evenly over a surface, in random order, and the triangle that each lies on."""

  points: Array  # n by 3
  triangles: Array  # n by 3 corners by 3


def transform(pose: Array, points: Array) -> Array:
  return points @ pose[:3, :3].T + pose[:3, 3]


def dot(a: Array, b: Array) -> Array:
  return np.asarray(np.einsum("...i,...i", a, b))


def area_vectors(triangles: Array) -> Array:
  """Along the normal of each counter-clockwise triangle, and twice as long as its area."""
  a, b, c = np.moveaxis(triangles, -2, 0)
  return np.asarray(np.cross(b - a, c - a))


def unit(vectors: Array) -> Array:
  """A vector of no length stays zero."""
  return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-300))


def mesh_surface(triangles: Array) -> Surface:
  """The whole surface of a mesh. The same triangles always give the same samples."""
  random = np.random.default_rng(0)
  areas = np.linalg.norm(area_vectors(triangles), axis=1)
  chosen = triangles[random.choice(len(triangles), SAMPLES, p=areas / areas.sum())]
  weights = random.dirichlet([1, 1, 1], SAMPLES)
  return Surface(np.einsum("nc,nci->ni", weights, chosen), chosen)


def union_surface(hulls: list[Array]) -> Surface:
  """The outer surface of a union of convex hulls, whose triangles are counter-clockwise.

  A sample is on the outer surface if a small step along its normal leads into no hull.
  """
  triangles = np.concatenate(hulls)
  whole = mesh_surface(triangles)
  step = SEAM * np.linalg.norm(np.ptp(triangles, axis=(0, 1)))
  probes = whole.points + step * unit(area_vectors(whole.triangles))
  is_outer = np.ones(len(probes), dtype=bool)
  for hull in hulls:
    corners, normals = hull.reshape(-1, 3), unit(area_vectors(hull))
    # A sliver's normal is inexact, so each plane is put through the farthest corner.
    offsets = (corners @ normals.T).max(axis=0)
    near = ((probes >= corners.min(axis=0)) & (probes <= corners.max(axis=0))).all(axis=1)
    is_outer[near] &= (probes[near] @ normals.T > offsets).any(axis=1)
  return Surface(whole.points[is_outer], whole.triangles[is_outer])


def triangle_distances(points: Array, triangles: Array) -> Array:
  """From each point to its triangle: to the plane if it lies over the inside, else to an edge."""
  normals = unit(area_vectors(triangles))[..., None, :]
  edges = np.roll(triangles, -1, axis=-2) - triangles
  offsets = points[..., None, :] - triangles
  along = (dot(offsets, edges) / dot(edges, edges)).clip(0, 1)
  to_edges = np.linalg.norm(offsets - along[..., None] * edges, axis=-1).min(axis=-1)
  is_over = (dot(np.cross(edges, offsets), normals) > 0).all(axis=-1)
  return np.where(is_over, np.abs(dot(offsets, normals)[..., 0]), to_edges)


def distances(points: Array, surface: Surface) -> Array:
  """From each point to the surface.

  The samples only select triangles. The distance is measured to the triangles themselves, so it
  resolves errors far smaller than the space between samples.
  """
  # |p - s|² less |p|², which does not change the order of the samples s.
  order = dot(surface.points, surface.points) - 2 * points @ surface.points.T
  nearest = np.argpartition(order, CANDIDATES, axis=1)[:, :CANDIDATES]
  return np.asarray(triangle_distances(points[:, None], surface.triangles[nearest]).min(axis=1))
