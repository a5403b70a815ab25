import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import atrest
from programs import BUILD, EXAMPLES, run

EXAMPLE = runpy.run_path(str(EXAMPLES / "python/from_arrays.py"))
VIEW, OBJECTS = EXAMPLE["observe"](), EXAMPLE["guess_objects"]()


def fit(view=VIEW, objects=OBJECTS, **fields):
  return atrest.fit(atrest.Scene([view], objects, **fields), html=False)


def test_the_boxes_are_found():
  result = fit()
  assert result.at_rest
  assert [item["rests_on"] for item in result.report["objects"]] == [["world"], ["crate"]]
  for item, (middle, _) in zip(result.report["objects"], EXAMPLE["BOXES"].values(), strict=True):
    center = np.reshape(item["pose"], (4, 4)) @ [*item["center_of_mass"], 1]
    assert center[:3] == pytest.approx(middle, abs=0.005)


def test_the_form_of_the_arrays_does_not_matter():
  millimetres = np.round(1000 * VIEW.depth).astype(np.uint16)
  millimetres[0, :9] = 65535
  metres = np.where(millimetres == 65535, np.nan, millimetres * 0.001)
  other = replace(
    VIEW,
    depth=np.asfortranarray(metres),
    mask=VIEW.mask.astype(">i2"),
    intrinsics=(400, 400, 159.5, 119.5),
  )
  assert fit(other).files["scene.xml"] == fit(replace(VIEW, depth=millimetres)).files["scene.xml"]


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
def test_the_form_of_the_mask_does_not_matter():
  stack = np.stack([VIEW.mask == 1, VIEW.mask == 2])
  colors = np.array([[0, 0, 0], [255, 0, 0], [0, 255, 0]], np.uint8)[VIEW.mask]
  four = 255 * np.dstack([*stack, *np.zeros_like(stack)])
  expected = fit().files["scene.xml"]
  for mask in stack[:, None], four, colors.repeat(2, 0).repeat(2, 1):
    assert fit(replace(VIEW, depth=VIEW.depth[..., None], mask=mask)).files["scene.xml"] == expected


def test_colour_may_have_another_resolution():
  color = np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8)
  large = color.repeat(2, 0).repeat(2, 1)
  first, second = (fit(replace(VIEW, color=picture)).files for picture in (color, large))
  textures = [name for name in first if name.endswith(".png")]
  assert textures
  assert all(first[name] == second[name] for name in textures)


def test_the_command_reads_an_archive_and_drops_a_near_copy_of_a_mask():
  crate, block = VIEW.mask == 1, VIEW.mask == 2
  masks = [crate, block, block | np.roll(block, -1, 0)]
  np.savez_compressed("view.npz", depth=VIEW.depth.astype(np.float16), masks=masks)
  np.savetxt("K.txt", VIEW.intrinsics)
  flags = "--depth", "view.npz", "--mask", "view.npz:masks", "--intrinsics", "K.txt", "--no-html"
  assert "repeat others, and are left out" in run(BUILD / "bin/atrest", "fit", *flags, "-o", "out")
  assert len(json.loads(Path("out/report.json").read_text())["objects"]) == 2


def test_given_properties_are_kept():
  objects = [replace(OBJECTS[0], static=True), replace(OBJECTS[1], mass=0.3, friction=0.4)]
  model = fit(objects=objects, support_friction=0, gravity=(0, 0, -3)).spec.compile()
  assert model.nq == 7
  assert model.body("block").mass == pytest.approx([0.3])
  assert model.geom("block_hull0").friction[0] == pytest.approx(0.4)
  assert model.geom("support").friction[0] < 1e-4
  assert model.opt.gravity == pytest.approx([0, 0, -3])


def test_a_view_alone_is_enough():
  result = atrest.fit(VIEW, html=False)
  assert result.at_rest
  assert len(result.report["objects"]) == 2


@pytest.mark.parametrize(
  ("fields", "message"),
  [
    ({"depth": np.stack([VIEW.depth] * 2)}, r"views\[0\].depth has the shape"),
    ({"depth": VIEW.depth.astype(str)}, "give numbers"),
    ({"depth_unit": 0}, "depth_unit"),
    ({"mask": VIEW.mask.T}, "turned or transposed"),
    ({"mask": VIEW.mask - 1}, "integers from 0 to 65535"),
    ({"mask": VIEW.mask / 2}, "integers"),
    ({"color": np.zeros((240, 320, 4), np.uint8)}, "by 3"),
    ({"intrinsics": VIEW.intrinsics.T}, "transposed"),
    ({"camera_to_world": VIEW.camera_to_world.T}, "transposed"),
  ],
)
def test_a_bad_view_is_named(fields, message):
  with pytest.raises(atrest.InputError, match=message):
    fit(replace(VIEW, **fields))


@pytest.mark.parametrize(
  ("fields", "message"),
  [
    ({"mass": 0}, r"objects\[0\].mass"),
    ({"pose": np.eye(3)}, "4 by 4"),
    ({"mesh": (np.eye(3), [[0, 1, 9]])}, "crate"),
    ({"mesh": (np.zeros((0, 3)), np.zeros((0, 3)))}, "crate"),
    ({"mesh": "missing.obj"}, "missing.obj"),
    ({"mask_id": 9}, "crate"),
  ],
)
def test_a_bad_object_is_named(fields, message):
  with pytest.raises(atrest.InputError, match=message):
    fit(objects=[replace(OBJECTS[0], **fields), OBJECTS[1]])
