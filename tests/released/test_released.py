"""Programs and files of release 0.1 work unchanged with today's build. See README.md."""

import json
import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest

from programs import BUILD, generate, run

RELEASE = Path(__file__).with_name("0.1")
MANIFEST = RELEASE / "input/scene.json"
STORED = RELEASE / "result"
GRIPPER = RELEASE / "examples/python/gripper.xml"
ATREST = BUILD / "bin/atrest"


@pytest.fixture(autouse=True)
def _environment(tmp_path, monkeypatch):
  monkeypatch.chdir(tmp_path)
  monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
  monkeypatch.setenv("ATREST_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
  return generate(tmp_path_factory.mktemp("demo"), "demo")


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
  """Today's result for the manifest of the stored one."""
  folder = tmp_path_factory.mktemp("fresh")
  run(ATREST, "fit", MANIFEST, "-o", folder)
  return folder


def build_example(name, *libraries):
  """Compiles against the released header, and links to today's library."""
  search = [f"-I{RELEASE}/include", f"-I{sys.prefix}/include"]
  for folder in (BUILD / "lib", f"{sys.prefix}/lib"):
    search += [f"-L{folder}", f"-Wl,-rpath,{folder}"]
  run("cc", RELEASE / f"examples/c/{name}.c", *search, "-latrest", *libraries, "-o", name)
  return f"./{name}"


def read_report(folder):
  return json.loads((folder / "report.json").read_text())


def file_names(folder):
  return {str(path.relative_to(folder)) for path in Path(folder).rglob("*")}


def typed_keys(value, path=""):
  """Each key's path, as in ".objects[].mass", with the type of its value."""
  keys = {(path, type(value))}
  if isinstance(value, dict):
    keys.update(*(typed_keys(item, f"{path}.{key}") for key, item in value.items()))
  if isinstance(value, list):
    keys.update(*(typed_keys(item, f"{path}[]") for item in value))
  return keys


def element_names(path):
  """Each element's tag with its name or class. How many hulls and feet there are may change."""
  return {
    (element.tag, re.sub(r"_(hull|foot)\d+$", r"_\1", element.get(attribute)))
    for element in ElementTree.parse(path).iter()
    for attribute in ("name", "class")
    if attribute in element.attrib
  }


def test_the_c_example_fits_and_saves():
  program = build_example("fit")
  rows = [line.split() for line in run(program, MANIFEST, "out").splitlines()]
  for row, stored in zip(rows, read_report(STORED)["objects"], strict=True):
    name, mass, _, status = row
    assert (name, status) == (stored["name"], "rests")
    assert float(mass) == pytest.approx(stored["mass"], rel=0.1)
  assert mujoco.MjModel.from_xml_path("out/scene.xml").nq == 14
  assert "nowhere.json" in run(program, "nowhere.json", "out", status=2)


def test_the_c_example_attaches_and_reads_the_sensor(demo):
  output = run(build_example("push", "-lmujoco"), demo, GRIPPER, "crate0")
  assert [line.split("J  ")[1] for line in output.splitlines()] == ["at rest", "moving", "at rest"]


def test_the_python_example_picks(demo):
  output = run(sys.executable, RELEASE / "examples/python/pick.py", demo)
  assert "It is lifted, and the others stayed put." in output


def test_the_python_example_fits_arrays():
  output = run(sys.executable, RELEASE / "examples/python/from_arrays.py", "out")
  assert "block rests on crate" in output
  assert read_report(Path("out"))["at_rest"]


def test_the_stored_models_load_and_validate():
  assert mujoco.MjModel.from_xml_path(str(STORED / "scene.xml")).nq == 14
  for name in ("box0", "box1"):
    assert mujoco.MjModel.from_xml_path(str(STORED / f"objects/{name}.xml")).nq == 7
  run(ATREST, "validate", STORED / "scene.xml", "-o", "check")


def test_a_new_fit_replaces_the_stored_result(fresh):
  shutil.copytree(STORED, "out")
  run(ATREST, "fit", MANIFEST, "-o", "out")
  assert file_names("out") == file_names(fresh)
  assert Path("out/scene.xml").read_bytes() == (fresh / "scene.xml").read_bytes()


def test_a_fit_of_other_objects_leaves_no_stored_file_behind(demo):
  shutil.copytree(STORED, "out")
  run(ATREST, "fit", demo, "-o", "out")
  run(ATREST, "fit", demo, "-o", "empty")
  assert file_names("out") == file_names("empty")
  assert not any("box" in name for name in file_names("out"))


def test_the_report_keeps_every_key_and_its_type(fresh):
  assert typed_keys(read_report(STORED)) - typed_keys(read_report(fresh)) == set()


def test_the_model_keeps_every_name_and_each_body_its_frame(fresh):
  for path in ("scene.xml", "objects/box0.xml"):
    assert element_names(STORED / path) - element_names(fresh / path) == set()
  for old, new in zip(read_report(STORED)["objects"], read_report(fresh)["objects"], strict=True):
    old_pose, new_pose = np.array(old["pose"]), np.array(new["pose"])
    assert new_pose[:3, 3] == pytest.approx(old_pose[:3, 3], abs=0.005)
    assert new_pose[:3, :3] == pytest.approx(old_pose[:3, :3], abs=0.1)


def test_the_stored_result_serves_for_a_refit():
  run(ATREST, "fit", MANIFEST, "-o", "named", "--previous", STORED)
  images = {"depth": "depth0.png", "mask": "mask0.png", "color": "color0.png"}
  manifest = json.loads(MANIFEST.read_text()) | {"objects": "auto"}
  manifest["views"][0] |= {key: str(MANIFEST.with_name(name)) for key, name in images.items()}
  Path("auto.json").write_text(json.dumps(manifest))
  run(ATREST, "fit", "auto.json", "-o", "auto", "--previous", STORED)
  for folder in ("named", "auto"):
    report = read_report(Path(folder))
    assert report["changes"] == {"moved": [], "came": [], "went": [], "hidden": []}
    for old, new in zip(read_report(STORED)["objects"], report["objects"], strict=True):
      assert new["name"] == old["name"]
      assert new["mass"] == pytest.approx(old["mass"], rel=0.01)
