import json
import pickle
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import mujoco
import pytest

import atrest
from programs import BUILD, files_under, generate, run


def edited(manifest, folder, **fields):
  copy = shutil.copytree(manifest.parent, folder / "in") / manifest.name
  copy.write_text(json.dumps(json.loads(copy.read_text()) | fields))
  return copy


def test_a_result_is_what_the_command_writes(tower, tmp_path):
  result = atrest.fit(tower)
  assert result.at_rest
  assert result.doubts == {}
  result.save("ours")
  run(BUILD / "bin/atrest", "fit", tower, "-o", "theirs")
  ours, theirs = files_under(tmp_path / "ours"), files_under(tmp_path / "theirs")
  assert ours.keys() == theirs.keys()
  assert ours["scene.xml"] == theirs["scene.xml"]
  assert result.files.items() <= ours.items()
  assert result.report == json.loads(ours["report.json"])


def test_the_spec_needs_no_file_and_outlives_the_result(tower):
  spec = atrest.fit(tower).spec
  model = spec.compile()
  data = mujoco.MjData(model)
  mujoco.mj_step(model, data, nstep=500)
  assert model.nq == 14
  assert data.qpos == pytest.approx(model.qpos0, abs=1e-3)
  spec.to_zip("./scene.zip")
  assert mujoco.MjSpec.from_zip("scene.zip").compile().nmesh == model.nmesh


def test_a_scene_that_cannot_rest_is_a_result(tmp_path):
  result = atrest.fit(generate(tmp_path, "floating"), retries=0, texture=False)
  assert not result.at_rest
  assert any(item["reason"] for item in result.report["objects"])


def test_keywords_outrank_the_manifest(tower, tmp_path):
  manifest = edited(tower, tmp_path, options={"retries": 1, "max_hulls": 5})
  options = atrest.fit(manifest, retries=3, texture=False).report["options"]
  assert (options["retries"], options["max_hulls"]) == (3, 5)


def test_ignored_input_is_a_warning(tower, tmp_path):
  with pytest.warns(atrest.AtrestWarning, match="gravty"):
    atrest.fit(edited(tower, tmp_path, gravty=[0, 0, -1]), texture=False)


@pytest.mark.parametrize(
  ("options", "error", "message"),
  [
    ({"max_hull": 3}, TypeError, "no option 'max_hull'"),
    ({"max_hulls": 1.5}, TypeError, "max_hulls"),
    ({"texture": "no"}, TypeError, "True or False"),
    ({"max_hulls": 0}, atrest.InputError, "max_hulls"),
    ({"threads": 2**32}, atrest.InputError, "out of range"),
    ({"method": "best"}, atrest.InputError, "seat, sparcs, both"),
    ({"host": "a\0b"}, atrest.InputError, "zero byte"),
    ({"host": "missing.xml"}, atrest.InputError, "missing.xml"),
  ],
)
def test_a_bad_option_is_named(tower, options, error, message):
  with pytest.raises(error, match=message):
    atrest.fit(tower, **options)


def test_failures_are_exceptions(tower, tmp_path):
  with pytest.raises(atrest.InputError, match="nowhere"):
    atrest.fit("nowhere.json")
  result = atrest.fit(tower, texture=False)
  (tmp_path / "file").touch()
  with pytest.raises(atrest.OutputError, match="file"):
    result.save("file/out")
  with pytest.raises(TypeError, match="pickled"):
    pickle.dumps(result)


def test_progress_is_heard_and_can_cancel(tower):
  heard = []
  atrest.fit(tower, progress=lambda step, fraction: heard.append(fraction), texture=False)
  assert len(heard) > 3
  assert all(0 <= fraction <= 1 for fraction in heard)
  with pytest.raises(atrest.CancelledError):
    atrest.fit(tower, progress=lambda *_: False)
  with pytest.raises(ZeroDivisionError):
    atrest.fit(tower, progress=lambda *_: 1 / 0)


def test_ctrl_c_stops_a_fit(tower):
  previous = signal.signal(signal.SIGINT, signal.default_int_handler)
  calls = []
  with pytest.raises(KeyboardInterrupt):
    atrest.fit(tower, progress=lambda *_: calls.append(signal.raise_signal(signal.SIGINT)))
  assert len(calls) == 1
  assert signal.signal(signal.SIGINT, previous) is signal.default_int_handler


def test_threads_fit_at_once(tower):
  with ThreadPoolExecutor(2) as pool:
    first, second = pool.map(lambda n: atrest.fit(tower, threads=n, texture=False), (1, 2))
  assert first.files["scene.xml"] == second.files["scene.xml"]


def with_masses(folder, light, heavy):
  """A cup in a bowl on a tray, and so on, which are light and heavy in turn."""
  manifest = generate(folder, "nest")
  scene = json.loads(manifest.read_text())
  for index, item in enumerate(scene["objects"]):
    item["mass"] = heavy if index % 2 else light
  manifest.write_text(json.dumps(scene))
  return manifest


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
@pytest.mark.parametrize(("light", "heavy"), [(0.005, 5), (1e-6, 1e4)])
def test_a_heavy_body_on_a_light_one_keeps_the_shapes_and_few_contacts(tmp_path, light, heavy):
  result = atrest.fit(with_masses(tmp_path, light, heavy), texture=False, retries=0)
  objects = result.report["objects"]
  assert max(item["fit"] for item in objects) < 1e-3
  assert max(item["residual"] for item in objects) < 0.01
  assert sum("_foot" in path for path in result.files) < 10 * len(objects)


def test_a_mass_ratio_that_mujoco_cannot_hold_is_named(tmp_path):
  with pytest.warns(atrest.AtrestWarning, match="times its own weight.*check the masses"):
    assert not atrest.fit(with_masses(tmp_path, 1e-4, 1e3), texture=False, retries=0).at_rest
