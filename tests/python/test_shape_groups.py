"""Objects of one shape: declaring them, the report, and their assets."""

import numpy as np
import pytest

import atrest
from test_meshes import fit, lathe, observe


def can(radius, height):
  return lathe((0, 0), (radius, 0), (radius, height), (0, height), sides=16)


def at(x):
  pose = np.eye(4)
  pose[0, 3] = x
  return pose


def row_of(*meshes):
  return observe(*((v + np.array([0.08 * i - 0.04, 0, 0]), t) for i, (v, t) in enumerate(meshes)))


CAN, TALL = can(22, 50), can(22, 75)
PAIR = row_of(CAN, CAN)


def mesh_of(result, geom):
  model = result.spec.compile()
  return model.mesh(model.geom(geom).dataid[0]).name


@pytest.mark.parametrize("share", [True, False])
def test_copies_of_a_fixed_mesh_share_their_assets(share):
  objects = [
    atrest.Object(name, i + 1, mesh=CAN, pose=at(0.08 * i - 0.04), exact=True)
    for i, name in enumerate("ab")
  ]
  result = fit(PAIR, *objects, share_shapes=share)
  assert result.at_rest
  assert result.shape_groups == ({"a": ["a", "b"]} if share else {})
  assert mesh_of(result, "b_hull0") == ("a_hull0" if share else "b_hull0")
  assert any(path.startswith("assets/b_hull") for path in result.files) != share


@pytest.mark.parametrize("scale", [1, 2])
def test_a_member_without_a_mesh_takes_that_of_its_group(scale):
  pose = at(-0.04) @ np.diag([scale, scale, scale, 1])
  result = fit(
    PAIR,
    atrest.Object("a", 1, mesh=(CAN[0] / scale, CAN[1]), pose=pose, exact=True, shape_group="<c>"),
    atrest.Object("b", 2, shape_group="<c>"),
    share_shapes=False,
  )
  a, b = result.report["objects"]
  assert result.at_rest
  assert result.shape_groups == {"<c>": ["a", "b"]}
  assert a["mass"] == b["mass"] == pytest.approx(500 * np.pi * 0.022**2 * 0.05, rel=0.05)


def test_a_group_that_the_view_contradicts_is_named():
  objects = [atrest.Object(name, i + 1, shape_group="cans") for i, name in enumerate("ab")]
  with pytest.warns(atrest.AtrestWarning, match='"a" does not have the shape of .*"cans", since'):
    result = fit(row_of(CAN, TALL), *objects)
  a, b = result.report["objects"]
  assert (a["shape_group"], b["shape_group"]) == (None, "cans")
  assert '"cans"' in a["shape_note"]
  assert b["mass"] / a["mass"] == pytest.approx(1.5, rel=0.1)


@pytest.mark.parametrize(
  ("second", "message"),
  [
    ({"shape_group": ""}, '"b": "shape_group" is empty'),
    ({"shape_group": "a\nb"}, '"b": "shape_group" '),
    ({"shape_group": "cans", "mesh": TALL}, '"b": its "mesh" differs from that of "a"'),
    ({"shape_group": "cans", "mesh": CAN, "exact": True}, '"b": its "shape" differs'),
  ],
)
def test_a_wrong_group_is_refused(second, message):
  first = atrest.Object("a", 1, mesh=CAN, pose=at(-0.04), shape_group="cans")
  with pytest.raises(atrest.InputError, match=message):
    fit(PAIR, first, atrest.Object("b", 2, **second))
