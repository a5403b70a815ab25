"""These tests need PyBullet and OpenUSD, which `make test-engines` puts into build/engines."""

import functools
import json
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from programs import BUILD, generate, run

ATREST = BUILD / "bin/atrest"
AWKWARD_NAMES = [
  'a "mug"',
  "a 'mug'",
  "a_mug",
  "A_MUG",
  "../up\\down",
  "<&> @x@ %s -->",
  "größe 茶",
  "003",
  "World",
  "scenery",
  "Support",
  "x" * 200,
]


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
  with pytest.MonkeyPatch.context() as patch:
    patch.setenv("ATREST_CACHE", str(tmp_path_factory.mktemp("cache")))
    yield


def exporter(manifest):
  """Fits a scene, and returns a function that gives the folder of an export of it."""
  result = manifest.parent / "result"
  run(ATREST, "fit", manifest, "-o", result)

  @functools.cache
  def export(kind, shapes="hulls", contacts="firm"):
    folder = manifest.parent / f"{kind} {shapes} {contacts}"
    options = ["--format", kind, "--shapes", shapes, "--contacts", contacts]
    run(ATREST, "export", result, "-o", folder, *options)
    return folder

  return export


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
  """The scene of `make demo`."""
  return exporter(generate(tmp_path_factory.mktemp("demo"), "demo", "--seed", 1))


@pytest.fixture(scope="session")
def tower(tmp_path_factory):
  return exporter(generate(tmp_path_factory.mktemp("tower"), "tower", "--objects", 6))


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
  """A pile whose objects have AWKWARD_NAMES and frictions of their own. The last is static."""
  manifest = generate(tmp_path_factory.mktemp("awkward"), "pile", "--objects", len(AWKWARD_NAMES))
  scene = json.loads(manifest.read_text())
  for index, (entry, name) in enumerate(zip(scene["objects"], AWKWARD_NAMES, strict=True)):
    entry |= {"name": name, "friction": 0.8 + index / 100}
  scene["objects"][-1]["static"] = True
  manifest.write_text(json.dumps(scene))
  return exporter(manifest)
