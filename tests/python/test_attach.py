"""What attach does to a host's keyframes and settings. It also runs in other versions of MuJoCo."""

from pathlib import Path

import mujoco
import numpy as np
import pytest

import atrest

ARM = """<mujoco>{}<option timestep="0.004"/><worldbody>
  <body name="arm" pos="0 0 2"><joint name="elbow"/><geom size=".1"/></body>
  <body name="target" mocap="true"/></worldbody>
  <keyframe><key name="home" qpos="0.5" qvel="2" mpos="1 2 3" mquat="0 1 0 0"/>
  <key name="late" time="3"/></keyframe></mujoco>"""

# Each kind of joint, with settings that differ from the arm's.
SCENE = """<mujoco><compiler eulerseq="zyx"/><option cone="elliptic" timestep="0.001"/>
  <size memory="20M"/><visual><global offwidth="1280" offheight="100"/></visual>
  <default><default class="ball"><geom size=".1"/></default></default><worldbody>
  <body name="free" pos="0 0 1" quat="1 2 3 4" childclass="ball"><freejoint/><geom/>
  <body pos="1 0 0"><joint ref="40"/><joint type="slide" ref="2"/><geom/></body></body>
  <body mocap="true" pos="4 5 6" euler="0 50 0"/>
  <body pos="0 3 0" childclass="ball"><joint type="ball"/><geom/></body></worldbody></mujoco>"""

TURNED = np.array([[0, -1, 0, 2], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


@pytest.fixture(autouse=True, params=["as installed", "through the bindings"])
def _each_way(request, monkeypatch):
  """In atrest's own version, the second way stands for the later versions, which it resembles."""
  if request.param == "through the bindings":
    monkeypatch.setattr(atrest._attach, "MUJOCO_VERSION", "another")


def with_scene(settings="", **keywords):
  host = mujoco.MjSpec.from_string(ARM.format(settings))
  atrest.attach(host, mujoco.MjSpec.from_string(SCENE), **keywords)
  return host


def test_a_keyframe_leaves_the_placed_scene_where_it_starts():
  alone = mujoco.MjModel.from_xml_string(SCENE)
  model = with_scene(pose=TURNED).compile()
  assert model.body("obs/free").pos == pytest.approx((TURNED @ [*alone.body("free").pos, 1])[:3])
  data, start = mujoco.MjData(model), mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
  assert (data.qpos[0], data.qvel[0], data.mocap_pos[0, 2]) == (0.5, 2, 3)
  for state in (data, start):
    mujoco.mj_kinematics(model, state)
  assert data.xpos[3:] == pytest.approx(start.xpos[3:])
  assert data.xmat[3:] == pytest.approx(start.xmat[3:])
  assert model.key("late").qpos == pytest.approx(model.qpos0)


def test_nested_frames_are_kept_or_else_refused():
  xml = """<mujoco><worldbody><frame pos="1 0 0" euler="0 0 90"><frame pos="0 1 0">
    <body pos="0 0 1"><freejoint/><geom size=".1"/></body></frame></frame></worldbody></mujoco>"""
  host, scene = mujoco.MjSpec.from_string(ARM.format("")), mujoco.MjSpec.from_string(xml)
  if hasattr(host, "attach"):
    atrest.attach(host, scene, pose=TURNED)
    assert host.compile().key("home").qpos[1:4] == pytest.approx([2, 0, 1])
  else:
    with pytest.raises(atrest.InputError, match="loses the frames"):
      atrest.attach(host, scene, pose=TURNED)


def test_the_host_keeps_its_options_and_gains_room(capfd):
  model = with_scene('<size memory="1M"/>').compile()
  assert (model.opt.timestep, model.opt.cone) == (0.004, mujoco.mjtCone.mjCONE_PYRAMIDAL)
  assert model.narena == 21 << 20
  assert (model.vis.global_.offwidth, model.vis.global_.offheight) == (1280, 480)
  assert with_scene('<size njmax="700"/>').compile().njmax == 700
  assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(not hasattr(mujoco, "mjtConflict"), reason="this MuJoCo merges no options")
@pytest.mark.filterwarnings("ignore:Attach conflict")
def test_the_hosts_policy_for_conflicts_holds():
  assert with_scene('<compiler conflict="error"/>').compile().opt.timestep == 0.004
  assert with_scene('<compiler conflict="merge"/>').compile().opt.timestep == 0.001


@pytest.mark.parametrize("prefix", ["", "obs/"])
def test_the_hosts_defaults_stay_out_of_saved_xml(prefix):
  host = with_scene('<default><geom margin=".1"/></default>', prefix=prefix)
  host.compile()
  model = mujoco.MjModel.from_xml_string(host.to_xml())
  assert model.body(f"{prefix}free").id == 3
  assert model.geom_margin.tolist() == [0.1, 0, 0, 0]


def test_it_does_not_call_the_hosts_controller():
  calls = []
  mujoco.set_mjcb_control(lambda model, data: calls.append(data.time))
  try:
    with_scene()
  finally:
    mujoco.set_mjcb_control(None)
  assert calls == []


def test_a_host_keeps_finding_its_own_meshes(tower):
  Path("robot/parts").mkdir(parents=True)
  Path("robot/parts/tip.obj").write_text(
    "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
  )
  settings = """<compiler meshdir="parts" texturedir="parts"/><asset><mesh file="tip.obj"/></asset>
    <worldbody><geom type="mesh" mesh="tip" pos="0 0 3"/></worldbody>"""
  Path("robot/arm.xml").write_text(ARM.format(settings))
  host = mujoco.MjSpec.from_file("robot/arm.xml")
  atrest.attach(host, atrest.fit(tower))
  assert host.compile().mesh("tip").vertnum[0] == 4
  assert atrest.validate(host, suites="settle", seconds=0.2).passed


@pytest.mark.parametrize(
  ("keywords", "cause"),
  [
    ({"prefix": "obs/"}, "obs/free.*another prefix"),
    ({"pose": np.diag([2, 2, 2, 1])}, "scales"),
    ({"pose": np.diag([-1, 1, 1, 1])}, "mirrors"),
    ({"pose": np.diag([np.nan, 1, 1, 1])}, "finite"),
    ({"pose": TURNED.T}, "by rows"),
    ({"prefix": "a\0b"}, "zero byte"),
  ],
)
def test_a_refusal_leaves_the_host_as_it_was(keywords, cause):
  host = with_scene()
  host.compile()
  before = host.to_xml()
  with pytest.raises(atrest.InputError, match=cause):
    atrest.attach(host, mujoco.MjSpec.from_string(SCENE), **{"prefix": "b/"} | keywords)
  host.compile()
  assert host.to_xml() == before
