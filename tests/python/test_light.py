"""Light shapes from end to end. tests/solver/test_light.c has the shapes themselves."""

import mujoco
import numpy as np
import pytest

import atrest
from test_meshes import fit, lathe, observe
from test_shape_groups import CAN, PAIR, at

GEOM = mujoco.mjtGeom
pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")


def kinds(model, word):
  geoms = (model.geom(g) for g in range(model.ngeom))
  return [GEOM(geom.type[0]) for geom in geoms if word in geom.name]


def drift(model, seconds):
  data = mujoco.MjData(model)
  mujoco.mj_forward(model, data)
  start = data.geom_xpos.copy()
  mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
  return np.linalg.norm(data.geom_xpos - start, axis=1).max()


@pytest.fixture(scope="module")
def light_demo(demo):
  return atrest.fit(demo, shapes="light", html=False, texture=False, variants=1)


def test_the_demo_has_fewer_geoms_and_the_same_masses(demo, light_demo):
  full = atrest.fit(demo, html=False, texture=False)
  assert light_demo.at_rest
  model = light_demo.spec.compile()
  assert len(kinds(model, "_hull")) < 0.6 * len(kinds(full.spec.compile(), "_hull"))
  assert GEOM.mjGEOM_BOX in kinds(model, "_hull")
  for was, now in zip(full.report["objects"], light_demo.report["objects"], strict=True):
    assert now["mass"] == pytest.approx(was["mass"], rel=0.1)
    assert now["fit"] < was["fit"] + 0.0015


def test_it_rests_without_multi_contact(light_demo):
  model = light_demo.spec.compile()
  model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MULTICCD)
  assert drift(model, 3) < 0.0002


def test_a_variant_has_the_same_primitives(light_demo):
  variant = light_demo.variants[0].spec.compile()
  assert kinds(variant, "_hull") == kinds(light_demo.spec.compile(), "_hull")


@pytest.mark.parametrize("method", ["seat", "sparcs", "both"])
def test_stacked_boxes_are_boxes_without_feet(tower, method):
  result = atrest.fit(tower, shapes="light", method=method, html=False, texture=False)
  assert result.at_rest
  model = result.spec.compile()
  assert kinds(model, "_hull") == [GEOM.mjGEOM_BOX] * 2
  assert kinds(model, "_foot") == []
  assert drift(model, 5) < 0.0001


def test_a_ball_is_a_sphere_on_feet():
  angles = np.linspace(0, np.pi, 13)
  ball = lathe(*zip(30 * np.sin(angles), 30 - 30 * np.cos(angles), strict=True), sides=24)
  result = fit(observe(ball), atrest.Object("ball", 1, mesh=ball, pose=np.eye(4)), shapes="light")
  assert result.at_rest
  model = result.spec.compile()
  assert kinds(model, "_hull") == [GEOM.mjGEOM_SPHERE]
  assert model.geom("ball_hull0").size[0] == pytest.approx(0.03, abs=0.001)
  assert len(kinds(model, "_foot")) >= 3
  model.opt.gravity = [0.3, 0, -9.8]
  assert drift(model, 1) < 0.0005


def test_objects_of_one_shape_have_one_primitive():
  objects = [
    atrest.Object(name, i + 1, mesh=CAN, pose=at(0.08 * i - 0.04), exact=True)
    for i, name in enumerate("ab")
  ]
  result = fit(PAIR, *objects, shapes="light")
  assert result.at_rest
  assert result.shape_groups == {"a": ["a", "b"]}
  model = result.spec.compile()
  assert kinds(model, "_hull") == [GEOM.mjGEOM_CYLINDER] * 2
  assert model.geom("a_hull0").size.tolist() == model.geom("b_hull0").size.tolist()
  assert model.geom("a_hull0").size[:2] == pytest.approx([0.022, 0.025], abs=0.0005)


def test_a_refit_makes_earlier_hulls_light_and_then_keeps_them(tower):
  options = {"html": False, "texture": False}
  light = atrest.fit(tower, previous=atrest.fit(tower, **options), shapes="light", **options)
  again = atrest.fit(tower, previous=light, shapes="light", **options)
  assert light.at_rest
  assert again.at_rest
  first, second = light.spec.compile(), again.spec.compile()
  assert kinds(first, "_hull") == kinds(second, "_hull") == [GEOM.mjGEOM_BOX] * 2
  assert second.geom_size == pytest.approx(first.geom_size, abs=0.0002)
