"""Threads must not change a result, outlive a call, hang a forked child, or end the process."""

import threading
from pathlib import Path

import pytest

import atrest
from programs import BUILD, generate, python, run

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


@pytest.mark.parametrize("method", ["seat", "sparcs"])
def test_heaps_rest_and_give_the_same_files_on_any_number_of_threads(method):
  scene = generate(Path("heaps"), "heaps", "--objects", 10)
  results = [atrest.fit(scene, method=method, threads=n, html=False) for n in (1, 2, 5)]
  assert results[0].at_rest
  assert len(results[0].report["objects"]) == 10
  files = [dict(result.files) | {"report.json": None} for result in results]
  assert files[0] == files[1] == files[2]


def test_progress_is_heard_on_the_callers_thread_while_islands_run_on_others():
  scene = generate(Path("heaps"), "heaps", "--objects", 10)
  heard = set()
  atrest.fit(scene, threads=4, progress=lambda step, _: heard.add((step, threading.get_ident())))
  assert {thread for _, thread in heard} == {threading.get_ident()}
  assert "settle" in {step for step, _ in heard}
