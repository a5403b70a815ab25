"""A manifest as a model. It also runs in other versions of MuJoCo."""

import json
import os
import shutil
from pathlib import Path

import mujoco
import pytest

import atrest
from programs import files_under, wrapper

pytestmark = pytest.mark.skipif(mujoco.mj_version() < 3005000, reason="the decoder needs 3.5")


def renamed(manifest, name):
  scene = json.loads(manifest)
  scene["objects"][0]["name"] = name
  return json.dumps(scene).encode()


def test_importing_registers_it(tower):
  spec = mujoco.MjSpec.from_file(str(tower))
  assert spec.compile().nq == 14
  assert atrest.validate(spec, suites="settle", seconds=0.2).passed
  assert mujoco.MjModel.from_xml_string(wrapper(tower)).geom("obs/support").bodyid == 0


def test_the_model_is_that_of_the_files(tower):
  decoded, saved = mujoco.MjSpec.from_file(str(tower)).compile(), atrest.fit(tower).spec.compile()
  assert decoded.qpos0.tolist() == saved.qpos0.tolist()
  assert decoded.tex_data.tolist() == saved.tex_data.tolist()
  assert decoded.mesh_vert == pytest.approx(saved.mesh_vert, abs=1e-7)


def test_a_scene_wholly_in_a_virtual_file_system_is_read(tower):
  files = {f"seen/{path}": data for path, data in files_under(tower.parent).items()}
  for name in ("first", "second"):  # the cache must tell them apart
    files["seen/scene.json"] = renamed(tower.read_text(), name)
    model = mujoco.MjModel.from_xml_string(wrapper("seen/scene.json"), files)
    assert (model.nq, model.body(1).name) == (14, f"obs/{name}")


def test_the_virtual_file_system_comes_before_the_disk(tower):
  shutil.copytree(tower.parent, ".", dirs_exist_ok=True)
  files = {"scene.json": renamed(tower.read_text(), "virtual")}
  assert mujoco.MjModel.from_xml_string(wrapper("scene.json"), files).body(1).name == "obs/virtual"
  files = {"depth0.png": Path("depth0.png").read_bytes()}
  Path("depth0.png").write_text("no image")
  assert mujoco.MjModel.from_xml_string(wrapper("scene.json"), files).nq == 14


def test_a_pipe_among_the_files_is_refused_and_not_waited_on(tower, capfd):
  shutil.copytree(tower.parent, ".", dirs_exist_ok=True)
  Path("depth0.png").unlink()
  os.mkfifo("depth0.png")
  with pytest.raises(ValueError, match="decode"):
    mujoco.MjSpec.from_file("scene.json")
  assert "is a pipe" in Path("MUJOCO_LOG.TXT").read_text() + "".join(capfd.readouterr())
