"""The tests run on the build in ATREST_BUILD, or else on that of `make build`."""

import os
import sys

import pytest

from programs import BUILD, generate

sys.path.insert(0, str(BUILD / "python"))


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
  with pytest.MonkeyPatch.context() as patch:
    patch.setenv("PYTHONPATH", str(BUILD / "python"), prepend=os.pathsep)
    patch.setenv("ATREST_CACHE", str(tmp_path_factory.mktemp("cache")))
    yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
  monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tower(tmp_path_factory):
  """The manifest of two stacked boxes."""
  return generate(tmp_path_factory.mktemp("tower"), "tower", "--objects", 2)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
  return generate(tmp_path_factory.mktemp("demo"), "demo")
