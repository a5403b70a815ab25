"""The library's threads must not outlive a call, hang a forked child, or end the process."""

from pathlib import Path

from programs import BUILD, python, run

FORK = """
import atrest, multiprocessing, os, sys
def model(): return atrest.fit(sys.argv[1], threads=2).files["scene.xml"]
threads = len(os.listdir("/proc/self/task"))
first = model()
assert len(os.listdir("/proc/self/task")) == threads
with multiprocessing.get_context("fork").Pool(1) as pool:
  print(pool.apply_async(model).get(120) == first)
"""


def test_a_forked_child_fits_the_same_model(tower):
  assert python(FORK, tower).strip() == "True"


def test_a_process_that_can_start_no_thread_fits_the_same_model(tower):
  Path("refuse.c").write_text("#include <errno.h>\nint pthread_create(void) { return EAGAIN; }")
  run("cc", "-shared", "-fPIC", "refuse.c", "-o", "refuse.so")
  fit = BUILD / "bin/atrest", "fit", tower, "--threads", 4, "-o"
  run(*fit, "alone", LD_PRELOAD=Path("refuse.so").absolute())
  run(*fit, "threaded")
  assert Path("alone/scene.xml").read_text() == Path("threaded/scene.xml").read_text()
