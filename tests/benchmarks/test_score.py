"""The scorer gives known answers for models that are built from the truth."""

import json
import math
from dataclasses import replace
from itertools import product

import mujoco
import numpy as np
import pytest

import motion
import score
from cases import Case, argument_parser, run_case
from generated import read_scene
from labels import overlap_f, shared_pixels
from programs import BUILD, generate
from surfaces import distances, mesh_surface, transform, union_surface

CORNERS = np.array(list(product((-1, 1), repeat=3)))
MM = 0.001


def model_xml(bodies, friction=0.8, option=""):
  """Free bodies on a floor with stiff contacts. Each is a list of hulls, given by their points."""
  meshes = elements = ""
  for name, hulls in bodies.items():
    elements += f'<body name="{name}"><freejoint/>'
    for index, points in enumerate(hulls):
      meshes += f'<mesh name="{name}.{index}" vertex="{" ".join(map(str, points.ravel()))}"/>'
      elements += f'<geom type="mesh" mesh="{name}.{index}"/>'
    elements += "</body>"
  return f"""<mujoco><option cone="elliptic" impratio="10">{option}</option>
    <default><geom friction="{friction}" solref="0.004 3" solimp="0.99 0.999"/></default>
    <asset>{meshes}</asset>
    <worldbody><geom type="box" size="1 1 1" pos="0 0 -1"/>{elements}</worldbody></mujoco>"""


def cube_model(height, **settings):
  """A 10 cm cube whose base is at this height."""
  corners = 0.05 * CORNERS + [0, 0, 0.05 + height]
  return mujoco.MjModel.from_xml_string(model_xml({"cube": [corners]}, **settings))


def surface_of(*hulls):
  model = mujoco.MjModel.from_xml_string(model_xml({"body": hulls}))
  return union_surface(motion.body_hulls(model, motion.start(model), 1))


def true_bodies(scene, pose):
  return {o.name: [transform(pose, o.triangles.reshape(-1, 3))] for o in scene.objects}


def translation(x, y, z):
  pose = np.eye(4)
  pose[:3, 3] = x, y, z
  return pose


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
  """A generated scene of two stacked boxes."""
  return generate(tmp_path_factory.mktemp("tower"), "tower", "--objects", 2).parent


def score_truth(folder, result, moved_by, world_to_model, at_rest=True):
  (result / "scene.xml").write_text(model_xml(true_bodies(read_scene(folder), moved_by)))
  report = {"at_rest": at_rest, "world_to_model": world_to_model.tolist()}
  (result / "report.json").write_text(json.dumps(report))
  return score.score(folder, result)


def test_the_truth_passes_in_any_frame(folder, tmp_path):
  pose = np.array([[0, -1, 0, 0.3], [1, 0, 0, 0.1], [0, 0, 1, 0], [0, 0, 0, 1]])
  result = score_truth(folder, tmp_path, pose, pose)
  assert result.misses == []
  assert result.match.shape < 0.001 * MM
  assert 0.3 * MM < result.match.fit < 0.6 * MM
  assert result.match.overlap > 0.97
  assert result.rest.drift < 0.1 * MM


def test_a_wrong_result_misses_each_limit(folder, tmp_path):
  result = score_truth(folder, tmp_path, translation(0.01, 0.01, -0.002), np.eye(4), at_rest=False)
  assert result.misses == ["verdict", "drift", "penetration", "fit", "shape", "overlap"]


def test_points_that_are_off_the_surface_score_that_distance(folder):
  scene = read_scene(folder)
  view, item = scene.views[0], scene.objects[0]
  level = replace(view, depth=(0.2 - view.eye[2]) / view.rays[..., 2])
  slab = surface_of(CORNERS * [1, 1, 0.1] + [0, 0, 0.097])
  assert score.fit_error(replace(scene, views=[level]), item, slab) == pytest.approx(3 * MM, 0.01)


def test_an_enlarged_or_shifted_cube_scores_that_amount():
  cube = surface_of(0.05 * CORNERS)
  assert score.shape_error(cube, surface_of(0.051 * CORNERS)) == pytest.approx(MM, rel=0.01)
  # A shift along x moves two of the six faces off their planes.
  shifted = surface_of(0.05 * CORNERS + [0.3 * MM, 0, 0])
  assert score.shape_error(cube, shifted) == pytest.approx(0.1 * MM, rel=0.1)


def test_a_missing_part_counts_whichever_surface_lacks_it():
  whole, part = surface_of(CORNERS, CORNERS + np.array([12, 0, 0])), surface_of(CORNERS)
  # Half of the whole lies 11 from the part on average, and the part lies on the whole.
  assert score.shape_error(part, whole) == score.shape_error(whole, part)
  assert score.shape_error(part, whole) == pytest.approx(11 / 4, rel=0.1)


@pytest.mark.parametrize("half_width", [0.5, 0.75], ids=["touching", "overlapping"])
def test_faces_inside_a_union_are_not_its_surface(half_width):
  halves = [CORNERS * [half_width, 1, 1] + [side * (1 - half_width), 0, 0] for side in (-1, 1)]
  union = surface_of(*halves)
  assert np.abs(union.points).max(axis=1) == pytest.approx(1)
  assert distances(np.zeros((1, 3)), union) == pytest.approx(1, rel=1e-3)


def test_distances_reach_faces_edges_and_corners():
  triangle = mesh_surface(np.array([[[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]]))
  points = np.array([[0.2, 0.2, -2], [0.5, -3, 4], [-3, -4, 0]])
  assert distances(points, triangle) == pytest.approx([2, 5, 5])


def test_drift_and_penetration_are_the_fall_and_the_overlap():
  assert motion.simulate(cube_model(2), 0.5)[0] == pytest.approx(9.81 * 0.5**2 / 2, rel=0.01)
  assert motion.simulate(cube_model(-2 * MM), 1)[1] == pytest.approx(2 * MM, rel=0.01)


def test_a_slippery_cube_slides_under_tilt():
  friction, angle = 0.01, math.radians(2)
  slide = 9.81 * (math.sin(angle) - friction * math.cos(angle)) * 0.5**2 / 2
  rest = score.measure_rest(cube_model(0, friction=friction), friction)
  assert rest.drift < 0.1 * MM
  assert rest.tilted_drift == pytest.approx(slide, rel=0.05)


def test_a_cube_that_an_option_holds_up_falls_under_the_defaults():
  rest = score.measure_rest(cube_model(5 * MM, option='<flag gravity="disable"/>'), 0.5)
  assert rest.drift == 0
  # It lands at 0.3 m/s, and so may sink 0.6 mm in the step before the contact acts.
  assert 5 * MM < rest.default_drift < 5.6 * MM
  assert score.unrest(rest) == ["a changed flag", "raised friction"]


@pytest.mark.parametrize(
  ("found", "expected"),
  [
    ([0, 0, 2, 2, 2, 2, 1, 1], 1),
    ([0, 0, 1, 1, 1, 1, 1, 1], 4 / 6),
    ([0, 0, 1, 1, 2, 2, 3, 3], 4 / 6),
    ([3, 3, 1, 1, 1, 1, 2, 2], 12 / 14),
  ],
  ids=["renumbered", "merged", "split", "ghost"],
)
def test_labels_score_their_share_of_matched_pixels(found, expected):
  true = np.array([0, 0, 1, 1, 1, 1, 2, 2])
  assert overlap_f(shared_pixels(true, np.array(found))) == pytest.approx(expected)


def test_a_case_is_generated_fitted_and_scored(tmp_path):
  args = argument_parser("").parse_args([str(BUILD / "bin"), str(tmp_path)])
  result = run_case(args, Case("counterweight", given="no poses"))
  assert result.claims_rest
  assert result.misses == []
  assert '"pose"' not in (tmp_path / "counterweight_no_poses/scene.json").read_text()


def test_a_case_without_masks_is_scored_by_its_own_labels(tmp_path):
  args = argument_parser("").parse_args([str(BUILD / "bin"), str(tmp_path)])
  result = run_case(args, Case("step", given="no masks"))
  assert 0.95 < result.label_overlap < 1
  assert result.misses == []
