"""Views without masks, from each entry point, and the labels that come out of them."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import atrest
from programs import BUILD, EXAMPLES, generate, run

pytestmark = pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")

ATREST = BUILD / "bin/atrest"
VIEW = runpy.run_path(str(EXAMPLES / "python/from_arrays.py"))["observe"]()
QUICK = {"texture": False, "html": False, "object_models": False}
QUICK_FLAGS = "--no-texture", "--no-html", "--no-objects"


def names(folder):
  return [item["name"] for item in json.loads(Path(folder, "report.json").read_text())["objects"]]


def test_the_labels_of_arrays_can_be_corrected_and_given_back():
  found = atrest.fit(replace(VIEW, mask=None), **QUICK)
  (labels,) = found.labels
  assert found.at_rest
  assert found.labelled_points is None
  assert np.mean((labels > 0) == (VIEW.mask > 0)) > 0.98
  assert labels.max() == len(found.report["objects"]) == 2

  joined = atrest.fit(replace(VIEW, mask=np.minimum(labels, 1)), **QUICK)
  assert len(joined.report["objects"]) == 1
  assert joined.labels == []


def test_a_view_needs_intrinsics():
  with pytest.raises(TypeError, match="intrinsics=K"):
    atrest.View(VIEW.depth, VIEW.intrinsics)


def test_the_command_fits_again_with_its_own_labels_in_the_same_folder():
  generate(Path("in"), "step")
  Path("K.txt").write_text("615 0 319.5\n0 615 239.5\n0 0 1\n")
  fit = ATREST, "fit", "--depth", "in/depth0.png", "--intrinsics", "K.txt", *QUICK_FLAGS
  run(*fit, "-o", "out")
  found, labels = names("out"), Path("out/labels0.png").read_bytes()
  run(*fit, "--mask", "out/labels0.png", "-o", "out")
  assert names("out") == found
  assert Path("out/labels0.png").read_bytes() == labels

  edited = Path("in/mask0.png").read_bytes()
  Path("out/labels0.png").write_bytes(edited)
  assert "has been edited" in run(*fit, "-o", "out", status=2)
  assert Path("out/labels0.png").read_bytes() == edited


def test_the_labels_of_a_cloud_read_back():
  k = np.asarray(VIEW.intrinsics)
  v, u = np.nonzero(VIEW.depth > 0)
  points = (np.linalg.inv(k) @ [u, v, np.ones(len(u))] * VIEW.depth[v, u]).T
  header = [f"ply\nformat ascii 1.0\nelement vertex {len(points)}"]
  header += [f"property float {axis}" for axis in "xyz"] + ["end_header"]
  np.savetxt("cloud.ply", points, "%.5f", header="\n".join(header), comments="")
  found = atrest.fit("cloud.ply", **QUICK)
  assert found.labels == []
  assert set(found.labelled_points[:, 3]) == {0, 1, 2}
  found.save("out")
  run(ATREST, "fit", "out/labels.ply", "-o", "out", *QUICK_FLAGS)
  assert len(names("out")) == 2


def test_labels_come_back_from_the_cache():
  manifest = generate(Path("in"), "step", "--no-masks", "--views", 2)
  first, steps = atrest.fit(manifest, cache="cache", **QUICK), []
  again = atrest.fit(manifest, cache="cache", progress=lambda step, _: steps.append(step), **QUICK)
  assert "perceive" not in steps
  assert len(first.labels) == 2
  assert np.array_equal(again.labels, first.labels)


def test_a_held_object_fails_the_command_and_is_the_only_one_named():
  manifest = generate(Path("in"), "poster", "--no-meshes")
  output = run(ATREST, "fit", manifest, "-o", "out", *QUICK_FLAGS, status=1)
  objects = json.loads(Path("out/report.json").read_text())["objects"]
  assert sorted(item["status"] for item in objects) == ["rests", "rests", "unsupported"]
  assert output.count("is not at rest") == output.count("held fixed") == 1
