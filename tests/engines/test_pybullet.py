"""The URDF export in PyBullet."""

import itertools
import json
import runpy
import shutil
from xml.etree import ElementTree

import numpy as np
import pybullet
import pytest
from PIL import Image

from conftest import AWKWARD_NAMES
from reference import Reference, inertia_of, moved, numbers, obj_vertices, pose_of

STEPS_PER_SECOND = 240  # PyBullet's default


@pytest.fixture(autouse=True)
def _client():
  pybullet.connect(pybullet.DIRECT)
  yield
  pybullet.disconnect()


def read_poses(folder):
  return json.loads((folder / "poses.json").read_text(encoding="utf-8"))


def by_loader(folder):
  return runpy.run_path(str(folder / "load_pybullet.py"))["load"]()


def by_hand(folder):
  """With no flag, and nothing changed afterwards."""
  poses = read_poses(folder)
  pybullet.setGravity(*poses["gravity"])
  return {
    entry["name"]: pybullet.loadURDF(
      str(folder / entry["file"]), entry["position"], entry["quaternion_xyzw"]
    )
    for entry in [poses["scenery"], *poses["objects"]]
  }


def inertial_pose(body):
  position, (x, y, z, w) = pybullet.getBasePositionAndOrientation(body)
  return pose_of(position, [w, x, y, z])


def drift(ids, reference, seconds):
  """The farthest that any vertex gets from its start."""
  tracked = []
  for name, body in reference.bodies.items():
    start = np.vstack([geom.points for geom in body.geoms])
    tracked.append((ids[name], start, moved(np.linalg.inv(inertial_pose(ids[name])), start)))
  farthest = 0
  for step in range(seconds * STEPS_PER_SECOND):
    pybullet.stepSimulation()
    if step < 24 or step % 24 == 23:
      for body, start, own in tracked:
        way = moved(inertial_pose(body), own) - start
        farthest = np.max([farthest, np.linalg.norm(way, axis=1).max()])
  return farthest


@pytest.mark.parametrize("load", [by_loader, by_hand])
@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_the_demo_rests(demo, shapes, load):
  assert drift(load(demo("urdf", shapes)), Reference(demo("mjcf", shapes)), 10) < 0.002


@pytest.mark.parametrize("contacts", ["firm", "soft"])
def test_a_tower_stands_straight(tower, contacts):
  ids = by_loader(tower("urdf", "hulls", contacts))
  assert drift(ids, Reference(tower("mjcf", "hulls", contacts)), 10) < 0.002


def test_nothing_but_contact_holds_the_objects(demo):
  ids = by_loader(demo("urdf"))
  for _ in range(STEPS_PER_SECOND):
    pybullet.stepSimulation()
  pybullet.removeBody(ids.pop("world"))
  for _ in range(STEPS_PER_SECOND):
    pybullet.stepSimulation()
  for body in ids.values():
    assert pybullet.getBaseVelocity(body)[0][2] == pytest.approx(-9.81, abs=0.02)


@pytest.mark.parametrize(("slope", "slides"), [(0.75, False), (0.85, True)])
def test_friction_is_that_of_the_manifest(tower, slope, slides):
  base, *others = by_loader(tower("urdf")).items()
  assert base[0] == "world"
  lowest, *above = sorted((body for _, body in others), key=lambda b: inertial_pose(b)[2, 3])
  for body in above:
    pybullet.removeBody(body)
  start = inertial_pose(lowest)[:3, 3]
  for step in range(STEPS_PER_SECOND):
    pybullet.setGravity(9.81 * slope * min(1, step / 60), 0, -9.81)
    pybullet.stepSimulation()
  assert (np.linalg.norm(inertial_pose(lowest)[:3, 3] - start) > 0.002) == slides


def test_soft_contacts_yield_to_a_press(tower):
  sinking = {}
  for contacts in ["firm", "soft"]:
    pybullet.resetSimulation()
    ids = by_loader(tower("urdf", "hulls", contacts))
    del ids["world"]
    top = max(ids.values(), key=lambda body: inertial_pose(body)[2, 3])
    start = inertial_pose(top)[:3, 3]
    for _ in range(STEPS_PER_SECOND):
      pybullet.applyExternalForce(top, -1, [0, 0, -5], start, pybullet.WORLD_FRAME)
      pybullet.stepSimulation()
    sinking[contacts] = start[2] - inertial_pose(top)[2, 3]
  assert sinking["firm"] < 0.0005 < 0.001 < sinking["soft"] < 0.01


def test_names_masses_and_static_objects_arrive(awkward, tmp_path):
  folder = shutil.copytree(awkward("urdf"), tmp_path / "moved")
  reference, ids = Reference(awkward("mjcf")), by_loader(folder)
  assert list(ids) == ["world", *AWKWARD_NAMES]
  assert len(list((folder / "urdf").iterdir())) == len(ids)
  for name, body in reference.bodies.items():
    mass, _, moments = pybullet.getDynamicsInfo(ids[name], -1)[:3]
    assert mass == pytest.approx(0 if body.static else body.mass)
    if not body.static:
      axes = inertial_pose(ids[name])
      np.testing.assert_allclose(axes[:3, 3], body.center, atol=1e-7)
      np.testing.assert_allclose(inertia_of(axes, moments), body.inertia, atol=1e-6 * max(moments))
  assert drift(ids, reference, 1) < 0.002


def test_no_pair_has_more_friction_than_in_mujoco(awkward):
  ids, bodies = by_hand(awkward("urdf")), Reference(awkward("mjcf")).bodies
  for pair in itertools.combinations(bodies, 2):
    given = [bodies[name].geoms[0].friction for name in pair]
    product = np.prod([pybullet.getDynamicsInfo(ids[name], -1)[1] for name in pair])
    assert np.sqrt(np.prod(given)) - 1e-6 < product < max(given) + 1e-6


def test_a_static_object_is_fixed_without_the_loader(awkward):
  ids = by_hand(awkward("urdf"))
  fixed = ids.pop(AWKWARD_NAMES[-1])
  start = inertial_pose(fixed)
  for body in ids.values():
    pybullet.removeBody(body)
  for _ in range(24):
    pybullet.stepSimulation()
  np.testing.assert_array_equal(inertial_pose(fixed), start)


def test_the_exact_files_have_the_vertices_of_the_mjcf(awkward):
  folder, reference = awkward("urdf"), Reference(awkward("mjcf"))
  for entry in read_poses(folder)["objects"]:
    path, body = folder / entry["exact_file"], reference.bodies[entry["name"]]
    assert pybullet.loadURDF(str(path)) >= 0
    pose = pose_of(entry["position"], np.roll(entry["quaternion_xyzw"], 1))
    collisions = ElementTree.parse(path).iter("collision")
    for collision, geom in zip(collisions, body.geoms, strict=True):
      origin = collision.find("origin")
      turn = pybullet.getQuaternionFromEuler(numbers(origin.get("rpy")))
      frame = pose @ pose_of(numbers(origin.get("xyz")), np.roll(turn, 1))
      vertices = obj_vertices(path.parent / collision.find("geometry/mesh").get("filename"))
      np.testing.assert_allclose(moved(frame, vertices), geom.points, atol=1e-7)


def test_it_looks_like_the_photograph(demo):
  folder = demo("urdf")
  ids = by_loader(folder)
  camera = Reference(demo("mjcf")).cameras[0]
  (width, height), focal = numbers(camera.get("resolution")), numbers(camera.get("focalpixel"))
  view = np.linalg.inv(pose_of(numbers(camera.get("pos")), numbers(camera.get("quat"))))
  field = np.degrees(2 * np.arctan(height / 2 / focal[1]))
  _, _, color, _, labels = pybullet.getCameraImage(
    int(width),
    int(height),
    view.T.ravel(),
    pybullet.computeProjectionMatrixFOV(field, width / height, 0.05, 10),
    lightAmbientCoeff=1,
    lightDiffuseCoeff=0,
    lightSpecularCoeff=0,
  )
  photograph = np.asarray(Image.open(folder.parent / "color0.png").convert("RGB"), float)
  error = np.abs(color[..., :3] - photograph).max(axis=2)
  for body in ids.values():
    assert np.median(error[labels == body]) < 8
