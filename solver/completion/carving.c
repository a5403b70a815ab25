#include "solver/completion/carving.h"

#include "geometry/kdtree.h"
#include "solver/tuning.h"

// The points in a guess's frame.
typedef struct {
  Vec3 *positions, *normals;
  KdTree tree;
  double noise;
} OrientedPoints;

static OrientedPoints oriented_points(Arena* arena, const Guess* guess, SeenPoints points) {
  const Affine to_frame = affine_inverse(guess->frame);
  OrientedPoints observed = {
      NEW(arena, Vec3, points.count), NEW(arena, Vec3, points.count), {0}, guess->noise};
  for (int i = 0; i < points.count; i++) {
    Vec3 p = transform(to_frame, points.items[i].position),
         n = mat_apply(to_frame.linear, points.items[i].normal);
    observed.positions[i] = p;
    observed.normals[i] = n;
  }
  observed.tree = kdtree_build(arena, observed.positions, points.count);
  return observed;
}

// Whether `p` is behind the tangent planes of the nearest points. This extends the surface to where
// something else hides it.
static bool is_behind_points(const OrientedPoints* observed, Vec3 p) {
  Neighbor found[5];
  double height = 0;
  const int count = kdtree_nearest(&observed->tree, p, INFINITY, 5, found);
  for (int k = 0; k < count; k++)
    height +=
        dot(observed->normals[found[k].index], sub(p, observed->positions[found[k].index])) / count;
  return height < observed->noise;
}

static bool is_past_rim(const Visibility* visibility, Vec3 p) {
  return free_space_depth(visibility, p) > kRaggedRim * visibility->noise;
}

// Thin walls slip between the cells, so the space just behind each point is made solid.
static void fill_behind_points(Voxels* grid, const Guess* guess, SeenPoints points) {
  const Affine to_frame = affine_inverse(guess->frame);
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    for (int k = 1; k <= 3; k++) {
      Vec3 behind = transform(
          to_frame, add_scaled(p->position, p->normal, -k * kGuessedWall * guess->noise / 3));
      int index = voxel_at(grid, behind);
      if (index >= 0) grid->solid[index] = true;
    }
  }
}

static bool is_hidden_inside(const Scene* scene, int b, const Guess* guess,
                             const OrientedPoints* observed, Vec3 place) {
  const Vec3 p = transform(guess->frame, place);
  if (is_empty_or_unread(&scene->visibility, p, kDepthSlack / 2)) return false;
  return is_behind_object(&scene->visibility, p, b) || is_behind_points(observed, place);
}

static SeenPoints other_points(Arena* arena, const Scene* scene, int b, const Guess* guess) {
  const Affine to_frame = affine_inverse(guess->frame);
  LIST(SeenPoint) near = {0};
  const Box bounds = guess_bounds(guess, kCarrierGap * guess->noise);
  for (int k = 0; k < 2 * scene->object_count; k++) {
    if (box_gap2(scene->bodies[k / 2].seen_box, bounds) > 0) continue;
    const SeenPoints points = k % 2 ? scene->bodies[k / 2].bridges : scene->bodies[k / 2].points;
    for (int i = 0; i < points.count && k / 2 != b; i++) {
      if (box_distance2(guess->box, transform(to_frame, points.items[i].position)) <
          square(kCarrierGap * guess->noise))
        PUSH(arena, near, points.items[i]);
    }
  }
  return (SeenPoints){near.items, near.count, guess->noise};
}

// Hidden space belongs to another object if it lies behind that object's points, and nearer to them
// than to this one's.
static bool belongs_to_other(const OrientedPoints* own, const OrientedPoints* others, Vec3 p) {
  Neighbor found;
  if (!kdtree_nearest(&others->tree, p, 2 * kCarrierGap * own->noise, 1, &found)) return false;
  return !kdtree_nearest(&own->tree, p, sqrt(found.distance2), 1, &found) &&
         is_behind_points(others, p);
}

Voxels carve(Arena* arena, const Scene* scene, int b, const Guess* guess) {
  const SeenPoints points = scene->bodies[b].points;
  Voxels grid =
      voxels_create(arena, guess->box,
                    greater(kFinestCell * guess->noise, box_diagonal(guess->box) / kCellsAcross));
  const OrientedPoints observed = oriented_points(arena, guess, points),
                       others = oriented_points(arena, guess, other_points(arena, scene, b, guess));
  // 1. Keep the voxels that are not in scenery, empty space or another object.
  bool* is_open = NEW(arena, bool, voxels_count(&grid));
  for (int i = 0; i < voxels_count(&grid); i++) {
    const Vec3 p = voxel_center(&grid, i), placed = transform(guess->frame, p);
    if (voxel_at(&grid, p) < 0) continue;
    is_open[i] = !is_seen_empty(&scene->visibility, placed, kDepthSlack) &&
                 other_object_at(&scene->visibility, placed, b) < 0;
    grid.solid[i] = is_hidden_inside(scene, b, guess, &observed, p) &&
                    scenery_height(scene, placed) > 0 && !is_past_rim(&scene->visibility, placed) &&
                    !belongs_to_other(&observed, &others, p);
  }
  // 2. Restore thin walls, drop small pieces, and join the others.
  fill_behind_points(&grid, guess, points);
  fill_behind_points(&grid, guess, scene->bodies[b].bridges);
  voxels_despeckle(arena, &grid);
  voxels_connect(arena, &grid, is_open);
  return grid;
}
