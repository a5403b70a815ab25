"""Light shapes in MJX, which `make test-mjx` puts into build/mujoco/mjx."""

import sys
from pathlib import Path

import jax
import mujoco
import numpy as np
import pytest
from mujoco import mjx

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from programs import BUILD, generate, run


@pytest.mark.parametrize("contacts", ["firm", "soft"])
def test_a_tower_of_boxes_rests_for_ten_seconds(tmp_path, contacts):
  manifest = generate(tmp_path, "tower", "--objects", 3)
  options = "--shapes", "light", "--contacts", contacts
  run(BUILD / "bin/atrest", "fit", manifest, "-o", tmp_path / "out", *options)
  model = mujoco.MjModel.from_xml_path(str(tmp_path / "out/scene.xml"))
  on_device = mjx.put_model(model)

  def step(data, _):
    data = mjx.step(on_device, data)
    return data, data.geom_xpos

  start = mjx.put_data(model, mujoco.MjData(model))
  places = np.array(jax.lax.scan(step, start, length=round(10 / model.opt.timestep))[1])
  assert np.linalg.norm(places - places[0], axis=-1).max() < 0.001
