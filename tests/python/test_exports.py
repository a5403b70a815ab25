"""The saved files in stock MuJoCo. It also runs in other versions."""

import json
import shutil
import sys
from pathlib import Path

import mujoco
import numpy as np

import atrest
from programs import EXAMPLES, ROBOT, generate, run


def drift(path, seconds):
  """The farthest that a collision geom of a free body moves. Feet lie at a body's extremes."""
  model = mujoco.MjModel.from_xml_path(str(path))
  data = mujoco.MjData(model)
  geoms = (model.geom_contype > 0) & (model.body_dofnum[model.geom_bodyid] == 6)
  mujoco.mj_forward(model, data)
  start = data.geom_xpos[geoms]
  mujoco.mj_step(model, data, nstep=round(seconds / model.opt.timestep))
  assert not data.warning.number.any()
  return np.linalg.norm(data.geom_xpos[geoms] - start, axis=1).max()


def test_the_demo_and_each_of_its_objects_load_and_rest(demo):
  atrest.fit(demo).save(".")
  assert drift("scene.xml", 10) < 1e-4
  for path in Path("objects").glob("*.xml"):
    assert mujoco.MjModel.from_xml_path(str(path)).nq == 7


def test_an_object_from_a_table_rests_alone_on_a_floor(tmp_path):
  atrest.fit(generate(tmp_path / "in", "table")).save(".")
  Path("objects/floor.xml").write_text(
    """<mujoco><include file="crate0.xml"/>
    <worldbody><geom type="plane" size="1 1 1"/></worldbody></mujoco>"""
  )
  assert drift("objects/floor.xml", 2) < 1e-4


def test_leaning_planks_rest_on_a_hosts_own_floor(tmp_path):
  result = atrest.fit(generate(tmp_path / "in", "lean"), support=False, host=ROBOT)
  result.save(".")
  assert result.at_rest
  assert drift("combined.xml", 10) < 2e-4


def test_a_grippers_friction_lifts_a_slippery_object(demo):
  manifest = shutil.copytree(demo.parent, Path("in")) / demo.name
  scene = json.loads(manifest.read_text())
  next(item for item in scene["objects"] if item["name"] == "can2")["friction"] = 0.02
  manifest.write_text(json.dumps(scene))
  assert "It is lifted" in run(sys.executable, EXAMPLES / "python/pick.py", manifest)
