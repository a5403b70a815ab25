import json

import mujoco
import numpy as np
import pytest

import atrest
from programs import BUILD, GRIPPER, generate, run

COMMAND = BUILD / "bin/atrest"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
  """Planks that friction holds, with neither meshes nor frictions given."""
  path = generate(tmp_path_factory.mktemp("lean"), "lean", "--no-meshes")
  manifest = json.loads(path.read_text())
  for entry in [manifest["support"], *manifest["objects"]]:
    del entry["friction"]
  path.write_text(json.dumps(manifest))
  return path


@pytest.fixture(scope="module")
def result(bare):
  return atrest.fit(bare, variants=3, html=False)


def drift(model, qpos, seconds=3):
  data = mujoco.MjData(model)
  data.qpos = qpos
  mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
  return np.abs(data.qpos - qpos).max()


def test_variants_have_the_same_bodies_and_rest_with_other_masses_and_frictions(result):
  main = result.spec.compile()
  assert [variant.index for variant in result.variants] == [0, 1, 2]
  for variant in result.variants:
    model = variant.spec.compile()
    for kind, count in (("body", "nbody"), ("joint", "njnt")):
      ours, theirs = (
        [getattr(each, kind)(i).name for i in range(getattr(each, count))] for each in (model, main)
      )
      assert ours == theirs
    assert model.qpos0 == pytest.approx(main.qpos0, abs=1e-3)
    assert np.array_equal(model.tex_data, main.tex_data)
    assert model.body_mass[1:] == pytest.approx(
      [each["mass"] for each in variant.report["objects"]]
    )
    assert not np.allclose(model.body_mass, main.body_mass, rtol=0.1)
    frictions = model.geom_friction[model.geom_contype > 0, 0]
    assert frictions.min() < 0.7
    assert frictions.max() <= 0.8
    assert drift(model, model.qpos0) < 1e-4
  assert atrest.validate(result.variants[0], suites="settle", seconds=1).passed


def test_a_refit_of_the_same_view_varies_as_much(bare, result):
  again = atrest.fit(bare, previous=result, variants=1, html=False)
  first, second = (each.variants[0].report["objects"] for each in (result, again))
  for was, now in zip(first, second, strict=True):
    assert now["mass"] == pytest.approx(was["mass"], rel=0.02)
    assert now["hidden_shift"] > was["hidden_shift"] / 2


def test_variants_are_tested_in_a_host_and_come_back_from_the_cache(tower, tmp_path):
  options = {"variants": 2, "host": GRIPPER, "host_keyframe": "home", "cache": tmp_path}
  first, steps = atrest.fit(tower, **options), []
  again = atrest.fit(tower, **options, progress=lambda step, _: steps.append(step))
  assert "variants" not in steps
  assert len(again.variants) == 2
  assert again.files == first.files


def test_with_nothing_to_vary_the_command_and_a_batch_fail(tmp_path):
  path = generate(tmp_path / "scenes/given", "tower", "--objects", 2)
  manifest = json.loads(path.read_text())
  for entry in manifest["objects"]:
    entry |= {"mesh": f"truth.{entry['name']}.ply", "pose": np.eye(4).tolist()}
    entry |= {"shape": "fixed", "mass": 0.2}
  path.write_text(json.dumps(manifest))
  output = run(COMMAND, "fit", path, "-o", "out", "--variants", 2, status=1)
  assert "At rest" in output
  assert "nothing is left to vary" in output
  assert not (tmp_path / "out/variants").exists()
  [outcome] = atrest.batch("scenes", "all", variants=2)
  assert (outcome.status, outcome.message) == ("not_at_rest", "2 of its variants could not be made")


def test_sampled_states_differ_and_rest_near_the_observed_one(result):
  sampler = atrest.Sampler(result.variants[1], seed=3, shift=0.004)
  model, states = sampler.model, [sampler.sample() for _ in range(3)]
  data = mujoco.MjData(model)
  for state in states:
    assert np.array_equal(sampler.reset(data, state.index).qpos, state.qpos)
    assert np.array_equal(data.qpos, state.qpos)
    assert data.contact.dist.min() > -3e-4
    assert 5e-4 < max(state.shifts.values()) < 0.007
    assert drift(model, state.qpos) < 1e-3
  assert not np.allclose(states[0].qpos, states[1].qpos, atol=1e-4)
  assert not np.allclose(states[0].qpos, atrest.Sampler(model, shift=0.004).sample(0).qpos)


def test_a_stored_scene_gives_the_states_of_its_result(result, tmp_path):
  result.save(tmp_path)
  stored = next(iter(atrest.Sampler(tmp_path / "scene.xml")))
  assert np.array_equal(stored.qpos, atrest.Sampler(result).sample().qpos)


def test_a_host_stays_in_its_keyframe(tower):
  result = atrest.fit(tower, variants=1, html=False)
  robot = mujoco.MjSpec.from_file(str(GRIPPER))
  atrest.attach(robot, result.variants[0], prefix="obs/")
  model = robot.compile()
  data = mujoco.MjData(model)
  state = atrest.Sampler(model, prefix="obs/", keyframe="home").reset(data)
  home = model.key("home")
  assert np.array_equal(data.qpos[:5], home.qpos[:5])
  assert np.array_equal(data.ctrl, home.ctrl)
  assert 1e-4 < np.abs(data.qpos[5:] - home.qpos[5:]).max() < 0.05
  assert all(name.startswith("obs/") for name in state.shifts)


def cube_on_a_floor(height, walls=""):
  return mujoco.MjModel.from_xml_string(
    f"""<mujoco><default><geom type="box"/></default><worldbody>
      <geom size="1 1 .1" pos="0 0 -.1"/>{walls}
      <body name="cube" pos="0 0 {height}"><freejoint/><geom size=".02 .02 .02"/></body>
    </worldbody></mujoco>"""
  )


def test_no_state_is_inside_or_beyond_a_wall():
  model = cube_on_a_floor(0.02, '<geom size=".001 1 .1" pos=".022 0 .1"/>')
  sampler = atrest.Sampler(model, shift=0.06)
  places = [sampler.sample().qpos[0] for _ in range(8)]
  assert max(places) < 0.0014
  assert min(places) < -0.01


def test_a_scene_that_falls_has_no_state():
  with pytest.raises(atrest.AtrestError, match=r'observed state does not rest.*"cube" leaves'):
    atrest.Sampler(cube_on_a_floor(0.2))


def test_a_model_that_creeps_gets_a_shorter_horizon_and_a_warning():
  model = cube_on_a_floor(0.02)
  model.opt.gravity[0] = 0.2
  with pytest.warns(atrest.AtrestWarning, match="does not stay within 1 mm for 60 s"):
    sampler = atrest.Sampler(model)
  assert sampler.horizon < 60
  assert drift(model, sampler.sample().qpos, sampler.horizon) < 1e-3
  with pytest.raises(atrest.AtrestError, match="for 60 s"):
    atrest.Sampler(model, horizon=60)


@pytest.mark.parametrize(
  ("options", "message"),
  [
    ({"prefix": "obs/"}, "no free body whose name starts with 'obs/'"),
    ({"keyframe": "home"}, "no keyframe 'home'"),
    ({"shift": float("nan")}, "shift is nan"),
    ({"shift": 0, "turn": 0}, "both 0"),
    ({"seed": -1}, "seed is -1"),
  ],
)
def test_the_sampler_names_a_mistake(options, message):
  with pytest.raises(atrest.InputError, match=message):
    atrest.Sampler(cube_on_a_floor(0.02), **options)


def test_the_sampler_names_a_missing_file():
  with pytest.raises(atrest.InputError, match=r"absent\.xml"):
    atrest.Sampler("absent.xml")
