"""Lenses and importers, from the input to a scene of the right size in the right place."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import atrest
from programs import BUILD, EXAMPLES, generate, run

ATREST = BUILD / "bin/atrest"
EXAMPLE = runpy.run_path(str(EXAMPLES / "python/from_arrays.py"))
VIEW = EXAMPLE["observe"]()
QUICK = {"texture": False, "html": False, "object_models": False}
QUICK_FLAGS = "--no-texture", "--no-html", "--no-objects"

# A strong lens, whose axis is far from the objects.
LENS = np.array([[-0.3, 0.1, 0.002, -0.001, 0]])


def through_lens(view):
  """The view as a camera with LENS, turned by 15°, sees it from the same place."""
  k = np.asarray(view.intrinsics, float)
  rows, columns = np.indices(view.depth.shape)
  xd, yd = x, y = (columns - k[0, 2]) / k[0, 0], (rows - k[1, 2]) / k[1, 1]
  k1, k2, p1, p2, _ = LENS[0]
  for _ in range(30):
    r2 = x * x + y * y
    radial = 1 + k1 * r2 + k2 * r2 * r2
    x, y = (
      (xd - 2 * p1 * x * y - p2 * (r2 + 2 * x * x)) / radial,
      (yd - 2 * p2 * x * y - p1 * (r2 + 2 * y * y)) / radial,
    )
  turn = np.eye(4)
  angle = np.radians(15)
  turn[::2, ::2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
  seen = np.stack([x, y, np.ones_like(x)], axis=-1) @ (k @ turn[:3, :3]).T
  u, v = np.moveaxis(np.rint(seen[..., :2] / seen[..., 2:]).astype(int), -1, 0)
  inside = (u >= 0) & (u < u.shape[1]) & (v >= 0) & (v < v.shape[0])
  at = v * inside, u * inside
  return atrest.View(
    view.depth[at] / seen[..., 2] * inside,
    view.mask[at] * inside,
    k,
    camera_to_world=view.camera_to_world @ turn,
    distortion=LENS,
  )


def masses(result):
  return np.array([item["mass"] for item in result.report["objects"]])


def test_a_lens_is_corrected_in_arrays():
  truth, view = masses(atrest.fit(VIEW, **QUICK)), through_lens(VIEW)
  assert masses(atrest.fit(view, **QUICK)) == pytest.approx(truth, rel=0.04)
  with pytest.raises(atrest.InputError, match='the lens model "omni"'):
    atrest.fit(replace(view, distortion_model="omni"))


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
def test_labels_lie_over_the_raw_images_and_can_be_given_back():
  view = through_lens(VIEW)
  np.save("depth.npy", view.depth)
  np.savez("calibration.npz", mtx=np.asfortranarray(view.intrinsics), dist=LENS, note="made up")
  fit = ATREST, "fit", "--depth", "depth.npy", "--intrinsics", "calibration.npz", *QUICK_FLAGS
  found = atrest.fit(replace(view, mask=None), **QUICK)
  (labels,) = found.labels
  assert np.sum((labels > 0) & (view.mask > 0)) > 0.9 * np.sum((labels > 0) | (view.mask > 0))
  found.save("out")
  run(*fit, "--mask", "out/labels0.png", "-o", "again")
  again = json.loads(Path("again/report.json").read_text())["objects"]
  assert [item["mass"] for item in again] == pytest.approx(masses(found), rel=0.04)


def test_the_flags_choose_a_camera_and_its_kind_of_image():
  np.save("depth.npy", VIEW.depth)
  np.save("mask.npy", VIEW.mask)
  k = np.asarray(VIEW.intrinsics)
  streams = {"ir": {"K": [300, 300, 160, 120]}, "rgb": {"K": k.tolist(), "k1": -0.3}}
  Path("cameras.json").write_text(json.dumps(streams), encoding="utf-16")
  fit = ATREST, "fit", "--depth", "depth.npy", "--mask", "mask.npy", "--intrinsics", "cameras.json"
  fit = *fit, *QUICK_FLAGS, "-o", "out"
  assert '"ir", "rgb"; set --camera' in run(*fit, status=2)
  assert "set --images rectified" in run(*fit, "--camera", "rgb")
  assert "warning" not in run(*fit, "--camera", "rgb", "--images", "rectified")


def test_a_fit_with_flags_advises_flags():
  np.savetxt("K.txt", VIEW.intrinsics)
  np.save("mask.npy", VIEW.mask)
  fit = ATREST, "fit", "--depth", "depth.npy", "--mask", "mask.npy", "--intrinsics", "K.txt"
  fit = *fit, *QUICK_FLAGS, "-o", "out"
  np.save("depth.npy", VIEW.depth * (VIEW.mask > 0))
  assert "set --support-plane a,b,c,d" in run(*fit, status=2)
  fit = *fit, "--camera-to-world", ",".join(map(str, np.ravel(VIEW.camera_to_world)))
  run(*fit, "--support-plane", "0,0,1,0", "--gravity", "0,0,-9.81")
  assert json.loads(Path("out/report.json").read_text())["world_to_model"] == np.eye(4).tolist()


def test_a_floating_object_can_be_made_scenery_with_flags():
  generate(Path("in"), "floating")
  Path("K.txt").write_text("615 615 319.5 239.5")
  fit = ATREST, "fit", "--depth", "in/depth0.png", "--mask", "in/mask0.png", "--intrinsics", "K.txt"
  fit = *fit, *QUICK_FLAGS, "-o", "out"
  assert "give its label in --mask to --background" in run(*fit, status=1)
  run(*fit, "--background", "2")


def write_ply(path, vertices, faces):
  header = (
    f"ply\nformat ascii 1.0\nelement vertex {len(vertices)}\n"
    "property float x\nproperty float y\nproperty float z\n"
    f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
  )
  lines = [" ".join(map(str, row)) for row in [*vertices, *([len(f), *f] for f in faces)]]
  path.write_text(header + "\n".join(lines) + "\n")


def save_image(path, array):
  """The format is told from the content."""
  path.parent.mkdir(parents=True, exist_ok=True)
  with path.open("wb") as file:
    np.save(file, array)


@pytest.mark.parametrize("way", [(1, 0, 0), (0, 0, -1), (-0.6, 0.48, 0.64)])
def test_bop_models_are_exact_and_their_poses_may_be_15_mm_off(way):
  scene, to_camera = Path("set/val/000000"), np.linalg.inv(VIEW.camera_to_world)
  save_image(scene / "depth_xyz/000000.png", np.rint(1e4 * VIEW.depth).astype(np.uint16))
  Path("set/models").mkdir()
  instances = []
  for i, (middle, half) in enumerate(EXAMPLE["BOXES"].values()):
    corners = 1000 * half * EXAMPLE["CORNERS"]
    write_ply(Path(f"set/models/obj_{i:06}.ply"), corners, EXAMPLE["TRIANGLES"])
    save_image(scene / f"mask_visib_xyz/000000_{i:06}.png", VIEW.mask == i + 1)
    place = to_camera @ [*(middle + (-1) ** i * 0.015 * np.array(way)), 1]
    rotation = to_camera[:3, :3].ravel().tolist()
    instances.append({"obj_id": i, "cam_R_m2c": rotation, "cam_t_m2c": list(1000 * place[:3])})
  (scene / "scene_gt_xyz.json").write_text(json.dumps({"0": instances}))
  camera = {"cam_K": np.ravel(VIEW.intrinsics).tolist(), "depth_scale": 0.1}
  (scene / "scene_camera_xyz.json").write_text(json.dumps({"0": camera}))

  run(ATREST, "import", "bop", scene, "-o", "scene.json")
  result = atrest.fit("scene.json", **QUICK)
  assert result.at_rest
  to_world = VIEW.camera_to_world @ np.linalg.inv(result.report["world_to_model"])
  for item, (middle, half) in zip(result.report["objects"], EXAMPLE["BOXES"].values(), strict=True):
    assert (to_world @ item["pose"])[:3, 3] == pytest.approx(middle, abs=0.001)
    assert item["mass"] == pytest.approx(500 * 8 * half.prod(), rel=0.01)
