"""The USD export, read back with OpenUSD."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pxr import Usd, UsdGeom, UsdPhysics, UsdShade, UsdValidation, Work

from conftest import AWKWARD_NAMES
from programs import run
from reference import (
  Reference,
  box_corners,
  element_pose,
  inertia_of,
  moved,
  numbers,
  pose_of,
)

Kind = UsdPhysics.ObjectType
CASES = [
  ("demo", "hulls", "firm"),
  ("tower", "hulls", "soft"),
  ("demo", "light", "firm"),
  ("awkward", "hulls", "firm"),
]


@pytest.fixture(params=CASES, ids="-".join)
def case(request):
  """A stage, and the MJCF of the same export."""
  scene, *options = request.param
  export = request.getfixturevalue(scene)
  stage = Usd.Stage.Open(str(export("usd", *options) / "scene.usda"))
  return stage, Reference(export("mjcf", *options))


def world_pose(prim):
  return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(Usd.TimeCode.Default())).T


def parse(stage):
  """What UsdPhysics's own parser finds, by kind and then by path."""
  # On several threads, OpenUSD 25.11 corrupts its memory on any body with several colliders.
  Work.SetConcurrencyLimit(1)
  found = UsdPhysics.LoadUsdPhysicsFromRange(stage, ["/"])
  return {kind: dict(zip(*lists, strict=True)) for kind, lists in found.items()}


def objects_of(stage):
  prims = stage.GetDefaultPrim().GetChildren()
  return {prim.GetDisplayName(): prim for prim in prims if prim.HasAPI(UsdPhysics.MassAPI)}


def collider_points(prim):
  if prim.IsA(UsdGeom.Mesh):
    assert UsdPhysics.MeshCollisionAPI(prim).GetApproximationAttr().Get() == "convexHull"
    points = UsdGeom.Mesh(prim).GetPointsAttr().Get()
    assert len(points) <= 64
  else:
    extent = UsdGeom.Boundable.ComputeExtentFromPlugins(UsdGeom.Boundable(prim), 0)
    np.testing.assert_allclose(UsdGeom.Boundable(prim).GetExtentAttr().Get(), extent, rtol=1e-6)
    points = box_corners(extent[1])
  return moved(world_pose(prim), points)


def assert_same_colliders(parent, geoms, parsed):
  shapes = {path: shape for found in parsed.values() for path, shape in found.items()}
  colliders = [prim for prim in Usd.PrimRange(parent) if prim.HasAPI(UsdPhysics.CollisionAPI)]
  for prim, geom in zip(colliders, geoms, strict=True):
    assert prim.GetTypeName().lower() == {"box": "cube"}.get(geom.kind, geom.kind)
    np.testing.assert_allclose(collider_points(prim), geom.points, atol=1e-6)
    shape = shapes[prim.GetPath()]
    assert shape.isValid
    assert bool(shape.rigidBody) == parent.HasAPI(UsdPhysics.RigidBodyAPI)
    material = parsed[Kind.RigidBodyMaterial][shape.materials[0]]
    assert material.staticFriction == material.dynamicFriction == pytest.approx(geom.friction)


def test_it_passes_usdchecker_and_every_validator(case):
  stage, _ = case
  checker = Path(sys.executable).with_name("usdchecker")
  assert "Success!" in run(checker, "--strict", stage.GetRootLayer().realPath)
  validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
  assert any("Physics" in validator.GetMetadata().name for validator in validators)
  errors = UsdValidation.ValidationContext(validators).Validate(stage)
  assert [error.GetMessage() for error in errors] == []


def test_it_has_the_poses_and_masses_of_the_mjcf(case):
  stage, reference = case
  prims, moving = objects_of(stage), parse(stage)[Kind.RigidBody]
  assert list(prims) == list(reference.bodies)
  for name, body in reference.bodies.items():
    pose, mass = world_pose(prims[name]), UsdPhysics.MassAPI(prims[name])
    np.testing.assert_allclose(pose, body.pose, atol=1e-8)
    assert (prims[name].GetPath() not in moving) == body.static
    assert mass.GetMassAttr().Get() == pytest.approx(body.mass)
    turn, moments = mass.GetPrincipalAxesAttr().Get(), mass.GetDiagonalInertiaAttr().Get()
    axes = pose @ pose_of(mass.GetCenterOfMassAttr().Get(), [turn.real, *turn.imaginary])
    np.testing.assert_allclose(axes[:3, 3], body.center, atol=1e-7)
    np.testing.assert_allclose(inertia_of(axes, moments), body.inertia, atol=1e-6 * max(moments))


def test_it_has_the_vertices_and_frictions_of_the_mjcf(case):
  stage, reference = case
  parsed = parse(stage)
  assert_same_colliders(stage.GetPrimAtPath("/World/scenery"), reference.scenery, parsed)
  for name, prim in objects_of(stage).items():
    assert_same_colliders(prim, reference.bodies[name].geoms, parsed)


def test_it_is_upright_in_metres(demo):
  stage = Usd.Stage.Open(str(demo("usd") / "scene.usda"))
  assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)
  (scene,) = parse(stage)[Kind.Scene].values()
  assert list(scene.gravityDirection * scene.gravityMagnitude) == pytest.approx([0, 0, -9.81])


def test_names_stay_as_they_were(awkward):
  stage = Usd.Stage.Open(str(awkward("usd") / "scene.usda"))
  assert list(objects_of(stage)) == AWKWARD_NAMES


def test_a_moved_copy_can_be_referenced_twice(demo, tmp_path):
  folder = shutil.copytree(demo("usd"), tmp_path / "moved")
  stage = Usd.Stage.CreateInMemory()
  for path in ["/first", "/second"]:
    stage.DefinePrim(path).GetReferences().AddReference(str(folder / "scene.usda"))
  parsed = parse(stage)
  assert Kind.Scene not in parsed
  assert len(parsed[Kind.RigidBody]) == 2 * len(Reference(demo("mjcf")).bodies)
  for prim in stage.Traverse():
    if prim.GetName() == "visual":
      assert texture_of(prim).is_relative_to(folder)


def texture_of(visual):
  material, _ = UsdShade.MaterialBindingAPI(visual).ComputeBoundMaterial()
  (source,), _ = material.ComputeSurfaceSource()[0].GetInput("diffuseColor").GetConnectedSources()
  return Path(source.source.GetInput("file").Get().resolvedPath)


def test_the_camera_sees_each_texture_where_the_photograph_has_it(demo):
  folder = demo("usd")
  stage = Usd.Stage.Open(str(folder / "scene.usda"))
  prim, given = stage.GetPrimAtPath("/World/cameras/view0"), Reference(demo("mjcf")).cameras[0]
  np.testing.assert_allclose(world_pose(prim), element_pose(given), atol=1e-8)
  size = numbers(given.get("resolution"))
  frustum = UsdGeom.Camera(prim).GetCamera().frustum
  project = np.array(frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix())
  photograph = np.asarray(Image.open(folder.parent / "color0.png").convert("RGB"), float)
  labels = np.asarray(Image.open(folder.parent / "mask0.png"))
  for index, body in enumerate(objects_of(stage).values()):
    mesh = UsdGeom.Mesh(body.GetChild("visual"))
    triangles = np.reshape(mesh.GetFaceVertexIndicesAttr().Get(), (-1, 3))
    corners = moved(world_pose(body), mesh.GetPointsAttr().Get())[triangles]
    middles = corners.mean(axis=1)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    faces_camera = np.sum(normals * (np.array(frustum.position) - middles), axis=1) > 0
    clip = np.c_[middles, np.ones(len(middles))] @ project
    x, y = ((1 + clip[:, :2] / clip[:, 3:] * [1, -1]) / 2 * size).astype(int).T
    texture = np.asarray(Image.open(texture_of(mesh.GetPrim())), float)
    s, t = np.array(UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").Get())[triangles].mean(axis=1).T
    texels = texture[((1 - t) * texture.shape[0]).astype(int), (s * texture.shape[1]).astype(int)]
    error = np.abs(texels - photograph[y, x]).max(axis=1)
    assert np.median(error[faces_camera & (labels[y, x] == index + 1)]) < 12
