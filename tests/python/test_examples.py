import re
import sys

from programs import BUILD, EXAMPLES, GRIPPER, run


def test_the_gripper_takes_the_can_and_the_others_stay_put(demo):
  lines = run(sys.executable, EXAMPLES / "python/pick.py", demo).splitlines()
  moved = {words[0]: float(words[2]) for words in map(str.split, lines) if "moved" in words}
  assert moved.pop("obs/can2") > 110
  assert len(moved) == 6
  assert max(moved.values()) < 1


def test_the_gripper_clears_the_bin_and_each_refit_sees_just_what_it_took(demo):
  lines = run(sys.executable, EXAMPLES / "python/clear_bin.py", demo.parent)
  picked = re.findall(r"pick \d: (\w+)", lines)
  refits = [f"{6 - i} at rest; went: {name}" for i, name in enumerate(picked[:6])]
  assert re.findall(r"fit \d: (.*)", lines) == ["7 at rest", *refits]
  assert "The bin is clear." in lines


def test_stopping_early_names_what_is_left_in_the_bin(demo, tmp_path):
  script = EXAMPLES / "python/clear_bin.py"
  lines = run(sys.executable, script, demo.parent, "--picks", 1, "--output", ".", status=1)
  assert "Left behind: crate0, book1, plank3, bowl4, block5, bottle6" in lines
  assert (tmp_path / "1/scene.xml").exists()


def test_arrays_become_a_saved_scene(tmp_path):
  output = run(sys.executable, EXAMPLES / "python/from_arrays.py", "out")
  assert "block rests on crate" in output
  assert (tmp_path / "out/scene.xml").exists()


def test_the_sensor_follows_a_push_in_c(demo):
  output = run(BUILD / "bin/example_push", demo, GRIPPER, "crate0")
  assert [line.split("J  ")[1] for line in output.splitlines()] == ["at rest", "moving", "at rest"]
