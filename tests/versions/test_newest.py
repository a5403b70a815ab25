"""The saved files in the newest MuJoCo, which conda-forge does not have."""

import json
from pathlib import Path

import numpy as np
import pytest

from programs import BUILD, GRIPPER, ROBOT, SOURCE, generate, run

PREFIX = BUILD / "mujoco/newest"


def simulate(model, *phases):
  """How far each free body has moved."""
  script = Path(__file__).with_name("simulate.mjs")
  output = json.loads(run(PREFIX / "bin/node", script, PREFIX, model, json.dumps(phases)))
  assert output["version"].startswith("4.1")
  return output["moved"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
  folder = tmp_path_factory.mktemp("demo")
  manifest = generate(folder / "in", "demo")
  host = "--host", GRIPPER, "--host-keyframe", "home"
  run(BUILD / "bin/atrest", "fit", manifest, "-o", folder / "out", *host)
  return folder / "out"


def test_the_demo_and_each_of_its_objects_load_and_rest(demo):
  moved = simulate(demo / "scene.xml", [10])
  assert len(moved) == 7
  assert max(moved.values()) < 1e-4
  for name in moved:
    assert simulate(demo / f"objects/{name}.xml") == {name: 0}


@pytest.mark.parametrize("flags", [[], ["--shapes=light"], ["--contacts=soft"]])
def test_a_result_of_the_first_release_loads_and_rests_once_it_is_exported(flags):
  stored = SOURCE / "tests/released/0.1/result"
  assert "solmix" in (stored / "scene.xml").read_text()
  run(BUILD / "bin/atrest", "export", stored, "-o", "out", *flags)
  moved = simulate("out/scene.xml", [10])
  assert len(moved) == 2
  assert max(moved.values()) < 1e-4
  assert simulate("out/objects/box0.xml") == {"box0": 0}


def test_leaning_planks_rest_on_a_hosts_own_floor():
  manifest = generate(Path("in"), "lean")
  run(BUILD / "bin/atrest", "fit", manifest, "-o", "out", "--no-support", "--host", ROBOT)
  assert max(simulate("out/combined.xml", [10]).values()) < 2e-4


def test_a_gripper_lifts_the_can_and_the_others_stay_put(demo):
  objects = json.loads((demo / "report.json").read_text())["objects"]
  (can,) = [item for item in objects if item["name"] == "can2"]
  x, y, z, _ = np.array(can["pose"]) @ [*can["center_of_mass"], 1]
  heights_and_openings = (0.12, 0.05), (0, 0.05), (0, 0), (0.12, 0), (0.12, 0)
  phases = [[1, [x, y, z + height, opening]] for height, opening in heights_and_openings]
  moved = simulate(demo / "combined.xml", *phases)
  assert moved.pop("obs/can2") == pytest.approx(0.12, abs=0.01)
  assert max(moved.values()) < 1e-3
