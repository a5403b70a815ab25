"""These tests need the MuJoCo versions that `make test-versions` puts into build/mujoco."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from programs import generate


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
  monkeypatch.chdir(tmp_path)
  monkeypatch.setenv("ATREST_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def tower(tmp_path_factory):
  return generate(tmp_path_factory.mktemp("tower"), "tower", "--objects", 2)
