"""The library in a C program with MuJoCo 3.9."""

import json
import shutil
from pathlib import Path

import pytest

from programs import BUILD, SOURCE, run

PREFIX = BUILD / "mujoco/3.9"
LIBRARY = BUILD / "lib/libatrest.so"


@pytest.fixture
def manifest(tower):
  copy = shutil.copytree(tower.parent, Path("it's in")) / tower.name
  copy.write_text(json.dumps(json.loads(copy.read_text()) | {"options": {"sensors": True}}))
  return copy


def build_host(*flags):
  search = f"-I{PREFIX}/include", f"-I{SOURCE}/pipeline/include", f"-Wl,-rpath,{PREFIX}/lib"
  source, mujoco = Path(__file__).with_name("host.c"), PREFIX / "lib/libmujoco.so"
  run("cc", source, *search, mujoco, *flags, "-ldl", "-o", "host")


def warnings_of(output):
  assert output.strip().endswith("the host goes on")
  return [line for line in output.splitlines() if line.startswith("WARNING: atrest")]


@pytest.mark.parametrize(
  "links", [(), ("-Wl,--no-as-needed", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}")]
)
def test_the_decoder_the_sensor_and_fitting_work(manifest, links):
  build_host(*links)
  output = run("./host", LIBRARY, manifest)
  assert warnings_of(output) == []
  assert "nq 14, at rest 1" in output
  assert "fit: at rest 1" in output
  assert output.count("its own MuJoCo 3.12.0 and this program has MuJoCo 3.9.0") == 3


@pytest.mark.parametrize(("cache", "works_again"), [("it's a cache", True), ("off", False)])
def test_the_layer_is_compiled_once_if_there_is_a_cache(manifest, cache, works_again):
  build_host()
  Path("tmp").mkdir()
  assert "nq 14" in run("./host", LIBRARY, manifest, ATREST_CACHE=cache, TMPDIR="tmp")
  assert not list(Path("tmp").iterdir())
  assert (
    "nq 14" in run("./host", LIBRARY, manifest, ATREST_CACHE=cache, CC="false")
  ) == works_again


@pytest.mark.parametrize(
  ("environment", "way_out"),
  [
    ({"CC": "absent"}, "name it in CC"),
    ({"ATREST_MUJOCO_INCLUDE": "absent"}, "headers were not found"),
    ({"ATREST_MUJOCO_INCLUDE": BUILD / "mujoco/3.6/include"}, "not those of its library"),
  ],
)
def test_without_a_layer_one_message_gives_the_way_out(manifest, environment, way_out):
  build_host()
  output = run("./host", LIBRARY, manifest, **environment)
  (warning,) = warnings_of(output)
  assert all(part in warning for part in ("MuJoCo 3.12.0", "MuJoCo 3.9.0", way_out))
  assert "fit: at rest 1" in output


def test_an_installed_library_has_all_that_the_layer_needs(manifest):
  run("cmake", "--install", BUILD, "--prefix", Path("a prefix").absolute())
  build_host()
  assert "nq 14, at rest 1" in run("./host", "a prefix/lib/libatrest.so", manifest)


def test_a_host_with_its_own_allocator_is_told_and_goes_on(manifest):
  Path("allocator.c").write_text(
    """#include <stddef.h>
    void* __libc_malloc(size_t);
    void* malloc(size_t size) { return __libc_malloc(size); }"""
  )
  build_host("allocator.c")
  output = run("./host", LIBRARY, manifest)
  (warning,) = warnings_of(output)
  assert all(part in warning for part in ("MuJoCo 3.12.0", "MuJoCo 3.9.0", "atrest fit"))
  assert "fit: atrest cannot start" in output


def test_the_layer_compiles_for_the_decoders_of_3_16():
  headers = shutil.copytree(BUILD / "env/include/mujoco", Path("include/mujoco"))
  for name, old, new in (
    ("mujoco.h", "mjVERSION_HEADER 3012000", "mjVERSION_HEADER 3016000"),
    ("mjplugin.h", "const mjVFS* vfs);", "const mjVFS* vfs, char* error, int error_sz);"),
  ):
    text = (headers / name).read_text()
    assert text.count(old) == 1
    (headers / name).write_text(text.replace(old, new))
  layer = BUILD / "lib/atrest-layer"
  run("cc", "-fsyntax-only", "-Wall", "-Werror", "-Iinclude", f"-I{layer}", *layer.glob("*/*.c"))
