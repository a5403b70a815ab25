"""What the command and the package do to the user's files, and write into them."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import atrest
from programs import BUILD, GRIPPER, files_under, run, wrapper

ATREST = BUILD / "bin/atrest"
QUICK = ("--no-texture", "--no-html")


@pytest.fixture
def scene(tower, tmp_path):
  shutil.copytree(tower.parent, tmp_path, dirs_exist_ok=True)
  return Path("scene.json")


@pytest.mark.parametrize(
  ("victim", "host"),
  [
    ("scene.xml", None),
    ("combined.xml", None),
    ("scene.xml", '<mujoco><include file="scene.xml"/></mujoco>'),
    ("objects/box0.xml", wrapper("objects/box0.xml")),
  ],
)
def test_no_file_of_the_host_is_overwritten(scene, tmp_path, victim, host):
  Path(victim).parent.mkdir(exist_ok=True)
  shutil.copy(GRIPPER, victim)
  Path("host.xml").write_text(host or "")
  before = files_under(tmp_path)
  flags = "-o", ".", "--host", "host.xml" if host else victim
  output = run(ATREST, "fit", scene, *flags, *QUICK, status=2)
  assert f"{victim}: is one of the inputs" in output
  assert files_under(tmp_path) == before


def test_a_manifest_is_not_overwritten_by_a_report(scene, tmp_path):
  manifest = scene.rename("report.json")
  before = files_under(tmp_path)
  for _ in ("fitted", "cached"):
    with pytest.raises(atrest.OutputError, match="one of the inputs"):
      atrest.fit(manifest, texture=False, cache=tmp_path.parent / "cache").save(tmp_path)
  with pytest.raises(atrest.OutputError, match="one of the inputs"):
    atrest.validate(manifest, suites="settle", seconds=0.1).save(".")
  assert files_under(tmp_path) == before


def column(path, name):
  with Path(path).open(newline="") as file:
    return {row[name] for row in csv.DictReader(file)}


def test_no_name_is_a_formula_in_a_time_series(scene):
  manifest = json.loads(scene.read_text())
  for item, name in zip(manifest["objects"], ["=1+1", "@SUM(1,2)"], strict=True):
    item["name"] = name
  scene.write_text(json.dumps(manifest))
  atrest.validate(scene, suites="settle", seconds=0.1).save("out")
  assert column("out/settle.csv", "body") == {"'=1+1", "'@SUM(1,2)"}


def test_no_name_is_a_formula_in_a_summary():
  names = ["=1+1", "+A1", "-A1", "@A1", "a=1"]
  for name in names:
    Path("in", name).mkdir(parents=True)
    Path("in", name, "scene.json").write_text("{")
  atrest.batch("in", "python")
  run(ATREST, "batch", "in", "-o", "command", status=1)
  for folder in ("python", "command"):
    assert column(f"{folder}/summary.csv", "name") == {"'=1+1", "'+A1", "'-A1", "'@A1", "a=1"}


def test_the_decoders_messages_reach_the_user(scene):
  Path("host.xml").write_text(wrapper(scene))
  scene.write_text(json.dumps(json.loads(scene.read_text()) | {"gravty": 1}))
  assert "gravty" in atrest.validate("host.xml", suites="settle", seconds=0.1).summary
  Path("depth0.png").unlink()
  assert "depth0.png: no such file" in run(ATREST, "validate", "host.xml", status=2)
  assert "depth0.png: no such file" in run(
    ATREST, "fit", scene, "-o", "o", "--host", "host.xml", status=2
  )
