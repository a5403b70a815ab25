"""Firm and soft contacts under a robot and in a training host, and the sizes for MuJoCo Warp."""

import copy
import json
import runpy
from functools import cache
from pathlib import Path

import mujoco
import numpy as np
import pytest

import atrest
from programs import BUILD, EXAMPLES, GRIPPER, generate, run

pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
PICK = runpy.run_path(str(EXAMPLES / "python/pick.py"))


@cache
def fitted(manifest, contacts, shapes="hulls"):
  result = atrest.fit(manifest, contacts=contacts, shapes=shapes, texture=False, html=False)
  assert result.at_rest
  return result


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
  return generate(tmp_path_factory.mktemp("pile"), "pile", "--objects", 8)


def model_of(result):
  return result.spec.compile()


def drift(model, seconds):
  data = mujoco.MjData(model)
  mujoco.mj_kinematics(model, data)
  start = data.geom_xpos.copy()
  mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
  assert not data.warning.number.any()
  return np.linalg.norm(data.geom_xpos - start, axis=1).max()


def test_a_soft_pile_is_tested_for_ten_seconds_and_stays_that_long(pile):
  soft, firm = fitted(pile, "soft").report, fitted(pile, "firm").report
  assert (soft["settle"]["horizon"], firm["settle"]["horizon"]) == (10, 60)
  assert firm["settle"]["sinking"] == 0 < soft["settle"]["sinking"]
  assert soft["attempts"] <= firm["attempts"]
  assert set(soft["warnings"]) <= set(firm["warnings"])
  assert drift(model_of(fitted(pile, "soft")), 10) < soft["settle"]["drift_limit"]


def peak_push(result, name):
  """A servo slides the object over a floor like the scene's. The peak force, in weights."""
  result.save("out")
  support = model_of(result).geom("support")
  spec = mujoco.MjSpec.from_file(f"out/objects/{name}.xml")
  spec.option.cone, spec.option.impratio = result.spec.option.cone, result.spec.option.impratio
  spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
  floor = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[1, 1, 1], pos=[0, 0, -1])
  floor.friction = support.friction
  for geom in spec.geoms:
    geom.solref, geom.solimp = support.solref, support.solimp
  finger = spec.worldbody.add_body(pos=[-0.15, 0, 0.01], gravcomp=1)
  finger.add_joint(name="x", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=[1, 0, 0])
  finger.add_geom(size=[0.008, 0, 0], mass=0.5)
  spec.add_actuator(target="x", trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=4000, kv=90)
  model = spec.compile()
  data, forces = mujoco.MjData(model), []
  while data.time < 2.5:
    data.ctrl[0] = 0.1 * data.time
    mujoco.mj_step(model, data)
    if data.time > 1.7:
      forces.append(abs(data.joint("x").qfrc_constraint[0]))
  assert data.body(name).xipos[0] > 0.1
  return max(forces) / (9.81 * model.body(name).mass[0])


def test_a_push_is_smoother_with_soft_contacts(demo):
  soft, firm = (
    np.mean([peak_push(fitted(demo, contacts), name) for name in ("crate0", "book1", "block5")])
    for contacts in ("soft", "firm")
  )
  assert soft < 3
  assert soft < 0.7 * firm


def speed_in_training(model, seed):
  """The top speed after a reset with noise, under a long step and few iterations."""
  model = copy.copy(model)
  model.opt.timestep, model.opt.iterations, model.opt.ls_iterations = 0.005, 5, 8
  model.opt.cone, model.opt.impratio = mujoco.mjtCone.mjCONE_PYRAMIDAL, 1
  model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
  data, top = mujoco.MjData(model), 0
  places = data.qpos.reshape(-1, 7)[:, :2]
  places += np.random.default_rng(seed).uniform(-1e-3, 1e-3, places.shape)
  while data.time < 0.5 and top < 10:
    mujoco.mj_step(model, data)
    top = max(top, np.abs(data.qvel.reshape(-1, 6)[:, :3]).max())
  return top


def test_a_small_solver_holds_a_soft_pile_and_throws_a_firm_one(pile):
  soft, firm = (
    max(speed_in_training(model_of(fitted(pile, contacts)), seed) for seed in range(4))
    for contacts in ("soft", "firm")
  )
  assert soft < 1 < firm


def near_pairs(model, data):
  """The pairs of geoms whose bounding spheres meet, and whose boxes no face of theirs parts."""
  solid = np.flatnonzero(model.geom_contype)
  a, b = (solid[each] for each in np.triu_indices(len(solid), 1))
  apart = np.linalg.norm(data.geom_xpos[a] - data.geom_xpos[b], axis=1)
  near = apart <= model.geom_rbound[a] + model.geom_rbound[b]
  near &= model.geom_bodyid[a] != model.geom_bodyid[b]
  axes, half = data.geom_xmat.reshape(-1, 3, 3), model.geom_aabb[:, 3:, None]
  middles = data.geom_xpos[..., None] + axes @ model.geom_aabb[:, :3, None]
  for own, other in (a, b), (b, a):
    inward = axes[own].transpose(0, 2, 1)
    reach = half[own] + np.abs(inward @ axes[other]) @ half[other]
    near &= (np.abs(inward @ (middles[other] - middles[own])) <= reach).all(axis=(1, 2))
  return near.sum()


@pytest.mark.parametrize("contacts", ["firm", "soft"])
def test_the_sizes_for_warp_hold_a_scene_that_is_stirred_into_a_heap(demo, contacts):
  capacity = fitted(demo, contacts).report["capacity"]
  model = model_of(fitted(demo, contacts))
  data = mujoco.MjData(model)
  mujoco.mj_forward(model, data)
  assert data.ncon <= capacity["contacts"]
  assert data.nefc <= capacity["elliptic_rows"] == 3 * capacity["contacts"]
  assert capacity["pyramidal_rows"] == 4 * capacity["contacts"]
  assert capacity["pairs"] == near_pairs(model, data)

  model.opt.cone, model.opt.impratio = mujoco.mjtCone.mjCONE_PYRAMIDAL, 1
  random, slots, rows = np.random.default_rng(0), 0, 0
  for step in range(750):
    if step % 50 == 0:
      inward = (data.xipos[1:].mean(axis=0) - data.xipos[1:]) * [1, 1, 0]
      push = inward / np.linalg.norm(inward, axis=1)[:, None] + random.normal(0, 0.4, inward.shape)
      data.xfrc_applied[1:, :3] = 9.81 * model.body_mass[1:, None] * push
      slots = max(slots, near_pairs(model, data))
    mujoco.mj_step(model, data)
    slots, rows = max(slots, data.ncon), max(rows, data.nefc)
  assert np.abs(data.qpos - model.qpos0).max() > 0.02
  assert capacity["nconmax"] / 4 < slots <= capacity["nconmax"]
  assert capacity["njmax"] / 4 < rows <= capacity["njmax"]


@pytest.mark.parametrize("shapes", ["hulls", "light"])
@pytest.mark.parametrize("contacts", ["firm", "soft"])
def test_a_gripper_takes_a_can_off_a_stack_and_sets_it_down_outside_the_bin(demo, contacts, shapes):
  result = fitted(demo, contacts, shapes)
  robot = mujoco.MjSpec.from_file(str(GRIPPER))
  robot.option.cone, robot.option.impratio = result.spec.option.cone, result.spec.option.impratio
  atrest.attach(robot, result, prefix="obs/")
  model = robot.compile()
  data = mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
  mujoco.mj_forward(model, data)
  can, before = data.body("obs/can2"), data.xipos.copy()
  x, y, z = can.xipos
  upright = can.xmat.reshape(3, 3)[2].copy()
  goal = x, 0.28, 0.032  # beyond the far wall, with half of its height over the table
  wide, shut, high = PICK["OPEN"], PICK["CLOSED"], z + PICK["LIFT"]
  for *target, seconds in (
    (x, y, high, wide, 0.5),
    (x, y, z, wide, 0.8),
    (x, y, z, shut, 0.8),
    (x, y, high, shut, 0.8),
    (*goal[:2], high, shut, 1),
    (*goal, shut, 1),
    (*goal, wide, 0.5),
    (*goal[:2], high, wide, 0.8),
  ):
    PICK["move"](model, data, target, seconds)
  assert not data.warning.number.any()
  assert np.linalg.norm(can.xipos - goal) < 0.01
  assert can.xmat.reshape(3, 3)[2] @ upright > 0.99
  assert np.abs(data.joint("obs/can2").qvel).max() < 0.01
  others = [model.body(f"obs/{each['name']}").id for each in result.report["objects"]]
  others.remove(can.id)
  assert np.linalg.norm(data.xipos[others] - before[others], axis=1).max() < 0.002


def test_soft_contacts_reach_every_file_and_have_their_own_place_in_the_cache(tower):
  def fit(folder, *flags):
    common = "--no-texture", "--no-support", "--variants", 1, "--cache", "cache"
    run(BUILD / "bin/atrest", "fit", tower, "-o", folder, *common, *flags)
    return json.loads(Path(folder, "report.json").read_text())

  assert fit("firm")["options"]["contacts"] == "firm"
  report = fit("soft", "--contacts", "soft")
  assert fit("again", "--contacts", "soft") == report
  assert f"<td>{report['capacity']['njmax']}</td>" in Path("soft/report.html").read_text()
  for file in "scene.xml", "objects/box0.xml", "variants/000/scene.xml":
    spec = mujoco.MjSpec.from_file(f"soft/{file}")
    assert spec.geom("box0_hull0").solimp[1] == 0.975
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[1, 1, 1], pos=[0, 0, -1])
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 250)
    assert 0.9 < data.contact.solimp[:, 1].min() <= data.contact.solimp[:, 1].max() < 0.98
    assert np.abs(data.qvel).max() < 1e-3


def test_a_host_with_default_friction_is_told_what_a_soft_pile_needs(pile):
  Path("host.xml").write_text("<mujoco/>")
  command = BUILD / "bin/atrest", "fit", pile, "-o", "out", "--contacts", "soft", "--no-texture"
  advice = '<option cone="elliptic" impratio="100"/>'
  assert advice in run(*command, "--host", "host.xml", "--retries", 0, status=1)
  Path("host.xml").write_text(f"<mujoco>{advice}</mujoco>")
  assert advice not in run(*command, "--host", "host.xml")
