import json
import shutil
from pathlib import Path

import pytest

import atrest

QUICK = {"texture": False, "html": False}


@pytest.fixture
def manifest(tower):
  """The tower without its meshes, which are in the library `known` as rough ones."""
  shutil.copytree(Path(tower).parent, "in")
  scene = json.loads(Path(tower).read_text())
  index = [
    {"mesh": f"../in/{each['mesh']}", "name": f"known_{each['name']}", "mass": 0.5}
    for each in scene["objects"]
  ]
  Path("known").mkdir()
  Path("known/library.json").write_text(json.dumps({"shape": "rough", "objects": index}))
  scene["objects"] = [{key: each[key] for key in ("name", "mask_id")} for each in scene["objects"]]
  Path("in/scene.json").write_text(json.dumps(scene | {"library": "../known"}))
  return "in/scene.json"


def test_the_manifest_names_a_library_and_a_cached_result_follows_it(manifest):
  result = atrest.fit(manifest, cache="cache", **QUICK)
  assert len(result.matches) == 2
  for name, match in result.matches.items():
    assert (match["status"], match["name"]) == ("matched", f"known_{name}")
  index = Path("known/library.json")
  index.write_text(index.read_text().replace("0.5", "0.75"))
  again = atrest.fit(manifest, cache="cache", **QUICK)
  assert [each["mass"] for each in again.report["objects"]] == pytest.approx([0.75, 0.75])


def test_the_option_replaces_the_library_of_the_manifest(manifest):
  Path("known").rename("moved")
  with pytest.raises(atrest.InputError, match=r"library: in/\.\./known"):
    atrest.fit(manifest, **QUICK)
  assert all(
    m["name"] for m in atrest.fit(manifest, library=Path("moved"), **QUICK).matches.values()
  )


@pytest.mark.filterwarnings("ignore:left out of the library")
def test_a_library_of_broken_meshes_alone_is_refused(manifest):
  Path("broken").mkdir()
  Path("broken/cut.stl").write_text("solid cut")
  with pytest.raises(atrest.InputError, match=r"no mesh in broken can be used; broken/cut\.stl"):
    atrest.fit(manifest, library="broken", **QUICK)


def test_a_cached_refit_follows_the_earlier_result(tower):
  atrest.fit(tower, **QUICK).save("earlier")
  atrest.fit(tower, previous="earlier", cache="cache", **QUICK)
  Path("earlier/report.json").write_text("{")
  with pytest.raises(atrest.InputError, match=r"report\.json"):
    atrest.fit(tower, previous="earlier", cache="cache", **QUICK)
