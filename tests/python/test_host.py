"""The scene inside other models: attaching, the sensor and validation.

tests/versions also runs this file in other versions of MuJoCo.
"""

import pickle
from pathlib import Path

import mujoco
import numpy as np
import pytest

import atrest
from programs import GRIPPER, python


@pytest.fixture(scope="module")
def result(tower):
  return atrest.fit(tower, sensors=True)


def shifted(x):
  pose = np.eye(4)
  pose[0, 3] = x
  return pose


@pytest.mark.filterwarnings("error")
def test_one_of_two_scenes_in_a_host_is_pushed(result):
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, result, prefix="left/", pose=shifted(-2))
  atrest.attach(host, result.spec, prefix="right/", pose=shifted(2))
  model = host.compile()
  data = mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
  mujoco.mj_step(model, data, nstep=500)
  readings = [atrest.read_sensor(data, sensor) for sensor in range(model.nsensor)]
  assert [r.at_rest and r.drift < 1e-3 for r in readings] == [True] * 4

  name = result.report["objects"][-1]["name"]
  data.body(f"left/{name}").xfrc_applied[2] = 2 * 9.81 * model.body(f"left/{name}").mass[0]
  mujoco.mj_step(model, data, nstep=50)
  pushed = atrest.read_sensor(data, f"left/{name}_rest")
  assert not pushed.at_rest
  assert pushed.drift > 0.04
  assert pushed.force == pytest.approx([0, 0, 1], abs=1e-6)
  assert atrest.read_sensor(data, f"right/{name}_rest").at_rest


@pytest.mark.skipif(not hasattr(mujoco.MjSpec, "from_zip"), reason="this MuJoCo reads no archives")
def test_a_combined_model_can_be_saved(result):
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, result)
  host.to_zip("./both.zip")
  model = mujoco.MjSpec.from_zip("both.zip").compile()
  assert model.key("home").qpos[5:] == pytest.approx(model.qpos0[5:], abs=1e-5)


@pytest.mark.skipif(not hasattr(mujoco.MjSpec, "delete"), reason="this MuJoCo deletes otherwise")
def test_an_object_can_be_deleted(result):
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, result)
  host.delete(host.body(f"obs/{result.report['objects'][-1]['name']}"))
  assert host.compile().nsensor == 1


@pytest.mark.skipif(
  mujoco.mj_versionString() != atrest.MUJOCO_VERSION, reason="another version compiles the scene"
)
def test_the_scenes_assets_may_come_after_it_is_attached(result):
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, mujoco.MjSpec.from_string(result.files["scene.xml"].decode()))
  host.assets = dict(result.spec.assets)
  assert host.compile().nq == 5 + 14


def test_a_saved_scene_attaches(result):
  result.save("out")
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, mujoco.MjSpec.from_file("out/scene.xml"))
  assert host.compile().nq == 5 + 14


def test_attach_refuses_what_would_break_the_host(result):
  host = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(host, result)
  with pytest.raises(atrest.InputError, match="another prefix"):
    atrest.attach(host, result)
  with pytest.raises(atrest.InputError, match="pose"):
    atrest.attach(host, result, prefix="b/", pose=shifted(1).T)
  with pytest.raises(TypeError, match="MjModel"):
    atrest.attach(host.compile(), result)
  host.assets = dict.fromkeys(host.assets, b"other")
  with pytest.raises(atrest.InputError, match="different assets"):
    atrest.attach(host, result, prefix="b/")


def test_a_fit_does_not_call_the_hosts_controller(tower):
  calls = []
  mujoco.set_mjcb_control(lambda model, data: calls.append(data.time))
  try:
    assert atrest.fit(tower).at_rest
  finally:
    mujoco.set_mjcb_control(None)
  assert calls == []


def test_a_batch_gives_models_that_load(tower):
  (outcome,) = atrest.batch(tower.parent, "out", html=False)
  assert outcome.status == "at_rest"
  assert mujoco.MjModel.from_xml_path(f"out/{outcome.name}/scene.xml").nq == 14


UNPICKLE = """
import atrest, mujoco, pickle
model, data = pickle.load(open("state", "rb"))
mujoco.mj_step(model, data, nstep=200)
print("at rest:", atrest.read_sensor(data, 0).at_rest)
"""


def test_another_process_steps_a_pickled_state_with_sensors(result):
  model = result.spec.compile()
  Path("state").write_bytes(pickle.dumps((model, mujoco.MjData(model))))
  assert "at rest: True" in python(UNPICKLE)


@pytest.mark.skipif(not hasattr(mujoco.MjData, "body_awake"), reason="this MuJoCo has no sleep")
def test_a_sleeping_object_is_at_rest(result):
  model = result.spec.compile()
  model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
  data = mujoco.MjData(model)
  mujoco.mj_step(model, data, nstep=500)
  assert data.body_awake[1] == mujoco.mjtSleepState.mjS_ASLEEP
  assert atrest.read_sensor(data, 0).at_rest


def test_validate_takes_each_form_of_model(result, tmp_path):
  result.save("out")
  saved = mujoco.MjSpec.from_file("out/scene.xml")
  for model in (result, result.spec, saved, tmp_path / "out/scene.xml"):
    validation = atrest.validate(model, suites=["settle"], seconds=0.5)
    assert validation.passed
    assert validation.report["passed"]
  validation.save("checked")
  assert (tmp_path / "checked/settle.csv").exists()


def test_validate_takes_a_compiled_model_only_of_its_own_version(result):
  model, theirs = result.spec.compile(), mujoco.mj_versionString()
  if theirs == atrest.MUJOCO_VERSION:
    assert atrest.validate(model, suites="settle", seconds=0.5).passed
  else:
    with pytest.raises(atrest.InputError, match=f"{atrest.MUJOCO_VERSION}.*{theirs}.*MjSpec"):
      atrest.validate(model)


def test_validate_sees_the_edits_to_a_results_spec(tower):
  result = atrest.fit(tower, texture=False)
  result.spec.bodies[-1].pos[2] += 0.1
  assert not atrest.validate(result, suites="settle", seconds=0.5).passed


def test_validate_names_a_body_that_falls():
  model = mujoco.MjSpec.from_string(
    """<mujoco><worldbody><geom type="plane" size="1 1 1"/>
    <body name="ball" pos="0 0 1"><freejoint/><geom size=".1"/></body></worldbody></mujoco>"""
  )
  validation = atrest.validate(model, suites="settle", seconds=1)
  assert not validation.passed
  assert "ball" in validation.summary
  with pytest.raises(atrest.InputError, match="bounce"):
    atrest.validate(model, suites="bounce")
