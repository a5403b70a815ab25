"""Exporting stored results through Python and the command."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest

import atrest
from programs import BUILD, ROBOT, SOURCE, files_under, generate, run
from test_shape_groups import CAN, PAIR, at, fit, mesh_of

ATREST = BUILD / "bin/atrest"
RELEASED = SOURCE / "tests/released/0.1/result"
pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")


@pytest.fixture(scope="module")
def stored(tower, tmp_path_factory):
  folder = tmp_path_factory.mktemp("stored")
  atrest.fit(tower, html=False).save(folder)
  return folder


def report_of(folder):
  return json.loads(Path(folder, "report.json").read_text())


def edited(folder, name, pattern, replacement):
  """A copy of a result, with the first match in one of its files replaced."""
  if not Path("edited").exists():
    shutil.copytree(folder, "edited")
  path = Path("edited", name)
  text, count = re.subn(pattern, replacement, path.read_text(), count=1)
  assert count == 1
  path.write_text(text)
  return Path("edited")


def with_objects(manifest, *changes):
  """A copy of a scene whose objects have further fields."""
  copy = shutil.copytree(manifest.parent, Path("in")) / manifest.name
  scene = json.loads(copy.read_text())
  for each, change in zip(scene["objects"], changes, strict=True):
    each.update(change)
  copy.write_text(json.dumps(scene))
  return copy


def drift(model, seconds=2):
  data = mujoco.MjData(model)
  mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
  return np.abs(data.qpos - model.qpos0).max()


def test_without_options_an_export_is_the_stored_result(stored):
  again = atrest.export(stored, "out")
  before = files_under(stored)
  assert again.at_rest
  assert again.files == files_under(Path("out"))
  assert again.files.keys() == before.keys()
  assert again.files["seen.ply"] == before["seen.ply"]
  old, new = (mujoco.MjModel.from_xml_path(f"{each}/scene.xml") for each in (stored, "out"))
  assert old.names == new.names
  for field in "qpos0", "body_mass", "body_ipos", "geom_pos", "mesh_vert", "cam_pos", "light_pos":
    assert getattr(new, field) == pytest.approx(getattr(old, field), abs=1e-8)
  assert new.geom_rgba == pytest.approx(old.geom_rgba)
  report, was = again.report, report_of(stored)
  assert report.keys() == was.keys() | {"export"}
  for key in "options", "up", "scenery", "world_to_model", "noise", "clearance":
    assert json.dumps(report[key]) == json.dumps(was[key])
  for key in "fit", "mass", "mesh_hash", "mass_given", "seen_share", "least_friction":
    assert [each[key] for each in report["objects"]] == [each[key] for each in was["objects"]]
  assert [each["shape"] for each in report["export"]["objects"]] == ["kept", "kept"]


def test_a_released_result_becomes_one_of_today():
  assert "At rest: out/scene.xml" in run(ATREST, "export", RELEASED, "-o", "out")
  assert not any(b"solmix" in data for data in files_under(Path("out")).values())
  assert drift(mujoco.MjModel.from_xml_path("out/scene.xml")) < 1e-5
  again = atrest.export("out/report.json")
  assert again.report["export"]["fit_versions"] == report_of(RELEASED)["versions"]
  assert (again.doubts, again.matches, again.changes) == ({}, {}, None)
  assert "seen_share" not in again.report["objects"][0]
  refit = atrest.fit(RELEASED.with_name("input") / "scene.json", previous="out", html=False)
  assert refit.changes == atrest.Changes((), (), (), ())


def test_soft_contacts_are_those_of_a_fit_and_stay_the_default(tower, stored):
  soft = atrest.export(stored, contacts="soft")
  fitted = atrest.fit(tower, contacts="soft", html=False).spec.compile()
  firm = mujoco.MjModel.from_xml_path(f"{stored}/scene.xml")
  assert soft.at_rest
  for result, like in (
    (soft, fitted),
    (atrest.export(soft, contacts=None), fitted),
    (atrest.export(soft, contacts="firm"), firm),
  ):
    ours, theirs = result.spec.compile().geom("box0_hull0"), like.geom("box0_hull0")
    assert [*ours.solref, *ours.solimp] == pytest.approx([*theirs.solref, *theirs.solimp])


def test_light_shapes_keep_masses_and_looks_and_cannot_be_undone(tower, stored):
  light = atrest.export(stored, "light", shapes="light")
  assert light.at_rest
  assert light.report["settle"]["duration"] == pytest.approx(8)
  old, new = mujoco.MjModel.from_xml_path(f"{stored}/scene.xml"), light.spec.compile()
  assert new.geom("box1_hull0").type == mujoco.mjtGeom.mjGEOM_BOX
  assert list(new.body_mass) == list(old.body_mass)
  assert new.body_inertia == pytest.approx(old.body_inertia, rel=0.03)
  assert np.array_equal(new.tex_data, old.tex_data)
  assert drift(new) < 1e-4
  for each in light.report["export"]["objects"]:
    assert each["shape"] == "light"
    assert 0 < each["surface_mean"] < each["surface_max"] < 2e-3
  again = atrest.export("light")
  assert again.report["options"]["shapes"] == "light"
  assert again.spec.compile().geom_size == pytest.approx(new.geom_size)
  assert atrest.fit(tower, previous=light, html=False).at_rest
  assert "cannot be had back" in run(ATREST, "export", "light", "-ox", "--shapes=hulls", status=2)


def test_a_body_that_no_longer_rests_is_seated_again(stored):
  x, y, z = mujoco.MjModel.from_xml_path(f"{stored}/scene.xml").body("box1").pos
  lifted = edited(stored, "scene.xml", r'"box1" pos="[^"]*"', f'"box1" pos="{x} {y} {z + 0.002}"')
  assert '"box1" is seated again' in run(ATREST, "export", lifted, "-o", "out")
  entry = report_of("out")["export"]
  assert (entry["feet"], entry["objects"][1]["shape"]) == ("rebuilt", "seated")
  assert 5e-4 < entry["objects"][1]["surface_max"] < 4e-3
  model = mujoco.MjModel.from_xml_path("out/scene.xml")
  assert drift(model) < 1e-5
  assert list(model.body_mass[1:]) == [each["mass"] for each in report_of(stored)["objects"]]


@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_a_body_in_mid_air_is_not_at_rest(stored, shapes):
  lifted = edited(stored, "scene.xml", r'"box1" pos="[^"]*"', '"box1" pos="0 0 0.5"')
  command = ATREST, "export", lifted, "-o", "out", "--shapes", shapes
  assert '"box1" is not at rest' in run(*command, status=1)
  height = mujoco.MjModel.from_xml_path("out/scene.xml").body("box1").pos[2]
  assert height == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("flag", ["--format=urdf", "--shapes=light", "--contacts=soft"])
def test_what_failed_in_the_fit_still_fails(stored, flag):
  edited(stored, "report.json", r'"rests",\s*"reason": null', '"misfit", "reason": "it is off"')
  assert '"box0" is not at rest: it is off' in run(
    ATREST, "export", "edited", "-o", "out", flag, status=1
  )
  report = report_of("out")
  assert not report["at_rest"]
  assert [each["status"] for each in report["objects"]] == ["misfit", "rests"]


@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_the_fits_options_static_objects_and_odd_names_stay(tower, shapes):
  names = 'a "b" & <c>', "../d e/é'"
  manifest = with_objects(tower, {"name": names[0], "static": True}, {"name": names[1]})
  options = {"sensors": True, "tilt": 0.03, "cone_share": 0.5, "texture": False, "html": False}
  fitted = atrest.fit(manifest, host=ROBOT, support=False, variants=1, **options)
  with pytest.warns(atrest.AtrestWarning) as heard:
    result = atrest.export(fitted, "out", shapes=shapes)
  assert result.at_rest
  assert all(any(part in str(w.message) for w in heard) for part in ("variants", "combined.xml"))
  changed = {"host": None, "variants": 0, "shapes": shapes}
  assert result.report["options"] == fitted.report["options"] | changed
  assert [each["status"] for each in result.report["objects"]] == ["static", "rests"]
  model = mujoco.MjModel.from_xml_path("out/scene.xml")
  assert (model.body(1).name, model.body(2).name) == names
  assert (model.nq, model.nsensor, model.body_geomnum[0]) == (7, 1, 0)
  poses = json.loads(atrest.export(result, format="urdf").files["poses.json"])
  assert (tuple(each["name"] for each in poses["objects"]), poses["scenery"]) == (names, None)


@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_a_held_object_stays_held(shapes):
  fitted = atrest.fit(generate(Path("in"), "floating"), texture=False, html=False)
  result = atrest.export(fitted, shapes=shapes)
  assert not result.at_rest
  assert any(each["held"] for each in fitted.report["objects"])
  for was, now in zip(fitted.report["objects"], result.report["objects"], strict=True):
    assert all(now[key] == was[key] for key in ("status", "reason", "held", "static"))


@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_objects_of_one_shape_still_share_their_meshes(shapes):
  objects = [
    atrest.Object(name, i + 1, mesh=CAN, pose=at(0.08 * i - 0.04), exact=True)
    for i, name in enumerate("ab")
  ]
  result = atrest.export(fit(PAIR, *objects), shapes=shapes)
  assert result.at_rest
  assert result.shape_groups == {"a": ["a", "b"]}
  assert mesh_of(result, "b_visual") == "a_visual"
  model = result.spec.compile()
  assert model.geom("b_hull0").dataid == model.geom("a_hull0").dataid
  assert list(model.geom("b_hull0").size) == list(model.geom("a_hull0").size)


def test_a_result_without_a_camera_gets_light_shapes_too(stored):
  result = atrest.export(edited(stored, "scene.xml", r"<camera [^>]*>", ""), shapes="light")
  assert result.at_rest
  assert max(each["surface_max"] for each in result.report["export"]["objects"]) < 2e-3


@pytest.mark.parametrize("shapes", ["hulls", "light"])
def test_feet_for_a_hosts_table_keep_their_settings(shapes):
  def on_table(result):
    geoms = ElementTree.fromstring(result.files["scene.xml"]).find("worldbody").iter("geom")
    return {geom.get("name") for geom in geoms if geom.get("solimp")}

  manifest = generate(Path("in"), "lean")
  fitted = atrest.fit(manifest, support=False, shapes=shapes, texture=False, html=False)
  result = atrest.export(fitted)
  assert result.at_rest
  assert on_table(result) == on_table(fitted) != set()


def test_a_released_result_without_its_table_is_tested_on_a_stand_in():
  edited(RELEASED, "scene.xml", r'<geom name="support"[^>]*>', "")
  assert "scenery was removed" in run(ATREST, "export", "edited", "-o", "out", status=2)
  result = atrest.export(edited(RELEASED, "report.json", '"support": true', '"support": false'))
  assert result.at_rest
  assert result.report["export"]["feet"] == "kept"
  assert max(each["distance"] for each in result.report["export"]["objects"]) < 2e-5
  assert result.spec.compile().body_geomnum[0] == 0


def test_a_folder_holds_one_result_and_the_users_files(stored):
  assert "verdict is MuJoCo" in run(ATREST, "export", stored, "-o", "out", "--format", "urdf")
  assert report_of("out")["export"]["tested_in"] == "mujoco"
  Path("out/urdf/robot.urdf").write_text("<robot/>")
  before = files_under(Path("out"))
  assert "format urdf" in run(ATREST, "export", stored, "-o", "out", "--format", "usd", status=2)
  assert "format urdf" in run(ATREST, "export", "out", "-o", "again", status=2)
  assert files_under(Path("out")) == before

  shutil.copytree(RELEASED, "renamed")
  for path in Path("renamed/scene.xml"), Path("renamed/report.json"):
    path.write_text(path.read_text().replace('"box1"', '"lid"'))
  other = atrest.export("renamed", "out", format="urdf")
  assert "urdf/lid.urdf" in other.files
  assert files_under(Path("out")) == other.files | {"urdf/robot.urdf": b"<robot/>"}
  with pytest.raises(atrest.InputError, match="no MJCF"):
    atrest.validate(other)


@pytest.mark.parametrize("form", ["mjcf", "usd"])
def test_the_result_that_is_read_is_never_replaced(stored, form):
  before = files_under(shutil.copytree(stored, Path("own")))
  Path("link").symlink_to("own")
  command = ATREST, "export", "own", "-o", "link", "--format", form, "--contacts", "soft"
  assert "choose another output folder" in run(*command, status=2)
  assert files_under(Path("own")) == before


@pytest.mark.parametrize(
  ("name", "pattern", "replacement", "complaint"),
  [
    ("scene.xml", "</mujoco>", "", "scene.xml: it is damaged"),
    ("scene.xml", r'file="assets/box0_hull0', 'file="assets/gone', "assets/gone"),
    ("scene.xml", r'<mesh name="box0_hull0"', r'\g<0> scale="2 2 2"', "has a scale"),
    ("scene.xml", "<freejoint", "<joint", "has a joint that is not free"),
    ("scene.xml", "</body>", "<body/></body>", "has a child body"),
    ("scene.xml", r'(?s)<body name="box1".*</body>', r"<frame>\g<0></frame>", "<frame>"),
    ("scene.xml", r'(?s)<body name="box1".*</body>', "", "lists 2 objects"),
    ("report.json", r'"atrest": 1', '"atrest": 9', "newer than this release"),
    ("report.json", r'"options"', '"other"', '"options": is missing'),
    ("report.json", r'"tilt": [0-9.]+', '"tilt": 7', '"tilt" is 7'),
    ("report.json", r'"contacts": "firm"', '"contacts": "jelly"', "jelly"),
  ],
)
def test_a_damaged_result_is_refused(stored, name, pattern, replacement, complaint):
  damaged = edited(stored, name, pattern, replacement)
  assert complaint in run(ATREST, "export", damaged, "-o", "out", status=2)
  assert not Path("out").exists()


def test_bad_usage_is_refused(stored):
  assert "needs an output folder" in run(ATREST, "export", stored, status=2)
  assert "output folder of a fit" in run(ATREST, "export", "-o", "out", status=2)
  assert "mjcf|urdf|usd" in run(ATREST, "export", stored, "-o", "out", "--format=sdf", status=2)
  with pytest.raises(atrest.InputError, match="one of mjcf, urdf, usd"):
    atrest.export(stored, format=None)
  with pytest.raises(atrest.CancelledError):
    atrest.export(stored, "out", progress=lambda step, fraction: False)
  assert not Path("out").exists()
