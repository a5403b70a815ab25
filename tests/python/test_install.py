"""The CPack archive, unpacked outside the checkout. tests/release.sh also deletes the checkout."""

import shlex
import shutil
import sys
import tarfile

import pytest

import atrest
from programs import BUILD, EXAMPLES, GRIPPER, python, run

# Scans a plugin folder as `simulate` does, and lists the copies of the library that are loaded.
SCAN = """
import ctypes, sys, mujoco
if sys.argv[3:]: ctypes.CDLL(sys.argv[3])
mujoco.mj_loadAllPluginLibraries(sys.argv[1])
assert mujoco.MjSpec.from_file(sys.argv[2]).compile().nq == 14
print(*{line.split(maxsplit=5)[-1] for line in open("/proc/self/maps") if "libatrest.so" in line})
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
  folder = tmp_path_factory.mktemp("archive")
  run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
  (archive,) = folder.glob("atrest-*.tar.gz")
  with tarfile.open(archive) as contents:
    contents.extractall(folder, filter="data")
  return (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "moved here")


def test_it_holds_no_other_library(prefix):
  libraries = [path.name for path in prefix.rglob("lib*.*") if path.name != "library.md"]
  assert libraries
  assert all(name.startswith("libatrest") for name in libraries)
  assert "libcamd" in run("readelf", "--dynamic", next(prefix.glob("lib/libatrest-engine*")))


def test_it_fits_the_demo_with_its_own_library(prefix):
  assert f"=> {prefix}/" in run("ldd", prefix / "bin/atrest")
  run(prefix / "bin/atrest-example", "demo", "-o", "in")
  run(prefix / "bin/atrest", "fit", "in/scene.json", "-o", "out")


def test_mujoco_finds_the_plugin_and_loads_one_copy(prefix, tower):
  plugins, built = prefix / "bin/mujoco_plugin", BUILD / "lib/libatrest.so"
  assert python(SCAN, plugins, tower).strip() == str((prefix / "lib/libatrest.so").resolve())
  assert python(SCAN, plugins, tower, built).strip() == str(built.resolve())


def test_an_outside_cmake_project_links(prefix, tower):
  shutil.copytree(EXAMPLES / "c", "project")
  run("cmake", "-S", "project", "-B", "b", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix};{sys.prefix}")
  run("cmake", "--build", "b")
  assert run("b/example_fit", tower, "out").count("rests") == 2
  assert "no free object" in run("b/example_push", tower, GRIPPER, "teapot", status=2)


def test_pkg_config_gives_the_flags(prefix):
  search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
  assert run("pkg-config", "--modversion", "atrest", **search).strip() == atrest.__version__
  flags = shlex.split(run("pkg-config", "--cflags", "--libs", "atrest", **search))
  run("cc", EXAMPLES / "c/fit.c", *flags, f"-Wl,-rpath,{prefix}/lib", "-o", "fit")
  assert "nowhere.json" in run("./fit", "nowhere.json", "out", status=2)
