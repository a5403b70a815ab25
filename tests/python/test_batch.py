import csv
import os
import shutil
import signal
from pathlib import Path

import dask
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import atrest
from programs import BUILD, files_under, generate, run

QUICK = {"texture": False, "html": False, "retries": 0}
FLAGS = ("--no-texture", "--no-html", "--retries", 0)
GOOD = ["a", "b", "deep/c", "deep/d"]


@pytest.fixture
def scenes(tower, tmp_path):
  for name in GOOD:
    shutil.copytree(tower.parent, tmp_path / "in" / name)
  return tmp_path / "in"


@pytest.fixture
def client(tmp_path):
  with (
    dask.config.set({"distributed.scheduler.allowed-failures": 1}),
    LocalCluster(
      n_workers=2,
      threads_per_worker=1,
      host="127.0.0.1",
      scheduler_port=0,
      dashboard_address="127.0.0.1:0",
      local_directory=tmp_path / "dask",
    ) as cluster,
    Client(cluster) as connected,
  ):
    yield connected


def summary(folder):
  with Path(folder, "summary.csv").open(newline="") as file:
    return [row | {"seconds": None} for row in csv.DictReader(file)]


def statuses(outcomes):
  return {outcome.name: outcome.status for outcome in outcomes}


def test_it_writes_what_the_command_does(scenes, tmp_path):
  (scenes / "b/depth0.png").write_text("no image")
  generate(scenes / 'odd, "name"', "floating")
  outcomes = atrest.batch(scenes, "ours", **QUICK)
  run(BUILD / "bin/atrest", "batch", scenes, "-o", "theirs", *FLAGS, status=1)
  assert statuses(outcomes) == dict.fromkeys(GOOD, "at_rest") | {
    "b": "error",
    'odd, "name"': "not_at_rest",
  }
  assert files_under(tmp_path / "ours").keys() == files_under(tmp_path / "theirs").keys()
  for ours, theirs in zip(summary("ours"), summary("theirs"), strict=True):
    for key in ("worst_fit", "worst_drift"):
      assert float(ours.pop(key) or -1) == pytest.approx(float(theirs.pop(key) or -1), rel=1e-4)
    assert ours == theirs


def test_it_and_the_command_carry_on_each_others_run(scenes):
  run(BUILD / "bin/atrest", "batch", scenes, "-o", "out", *FLAGS)
  shutil.rmtree("out/a")
  heard = []
  outcomes = atrest.batch(scenes, "out", progress=heard.append, **QUICK)
  assert heard == outcomes
  assert [outcome.name for outcome in outcomes if not outcome.reused] == ["a"]
  run(BUILD / "bin/atrest", "batch", scenes, "-o", "out", *FLAGS)
  assert [row["reused"] for row in summary("out")] == ["true"] * 4


def test_what_would_fail_every_scene_fails_at_once(scenes, tmp_path):
  with pytest.raises(atrest.InputError, match="max_hulls"):
    atrest.batch(scenes, "out", max_hulls=0)
  with pytest.raises(atrest.InputError, match="no manifest"):
    atrest.batch(scenes / "a/meshes", "out")
  with pytest.raises(atrest.OutputError, match="cannot write"):
    atrest.batch(scenes, scenes / "a/scene.json/out")
  assert not (tmp_path / "out").exists()


def test_a_cluster_survives_its_workers(scenes, client, tmp_path):
  """A worker is killed once in the middle of scene "a", and every time in "b"."""
  marker = tmp_path / "killed"

  class Saboteur(WorkerPlugin):
    def setup(self, worker):
      from atrest import _fit

      read_options, relay = _fit.fit_struct, _fit.Relay
      current = []

      def note_scene(options, manifest):
        current[:] = [manifest.parent.name]
        return read_options(options, manifest)

      def kill_midway(step, _):
        if step == "settle" and (current == ["b"] or (current == ["a"] and not marker.exists())):
          if current == ["a"]:
            marker.touch()
          os.kill(os.getpid(), signal.SIGKILL)

      _fit.fit_struct, _fit.Relay = note_scene, lambda _: relay(kill_midway)

  client.register_plugin(Saboteur())
  outcomes = atrest.batch("in", "out", client=client, **QUICK)
  assert marker.exists()
  assert statuses(outcomes) == dict.fromkeys(GOOD, "at_rest") | {"b": "error"}
  assert "worker died" in outcomes[1].message
  assert [row["status"] for row in summary("out")] == [outcome.status for outcome in outcomes]

  again = atrest.batch("in", "out", **QUICK)
  assert [outcome.name for outcome in again if not outcome.reused] == ["b"]
  assert len({(tmp_path / "out" / name / "scene.xml").read_bytes() for name in GOOD}) == 1
