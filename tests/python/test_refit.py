"""A refit through Python and the command. tests/pipeline/test_refit.c has the changing scenes."""

import json

import pytest

import atrest
from programs import BUILD, run

ATREST = BUILD / "bin/atrest"
pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")


def test_a_result_serves_as_the_earlier_one(tower):
  first = atrest.fit(tower, html=False)
  assert first.changes is None
  again = atrest.fit(tower, html=False, previous=first)
  assert again.at_rest
  assert again.changes == atrest.Changes(moved=(), came=(), went=(), hidden=())
  assert [each["change"]["shape"] for each in again.report["objects"]] == ["kept", "kept"]


def test_the_command_refits_in_place_and_lists_the_changes(tower, tmp_path):
  out, cache = tmp_path / "out", tmp_path / "cache"
  run(ATREST, "fit", tower, "-o", out)
  manifest = json.loads(tower.read_text())
  earlier, manifest["objects"][1]["name"] = manifest["objects"][1]["name"], "<new>"
  renamed = tower.with_name("renamed.json")
  renamed.write_text(json.dumps(manifest))
  command = ATREST, "fit", renamed, "-o", out, "--previous", out, "--cache", cache
  assert f"Came: <new>\nWent: {earlier}\n" in run(*command)
  page = (out / "report.html").read_text()
  assert "Changes since the earlier result" in page
  assert "<new>" not in page
  # The earlier result is now another, so the cache must not answer.
  assert "Went" not in run(*command)

  (out / "seen.ply").write_bytes((out / "seen.ply").read_bytes()[:-5])
  before = (out / "scene.xml").read_bytes()
  assert "seen.ply: it is damaged" in run(*command, status=2)
  assert (out / "scene.xml").read_bytes() == before
