"""A scene in a robot's frame: the host's pose and state, and errors in the camera's pose."""

import json
import math
import re
from pathlib import Path

import mujoco
import numpy as np
import pytest

import atrest
from programs import BUILD, generate, run

pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")

FLOOR = '<geom name="floor" type="box" size="2 2 .05" pos="0 0 -.05"/>'
# In its initial state, the arm lies where the objects stand.
ROBOT = """
  <geom name="base" type="cylinder" size=".06 .05" pos=".25 0 .05"/>
  <body name="arm" pos=".25 0 .03" gravcomp="1">
    <joint name="swing" axis="0 0 1" damping="1"/>
    <geom type="capsule" size=".02" fromto=".09 0 0 .25 0 0"/>
  </body>"""
KEYFRAME = '<keyframe><key name="aside" qpos="0.9"/></keyframe>'
BOXES = {
  "crate": ((0.5, 0, 0.03), (0.05, 0.04, 0.03)),
  "block": ((0.5, 0, 0.08), (0.03, 0.025, 0.02)),
  "tin": ((0.55, -0.12, 0.04), (0.025, 0.025, 0.04)),
}
EYE = np.array([0.8, -0.35, 0.5])
INTRINSICS = (400, 400, 159.5, 119.5)
QUICK = {"texture": False, "html": False, "object_models": False}


def write_host(world=FLOOR + ROBOT):
  Path("host.xml").write_text(f"<mujoco><worldbody>{world}</worldbody>{KEYFRAME}</mujoco>")
  return {"host": "host.xml", "host_keyframe": "aside"}


def rigid(axis=(0, 0, 1), degrees=0.0, shift=(0, 0, 0)):
  quat, turn, pose = np.zeros(4), np.zeros(9), np.eye(4)
  mujoco.mju_axisAngle2Quat(quat, np.array(axis, float), math.radians(degrees))
  mujoco.mju_quat2Mat(turn, quat)
  pose[:3, :3], pose[:3, 3] = turn.reshape(3, 3), shift
  return pose


def true_camera():
  forward = np.subtract((0.48, 0, 0.03), EYE)
  right = np.cross(forward, (0, 0, 1))
  axes = [axis / np.linalg.norm(axis) for axis in (right, np.cross(forward, right), forward)]
  return np.vstack([np.column_stack([*axes, EYE]), (0, 0, 0, 1)])


@pytest.fixture(scope="module")
def picture():
  """The depth and the mask of the boxes beside the robot, which is in its keyframe."""
  boxes = "".join(
    '<geom name="{}" type="box" pos="{} {} {}" size="{} {} {}"/>'.format(name, *middle, *half)
    for name, (middle, half) in BOXES.items()
  )
  model = mujoco.MjModel.from_xml_string(
    f"<mujoco><worldbody>{boxes}{FLOOR}{ROBOT}</worldbody>{KEYFRAME}</mujoco>"
  )
  data = mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, 0)
  mujoco.mj_forward(model, data)
  fx, fy, cx, cy = INTRINSICS
  v, u = np.mgrid[:240, :320]
  rays = np.dstack([(u - cx) / fx, (v - cy) / fy, np.ones(u.shape)]) @ true_camera()[:3, :3].T
  depth, geoms, geom = np.zeros(u.shape), np.zeros(u.shape, int), np.zeros(1, np.int32)
  for pixel in np.ndindex(u.shape):
    depth[pixel] = mujoco.mj_ray(model, data, EYE, rays[pixel], None, True, -1, geom)
    geoms[pixel] = geom[0]
  depth += np.random.default_rng(1).normal(0, 3e-4, depth.shape)
  return depth, np.where(geoms < len(BOXES), geoms + 1, 0)


def fit(picture, camera, **options):
  view = atrest.View(*picture, INTRINSICS, camera_to_world=camera)
  return atrest.fit(view, **QUICK, **options)


def places_in_combined(result):
  """Each object's centre after a run of combined.xml, in which none may have moved."""
  result.save("out")
  model = mujoco.MjModel.from_xml_path("out/combined.xml")
  data = mujoco.MjData(model)
  mujoco.mj_resetDataKeyframe(model, data, model.key("aside").id)
  mujoco.mj_forward(model, data)
  before = data.xipos[-len(BOXES) :].copy()
  mujoco.mj_step(model, data, nstep=1000)
  assert data.xipos[-len(BOXES) :] == pytest.approx(before, abs=1e-4)
  return before


TRUE_PLACES = np.array([middle for middle, _ in BOXES.values()])


def test_a_true_calibration_gives_no_warning(picture):
  result = fit(picture, true_camera(), support=False, **write_host())
  assert result.at_rest
  assert result.report["warnings"] == []
  assert places_in_combined(result) == pytest.approx(TRUE_PLACES, abs=0.006)


@pytest.mark.parametrize(
  ("degrees", "rise", "support"), [(1, 0.004, False), (4, 0, False), (4, 0, True)]
)
def test_an_error_of_the_cameras_pose_is_reported_and_undone(picture, degrees, rise, support):
  error = rigid((0, 1, 0), degrees, (0, 0, rise))
  result = fit(picture, error @ true_camera(), support=support, **write_host())
  assert result.at_rest
  assert places_in_combined(result) == pytest.approx(TRUE_PLACES, abs=0.008)
  (warning,) = (text for text in result.report["warnings"] if "the host's table" in text)
  assert "hand-eye" in warning
  depth = 1000 * (0.52 * math.sin(math.radians(degrees)) - rise)
  assert float(re.search(r"([\d.]+) mm below", warning)[1]) == pytest.approx(depth, abs=2)
  if degrees > 1:
    assert f"{degrees:.1f}° off level" in warning
    assert np.array(result.report["world_to_model"]) @ error == pytest.approx(np.eye(4), abs=0.003)


def test_a_support_that_ends_near_the_objects_is_laid_on_the_table_too(picture):
  depth, mask = picture
  beyond = np.zeros(mask.shape, bool)
  beyond[:, :60] = beyond[:, 260:] = beyond[:50] = True
  error = rigid((1, 0, 0), 2)
  scene = np.where(beyond & (mask == 0), depth + 0.5, depth), mask
  result = fit(scene, error @ true_camera(), support=False, **write_host())
  assert result.at_rest
  assert places_in_combined(result) == pytest.approx(TRUE_PLACES, abs=0.008)


def test_a_slope_under_a_given_gravity_is_kept(picture):
  view = atrest.View(*picture, INTRINSICS, camera_to_world=rigid((0, 1, 0), -3) @ true_camera())
  report = atrest.fit(atrest.Scene([view], gravity=(0, 0, -9.81)), **write_host(), **QUICK).report
  assert report["at_rest"]
  assert report["world_to_model"] == np.eye(4).tolist()


@pytest.mark.parametrize("degrees", [0, 4])
def test_the_robot_is_no_scenery(picture, degrees):
  camera = rigid((0, 1, 0), degrees) @ true_camera()
  assert b"scenery_" in fit(picture, camera).files["scene.xml"]
  assert b"scenery_" not in fit(picture, camera, **write_host()).files["scene.xml"]


@pytest.mark.parametrize(("kind", "options"), [("wall", ()), ("bin", ("--objects", 4))])
def test_objects_rest_in_the_hosts_own_furniture(kind, options):
  """The bin's floor lies a few millimetres above the table, and must not be taken for it."""
  manifest = generate(Path("in"), kind, *options)
  meshes = geoms = ""
  for piece in json.loads(Path("in/truth.json").read_text())["furniture"]:
    corners = " ".join(map(str, np.ravel(piece["corners"])))
    meshes += f'<mesh name="{piece["name"]}" vertex="{corners}"/>'
    geoms += f'<geom type="mesh" mesh="{piece["name"]}"/>'
  Path("host.xml").write_text(
    f"""<mujoco><option cone="elliptic" impratio="10"/><asset>{meshes}</asset>
    <worldbody>{FLOOR}{geoms}</worldbody></mujoco>"""
  )
  report = atrest.fit(manifest, host="host.xml", support=False, **QUICK).report
  assert report["at_rest"]
  assert np.array(report["world_to_model"]) == pytest.approx(np.eye(4), abs=5e-4)


def test_without_a_host_the_table_is_level_where_it_was_seen(picture):
  error = rigid((0, 1, 0), 4)
  report = fit(picture, error @ true_camera(), support=False).report
  assert report["at_rest"]
  assert any("4.0° off level" in text and "a level table" in text for text in report["warnings"])
  left = np.array(report["world_to_model"]) @ error
  assert left[:3, :3] == pytest.approx(np.eye(3), abs=0.002)
  assert left[2, 3] == pytest.approx(-0.52 * math.sin(math.radians(4)), abs=0.002)


def test_a_host_with_nothing_under_the_objects_fails_them(picture):
  report = fit(picture, true_camera(), support=False, **write_host(ROBOT)).report
  assert not report["at_rest"]
  assert [item["status"] for item in report["objects"]] == ["unsupported", "moves", "unsupported"]
  assert "the host has nothing under it" in report["objects"][0]["reason"]


def test_the_verdict_is_that_of_the_hosts_state(picture):
  report = fit(picture, true_camera(), host=write_host()["host"]).report
  assert not report["at_rest"]
  assert 'deep in the host\'s "arm"' in report["objects"][0]["reason"]


def test_a_pose_places_the_scenes_world_in_the_host(picture):
  world = rigid(degrees=60, shift=(0.3, -0.2, 0.1))
  pose = [*world[:3, 3], math.cos(math.radians(30)), 0, 0, 0.5]
  camera = np.linalg.inv(world) @ true_camera()
  result = fit(picture, camera, support=False, host_pose=pose, **write_host())
  assert result.at_rest
  assert result.report["warnings"] == []
  assert places_in_combined(result) == pytest.approx(TRUE_PLACES, abs=0.006)
  crate = result.report["objects"][0]
  center = world @ crate["pose"] @ [*crate["center_of_mass"], 1]
  assert center[:3] == pytest.approx(TRUE_PLACES[0], abs=0.006)


def test_a_scene_without_camera_poses_stands_at_the_pose(picture):
  view = atrest.View(*picture, INTRINSICS)
  pose = (1, 1, 0, 1, 0, 0, 0)
  result = atrest.fit(view, support=False, host_pose=pose, **write_host(), **QUICK)
  assert result.at_rest
  assert places_in_combined(result).mean(axis=0)[:2] == pytest.approx([1, 1], abs=0.05)


def test_the_command_takes_the_pose_and_the_keyframe(tower):
  write_host()
  flags = "--host", "host.xml", "--host-keyframe", "aside", "--host-pose", "-1,0,0,1,0,0,0"
  run(BUILD / "bin/atrest", "fit", tower, "-o", "out", "--no-texture", "--no-support", *flags)
  options = json.loads(Path("out/report.json").read_text())["options"]
  assert (options["host_keyframe"], options["host_pose"]) == ("aside", [-1, 0, 0, 1, 0, 0, 0])
  model = mujoco.MjModel.from_xml_path("out/combined.xml")
  assert model.body("obs/box0").pos[0] == pytest.approx(-1, abs=0.05)


@pytest.mark.parametrize(
  ("options", "complaint"),
  [
    ({"host_pose": (0, 0, 0, 0.707, 0.707, 0, 0)}, "tilts the scene by 90°"),
    ({"host_pose": (0, 0, 0, 0, 0, 0, 0)}, "length 0"),
    ({"host_keyframe": "home"}, 'host.xml: no keyframe is named "home"; the model has "aside"'),
    ({"host": None}, "host_keyframe needs the option host"),
  ],
)
def test_a_bad_pose_or_keyframe_is_refused(tower, options, complaint):
  with pytest.raises(atrest.InputError, match=complaint):
    atrest.fit(tower, **write_host() | options)


@pytest.mark.parametrize("degrees", [0, 4])
def test_without_masks_the_robot_is_no_object(picture, degrees):
  depth, mask = picture
  camera = rigid((0, 1, 0), degrees) @ true_camera()
  result = fit((depth, None), camera, support=False, **write_host())
  assert result.at_rest
  assert np.mean((result.labels[0] > 0) & (mask == 0)) < 0.005
