"""Scores a result of `atrest fit` against the truth of the generated scene that it came from.

It uses stock MuJoCo and NumPy, and none of atrest's code. Of the report it reads only the verdict,
the objects' names and the map from the manifest's world to the model's. It exits with 1 if a limit
is missed.
"""

import argparse
import json
import math
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import mujoco
import numpy as np

import motion
from generated import Scene, TrueObject, observed_points, read_png, read_scene
from labels import overlap_f, pair_scores, shared_pixels
from surfaces import Array, Surface, distances, mesh_surface, transform, union_surface, unit

# What atrest promises of a scene at rest, at any scale. See docs/command.md.
REST_SECONDS = 60.0
DRIFT_LIMIT = 0.001
# It warns of a deeper contact than this, so a result without a warning should have none.
PENETRATION_LIMIT = 0.0003
# In standard deviations of the depth noise, for every object. The true surface scores about half
# of this, so an object that misses it is off by more than the noise explains.
FIT_LIMIT = 1.0
# As a share of an object's size, in the mean over a scene. The generator's meshes are about this
# far off even at their true poses, so a model must be better than the right pose alone makes it.
SHAPE_LIMIT = 0.01
# In the mean over a scene. An outline that is one pixel too wide all round costs this much on an
# object 40 pixels across, which is what the smaller ones measure.
OVERLAP_LIMIT = 0.9
# The overlap F of labels that the fit found itself. Published learned methods reach about this.
LABEL_LIMIT = 0.88

# Two more runs show the margin, and have no limit. The tilt is the one that the truth survives.
TILT, TILT_SECONDS = math.radians(2), 0.5
DEFAULT_OPTIONS_SECONDS = 10.0

# The most points that one mean distance is taken over.
QUERIES = 1000
# The fit leaves out the farthest tenth of the points, as the report's does, for flying pixels.
INLIER_SHARE = 0.9
# Silhouettes are compared at every third pixel of every third row.
STRIDE = 3


@dataclass(frozen=True)
class Match:
  """How well the model, as it starts, agrees with the views and the truth. Lengths in metres."""

  fit: float  # from the observed points to the model, in the mean over objects
  worst_fit: float  # the same for the worst object
  shape: float  # between the model's surface and the true one, both ways, in the mean over objects
  relative_shape: float  # the same, with each object's error as a share of its size
  overlap: float  # intersection over union of silhouette and mask, in the mean over objects


@dataclass(frozen=True)
class Rest:
  """How still the model stays. Lengths in metres."""

  drift: float  # the farthest that a vertex moves
  penetration: float  # the deepest contact of that run
  tilted_drift: float  # the worst of four directions
  default_drift: float  # under MuJoCo's default options
  aids: list[str]  # what holds it other than contact and friction


@dataclass(frozen=True)
class Score:
  claims_rest: bool
  label_overlap: float  # F of the fit's own labels against the masks; 1 if it was given those
  match: Match
  rest: Rest
  misses: list[str]  # the limits that it misses; empty if it passes


def fit_error(scene: Scene, item: TrueObject, surface: Surface) -> float:
  points = np.concatenate([observed_points(view, item.mask_id) for view in scene.views])
  chosen = np.random.default_rng(0).permutation(points)[:QUERIES]
  errors = np.sort(distances(chosen, surface))
  return float(errors[: math.ceil(INLIER_SHARE * len(errors))].mean())


def shape_error(a: Surface, b: Surface) -> float:
  there, back = distances(a.points[:QUERIES], b), distances(b.points[:QUERIES], a)
  return float(there.mean() + back.mean()) / 2


def silhouette_overlap(scene: Scene, model: mujoco.MjModel, world_to_model: Array) -> float:
  """Casts rays at all collision geoms, and compares the objects that they hit with the masks."""
  data = motion.start(model)
  mask_ids = np.zeros(model.ngeom + 1, dtype=np.int64)  # the last is for a miss, which is geom -1
  for item in scene.objects:
    mask_ids[motion.collision_geoms(model, model.body(item.name).id)] = item.mask_id
  model.geom_group[:] = (model.geom_contype | model.geom_conaffinity) != 0
  groups = np.array([0, 1, 0, 0, 0, 0], dtype=np.uint8)

  shown, masks = [], []
  for view in scene.views:
    rays = unit(view.rays[::STRIDE, ::STRIDE].reshape(-1, 3) @ world_to_model[:3, :3].T)
    eye, count = transform(world_to_model, view.eye), len(rays)
    geoms, ranges = np.zeros(count, dtype=np.int32), np.zeros(count)
    mujoco.mj_multiRay(
      model, data, eye, rays.ravel(), groups, True, -1, geoms, ranges, None, count, mujoco.mjMAXVAL
    )
    shown.append(mask_ids[geoms])
    masks.append(view.mask[::STRIDE, ::STRIDE].ravel())
  ids = np.array([[item.mask_id] for item in scene.objects])
  ours, theirs = np.concatenate(shown) == ids, np.concatenate(masks) == ids
  return float(np.mean((ours & theirs).sum(axis=1) / (ours | theirs).sum(axis=1)))


def measure_match(scene: Scene, model: mujoco.MjModel, world_to_model: Array) -> Match:
  data, model_to_world = motion.start(model), np.linalg.inv(world_to_model).astype(np.float64)
  fits, shapes = [], []
  for item in scene.objects:
    hulls = motion.body_hulls(model, data, model.body(item.name).id)
    surface = union_surface([transform(model_to_world, hull) for hull in hulls])
    fits.append(fit_error(scene, item, surface))
    shapes.append(shape_error(surface, mesh_surface(item.triangles)))
  return Match(
    fit=float(np.mean(fits)),
    worst_fit=max(fits),
    shape=float(np.mean(shapes)),
    relative_shape=float(np.mean(np.divide(shapes, [item.size for item in scene.objects]))),
    overlap=silhouette_overlap(scene, model, world_to_model),
  )


def measure_rest(model: mujoco.MjModel, friction: float) -> Rest:
  drift, penetration = motion.simulate(model, REST_SECONDS)
  return Rest(
    drift=drift,
    penetration=penetration,
    tilted_drift=max(motion.simulate(m, TILT_SECONDS)[0] for m in motion.tilted(model, TILT)),
    default_drift=motion.simulate(motion.with_default_options(model), DEFAULT_OPTIONS_SECONDS)[0],
    aids=motion.artificial_aids(model, friction),
  )


def unrest(rest: Rest) -> list[str]:
  """The ways in which a model is not at rest."""
  met = {"drift": rest.drift < DRIFT_LIMIT, "penetration": rest.penetration < PENETRATION_LIMIT}
  return [name for name, is_met in met.items() if not is_met] + rest.aids


def match_labels(scene: Scene, result_folder: Path, names: list[str]) -> tuple[Scene, float]:
  """The scene with each object named after the body that matches it best, and the overlap F."""
  found = [read_png(result_folder / f"labels{i}.png")[..., 0] for i in range(len(scene.views))]
  table = shared_pixels(np.stack([view.mask for view in scene.views]), np.stack(found))
  best = pair_scores(table).argmax(axis=1)
  objects = [replace(item, name=names[best[item.mask_id - 1]]) for item in scene.objects]
  return replace(scene, objects=objects), overlap_f(table)


def score(scene_folder: Path, result_folder: Path) -> Score:
  """A scene that cannot rest passes if the verdict says so. Any other must meet every limit."""
  scene = read_scene(scene_folder)
  report = json.loads((result_folder / "report.json").read_text())
  model = mujoco.MjModel.from_xml_path(str(result_folder / "scene.xml"))
  label_overlap = 1.0
  if not scene.has_masks:
    names = [entry["name"] for entry in report["objects"]]
    scene, label_overlap = match_labels(scene, result_folder, names)
  match = measure_match(scene, model, np.array(report["world_to_model"], dtype=np.float64))
  rest = measure_rest(model, scene.friction)
  misses = [] if report["at_rest"] == scene.can_rest else ["verdict"]
  if scene.can_rest:
    met = {
      "labels": label_overlap > LABEL_LIMIT,
      "fit": match.worst_fit < FIT_LIMIT * scene.depth_noise,
      "shape": match.relative_shape < SHAPE_LIMIT,
      "overlap": match.overlap > OVERLAP_LIMIT,
    }
    misses += unrest(rest) + [name for name, is_met in met.items() if not is_met]
  return Score(report["at_rest"], label_overlap, match, rest, misses)


# Each figure's heading and format. Lengths are printed in millimetres.
COLUMNS = {
  "Fit": ".2f",
  "Worst fit": ".2f",
  "Shape": ".2f",
  "Shape, %": ".2f",
  "IoU": ".3f",
  "Labels, F": ".3f",
  "Drift": ".3f",
  "Tilted": ".3f",
  "Default options": ".3f",
  "Penetration": ".3f",
}


def figures(result: Score) -> list[float]:
  """In the order and the units of COLUMNS."""
  match, rest = result.match, result.rest
  errors = [match.fit, match.worst_fit, match.shape]
  moves = [rest.drift, rest.tilted_drift, rest.default_drift, rest.penetration]
  shares = [100 * match.relative_shape, match.overlap, result.label_overlap]
  return [1000 * error for error in errors] + shares + [1000 * move for move in moves]


def print_row(*cells: str) -> None:
  print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells: str) -> None:
  print_row(*cells)
  print_row(*["---"] * len(cells))


def formatted(values: list[float]) -> list[str]:
  """An object that leaves the table falls for kilometres, so large figures are cut short."""
  pairs = zip(values, COLUMNS.values(), strict=True)
  return ["over 1000" if value > 1000 else format(value, style) for value, style in pairs]


def print_score_header() -> None:
  print_header("Scene", "Verdict", *COLUMNS, "Misses")


def print_score(label: str, result: Score) -> None:
  verdict = "rests" if result.claims_rest else "does not rest"
  print_row(label, verdict, *formatted(figures(result)), ", ".join(result.misses) or "none")


def main() -> int:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("scene", type=Path, help="a folder that atrest-example wrote")
  parser.add_argument("result", type=Path, help="a folder that atrest fit wrote")
  args = parser.parse_args()
  result = score(args.scene, args.result)
  print_score_header()
  print_score(str(args.result), result)
  return 1 if result.misses else 0


if __name__ == "__main__":
  sys.exit(main())
