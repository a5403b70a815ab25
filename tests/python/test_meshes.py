"""Given meshes are respected: their hollows, their mass and their size."""

import runpy
from dataclasses import replace

import mujoco
import numpy as np
import pytest

import atrest
from programs import EXAMPLES

EXAMPLE = runpy.run_path(str(EXAMPLES / "python/from_arrays.py"))
CAMERA, INTRINSICS = EXAMPLE["CAMERA_TO_WORLD"], EXAMPLE["INTRINSICS"]
ROWS, COLUMNS = np.mgrid[: EXAMPLE["HEIGHT"], : EXAMPLE["WIDTH"]]
EYE = CAMERA[:3, 3]
RAYS = (
  np.stack([COLUMNS, ROWS, np.ones_like(ROWS)], axis=-1)
  @ (CAMERA[:3, :3] @ np.linalg.inv(INTRINSICS)).T
)
TABLE = -EYE[2] / RAYS[..., 2]


def lathe(*profile, sides=32):
  """Points of radius and height in millimetres, turned about z. Its seam is not welded."""
  radius, height = np.transpose(profile)[:, :, None] / 1000
  angle = np.linspace(0, 2 * np.pi, sides + 1)
  rings = np.stack([radius * np.cos(angle), radius * np.sin(angle), height + 0 * angle], axis=-1)
  first = np.arange(rings[..., 0].size).reshape(rings.shape[:2])[:-1, :-1].reshape(-1, 1)
  triangles = [first + np.array([0, 1, sides + 2]), first + np.array([0, sides + 2, sides + 1])]
  return rings.reshape(-1, 3), np.concatenate(triangles)


def observe(*meshes):
  """The meshes on a table, with half a millimetre of noise."""
  depth, mask = TABLE.copy(), np.zeros_like(ROWS)
  for mask_id, (vertices, triangles) in enumerate(meshes, start=1):
    for corners in vertices[triangles] - EYE:
      if abs(np.linalg.det(corners)) > 1e-15:
        weights = RAYS @ np.linalg.inv(corners)
        seen = (weights >= 0).all(axis=-1) & (weights.sum(axis=-1) * depth > 1)
        depth[seen], mask[seen] = 1 / weights[seen].sum(axis=-1), mask_id
  depth += np.random.default_rng(1).normal(0, 0.0005, depth.shape)
  return atrest.View(depth, mask, INTRINSICS, camera_to_world=CAMERA)


def fit(view, *objects, **options):
  return atrest.fit(atrest.Scene([view], objects), html=False, texture=False, **options)


def corners_of(result, name):
  """Of its hulls, in millimetres in the model."""
  model = result.spec.compile()
  data = mujoco.MjData(model)
  mujoco.mj_forward(model, data)
  corners = []
  for geom in (model.geom(g) for g in range(model.ngeom)):
    if geom.name.startswith(f"{name}_hull"):
      mesh, placed = model.mesh(geom.dataid[0]), data.geom(geom.id)
      own = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
      corners.append(own @ placed.xmat.reshape(3, 3).T + placed.xpos)
  return 1000 * np.concatenate(corners)


SOCKET = lathe((10, 0), (30, 0), (30, 40), (10, 40), (10, 0))
PEG = lathe((0, 0), (9.5, 0), (9.5, 80), (0, 80))


@pytest.mark.parametrize("exact", [True, False])
def test_a_peg_stands_in_its_bore(exact):
  result = fit(
    observe(SOCKET, PEG),
    atrest.Object("socket", 1, mesh=SOCKET, pose=np.eye(4), exact=exact),
    atrest.Object("peg", 2, mesh=PEG, pose=np.eye(4), exact=exact),
  )
  assert result.at_rest
  heights = corners_of(result, "peg")[:, 2]
  assert (heights.min(), heights.max()) == pytest.approx((0, 80), abs=1.5)


def test_a_blocked_bore_is_named_and_a_tolerance_opens_it():
  view = observe(SOCKET)
  socket = atrest.Object("socket", 1, mesh=SOCKET, pose=np.eye(4), exact=True)
  with pytest.warns(atrest.AtrestWarning, match='"socket" narrow .* give the option tolerance'):
    assert len(fit(view, socket, max_hulls=2).report["objects"][0]["hull_densities"]) == 2
  report = fit(view, socket, max_hulls=2, tolerance=0.0005).report
  assert len(report["objects"][0]["hull_densities"]) > 8
  assert report["warnings"] == []


def test_a_closed_mesh_gives_the_mass_however_its_hulls_pad_it():
  cup = lathe((0, 0), (40, 0), (40, 30), (39, 30), (39, 1), (0, 1), sides=64)
  given = atrest.Object("cup", 1, mesh=cup, pose=np.eye(4), exact=True, density=1000)
  body = fit(observe(cup), given).spec.compile().body("cup")
  # It is one cylinder less another, each with a mass, a height of its centre and a radius.
  mass = 1000 * np.pi * np.array([0.04**2 * 0.03, -(0.039**2) * 0.029])
  height, radius = np.array([0.015, 0.0155]), np.array([0.04, 0.039])
  assert body.mass[0] == pytest.approx(mass.sum(), rel=0.005)
  assert body.ipos == pytest.approx([0, 0, mass @ height / mass.sum()], abs=1e-4)
  assert max(body.inertia) == pytest.approx(mass @ radius**2 / 2, rel=0.005)


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
@pytest.mark.parametrize("reading", ["none", "the table behind"])
def test_a_glass_keeps_the_height_of_its_mesh(reading):
  glass = lathe((0, 0), (35, 0), (35, 110), (0, 110))
  view = observe(glass)
  is_clear = (view.mask > 0) & (EYE[2] + view.depth * RAYS[..., 2] > 0.04)
  view = replace(view, depth=np.where(is_clear, 0 if reading == "none" else TABLE, view.depth))
  pose = np.eye(4)
  pose[:3, 3] = -0.002, 0.001, 0.004
  result = fit(view, atrest.Object("glass", 1, mesh=glass, pose=pose))
  assert any("through glass" in each for each in result.report["warnings"]) == (reading != "none")
  assert result.at_rest
  assert np.ptp(corners_of(result, "glass"), axis=0) == pytest.approx([70, 70, 110], abs=4)


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
@pytest.mark.parametrize("height", [0.04, 0.1])
def test_a_mesh_is_not_crushed_to_agree_with_wrong_depth(height):
  glass = lathe((0, 0), (35, 0), (35, 110), (0, 110))
  view = observe(glass)
  # The top's depth is far too large, but lies on no scenery that could explain it.
  is_wrong = (view.mask > 0) & (EYE[2] + view.depth * RAYS[..., 2] > height)
  view = replace(view, depth=np.where(is_wrong, TABLE - 0.02, view.depth))
  result = fit(view, atrest.Object("glass", 1, mesh=glass, pose=np.eye(4)), retries=0)
  item = result.report["objects"][0]
  assert item["mass"] == pytest.approx(500 * np.pi * 0.035**2 * 0.11, rel=0.05)


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
@pytest.mark.parametrize("size", [0.1, 0.2, 1])
def test_a_half_hidden_mesh_without_a_pose_keeps_a_believable_size(size):
  corners, triangles = EXAMPLE["CORNERS"], EXAMPLE["TRIANGLES"]
  view = observe((0.05 * corners + [0, 0, 0.05], triangles))
  points = EYE + view.depth[..., None] * RAYS
  # Of a 0.5 kg cube, the lower half of one face shows. Only the table before it has depth.
  shows = (view.mask > 0) & (points[..., 1] < -0.048) & (points[..., 2] < 0.05)
  has_depth = shows | ((view.mask == 0) & (points[..., 1] < -0.05))
  view = replace(view, depth=np.where(has_depth, view.depth, 0), mask=shows.astype(int))
  cube = atrest.Object("cube", 1, mesh=(size / 2 * corners, triangles))
  assert 0.25 < fit(view, cube).report["objects"][0]["mass"] < 1
