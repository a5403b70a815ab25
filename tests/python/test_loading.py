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
  run("cc", "-fsyntax-only", f"-I{SOURCE}/plugin/include", "layout.c")


def test_stock_mujoco_takes_the_library_without_the_package(tower):
  assert "nq 14" in python(STOCK, tower, BUILD / "lib/libatrest.so")


def test_a_second_copy_of_the_library_does_no_harm(tower, tmp_path):
  copy = shutil.copy(BUILD / "lib/libatrest.so", tmp_path)
  code = STOCK + "import atrest; atrest.fit(sys.argv[1], sensors=True).spec.compile()"
  assert "nq 14" in python(code, tower, copy)


def test_another_mujoco_is_a_clear_error():
  code = "import mujoco; mujoco.mj_versionString = lambda: '3.99.0'; import atrest"
  output = python(code, status=1)
  assert "ImportError: atrest was built for MuJoCo 3.12" in output
  assert "Python has MuJoCo 3.99.0" in output


def test_the_bare_source_says_how_to_build():
  assert "make build" in python("import atrest", status=1, PYTHONPATH=SOURCE / "python")
