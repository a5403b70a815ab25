import ctypes
import shutil

from atrest import _structs
from programs import BUILD, SOURCE, python, run

# Asks MuJoCo alone for a scene, once the library at argv[2] is loaded.
STOCK = """
import ctypes, sys, mujoco
ctypes.CDLL(sys.argv[2])
print("nq", mujoco.MjSpec.from_file(sys.argv[1]).compile().nq)
"""


def test_the_structs_match_the_header(tmp_path):
  lines = ["#include <atrest.h>"]
  for name, struct in vars(_structs).items():
    if not name.startswith("Atrest"):
      continue
    lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "");')
    for field, kind in struct._fields_:
      offset, size = getattr(struct, field).offset, ctypes.sizeof(kind)
      lines.append(f'_Static_assert(offsetof({name}, {field}) == {offset}, "");')
      lines.append(f'_Static_assert(sizeof((({name}*)0)->{field}) == {size}, "");')
  assert len(lines) > 100
  (tmp_path / "layout.c").write_text("\n".join(lines))
  run("cc", "-fsyntax-only", f"-I{SOURCE}/pipeline/include", "layout.c")


def test_stock_mujoco_takes_the_library_without_the_package(tower):
  assert "nq 14" in python(STOCK, tower, BUILD / "lib/libatrest.so")


def test_a_second_copy_of_the_library_does_no_harm(tower, tmp_path):
  copy = shutil.copy(BUILD / "lib/libatrest.so", tmp_path)
  code = STOCK + "import atrest; atrest.fit(sys.argv[1], sensors=True).spec.compile()"
  assert "nq 14" in python(code, tower, copy)


WITHOUT_MUJOCO = """
import sys
sys.modules["mujoco"] = None
import atrest
result = atrest.fit(sys.argv[1], sensors=True)
assert result.at_rest and atrest.validate(result, suites="settle", seconds=0.2).passed
assert [scene.status for scene in atrest.batch(sys.argv[2], "out")] == ["at_rest"]
result.spec
"""


def test_all_but_specs_work_without_mujoco(tower):
  output = python(WITHOUT_MUJOCO, tower, tower.parent, status=1)
  assert "ImportError: Result.spec needs the package mujoco" in output


def test_a_library_without_its_engine_says_so(tmp_path):
  shutil.copytree(BUILD / "python", "python")
  (tmp_path / "python/atrest/lib" / next(BUILD.glob("lib/libatrest-engine*")).name).write_text("?")
  output = python("import atrest", status=1, PYTHONPATH="python")
  assert "ImportError: atrest cannot start" in output
  assert "libatrest-engine" in output


REPLACED = """
import atrest, os, sys
def is_fitted():
  steps = []
  atrest.fit(sys.argv[1], cache="cache", texture=False, progress=lambda step, _: steps.append(step))
  return "import" in steps
first = is_fitted()
for library in atrest.LIBRARY_PATH.parent.glob("*.so*"):
  open("newer", "w").write("another build")
  os.replace("newer", library)
print(first, is_fitted())
"""


def test_the_cache_knows_the_library_that_runs_and_not_the_one_on_disk(tower):
  shutil.copytree(BUILD / "python", "python")
  shutil.copy(next(BUILD.glob("lib/libatrest-engine*")), "python/atrest/lib")
  assert python(REPLACED, tower, PYTHONPATH="python").strip() == "True False"


def test_the_bare_source_says_how_to_build():
  assert "make build" in python("import atrest", status=1, PYTHONPATH=SOURCE / "python")
