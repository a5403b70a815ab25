"""Whole fits of scenes with furniture, against their truth."""

import json
from pathlib import Path

import mujoco
import numpy as np
import pytest

import atrest
from programs import generate

QUICK = {"texture": False, "html": False, "object_models": False}


def fit(kind, *flags, **options):
  result = atrest.fit(generate(Path("in"), kind, *flags), **QUICK, **options)
  return result, json.loads(Path("in/truth.json").read_text())


def corners(result, name):
  """The vertices of a body's hulls, in the model's frame."""
  model = result.spec.compile()
  data = mujoco.MjData(model)
  mujoco.mj_kinematics(model, data)
  points = []
  for geom in np.flatnonzero((model.geom_bodyid == model.body(name).id) & (model.geom_contype > 0)):
    mesh = model.mesh(model.geom_dataid[geom])
    own = model.mesh_vert[mesh.vertadr[0] : mesh.vertadr[0] + mesh.vertnum[0]]
    points.append(own @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])
  return np.vstack(points)


def assert_world_is_kept(result):
  assert np.array_equal(result.report["world_to_model"], np.eye(4))


@pytest.mark.parametrize(("kind", "height"), [("board", 0.03), ("step", 0.1)])
def test_a_cube_stands_on_what_has_no_mask(kind, height):
  result, truth = fit(kind, "--no-meshes")
  assert result.at_rest
  assert_world_is_kept(result)
  cube = corners(result, truth["objects"][1]["name"])[:, 2]
  assert (cube.min(), cube.max()) == pytest.approx((height, height + 0.06), abs=0.002)


def test_a_book_leans_on_a_wall():
  result, truth = fit("wall", "--no-meshes")
  assert result.at_rest
  assert_world_is_kept(result)
  for found, true in zip(result.report["objects"], truth["objects"], strict=True):
    assert found["mass"] == pytest.approx(true["mass"], rel=0.12)


@pytest.mark.parametrize("flags", [(), ("--no-meshes",)])
def test_a_patch_on_a_wall_is_the_only_one_named_and_stays_a_patch(flags):
  result, truth = fit("poster", *flags)
  assert not result.at_rest
  assert_world_is_kept(result)
  assert [item["status"] for item in result.report["objects"]] == ["rests", "rests", "unsupported"]
  poster = corners(result, truth["objects"][2]["name"])
  assert poster[:, 2].min() > 0.1
  assert np.ptp(poster, axis=0).min() < 0.015


def test_an_object_in_mid_air_is_held_and_the_other_is_tested():
  result, _ = fit("floating")
  objects = result.report["objects"]
  assert [(item["status"], item["held"]) for item in objects] == [
    ("rests", False),
    ("unsupported", True),
  ]


@pytest.mark.parametrize("method", ["seat", "sparcs", "both"])
def test_each_solver_leans_a_book_on_scenery(method):
  result, truth = fit("wall", method=method)
  assert result.at_rest
  book = result.report["objects"][0]
  center = np.array(book["pose"]) @ [*book["center_of_mass"], 1]
  assert center[:3] == pytest.approx(truth["objects"][0]["center_of_mass"], abs=0.004)


def test_the_scenery_can_be_one_table_or_none():
  def world_geoms(**options):
    model = fit("board", "--no-meshes", **options)[0].spec.compile()
    return [model.geom(i).name for i in np.flatnonzero(model.geom_bodyid == 0)]

  assert world_geoms()[:2] == ["support", "scenery_floor0"]
  assert world_geoms(scenery=False) == ["support"]
  assert world_geoms(support=False) == []


def test_a_corner_that_shows_past_its_load_gives_a_box_its_length():
  result, truth = fit("tower", "--objects", 2, "--no-meshes")
  masses = [body["mass"] for body in result.report["objects"]]
  assert masses == pytest.approx([body["mass"] for body in truth["objects"]], rel=0.02)
