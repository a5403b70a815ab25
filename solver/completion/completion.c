#include "solver/completion/completion.h"

#include "geometry/kdtree.h"
#include "geometry/voxels.h"
#include "solver/decomposition/cuboid.h"
#include "solver/tuning.h"

enum { RING_SAMPLES = 24, CYLINDER_SIDES = 24 };

// The half plane of a solid of revolution: x is the radius, z the height, and y is one cell thick.
static Vec3 in_profile(Vec3 p) {
  return vec3(hypot(p.x, p.y), 0, p.z);
}

static double cell_size(const Guess* guess) {
  return greater(kFinestCell * guess->noise, box_diagonal(guess->box) / kCellsAcross);
}

// The points in a guess's frame, or in its profile.
typedef struct {
  Vec3 *positions, *normals;
  KdTree tree;
  double noise;
} OrientedPoints;

static OrientedPoints oriented_points(Arena* arena, const Guess* guess, SeenPoints points,
                                      bool is_profile) {
  const Affine to_frame = affine_inverse(guess->frame);
  OrientedPoints observed = {
      NEW(arena, Vec3, points.count), NEW(arena, Vec3, points.count), {0}, guess->noise};
  for (int i = 0; i < points.count; i++) {
    Vec3 p = transform(to_frame, points.items[i].position),
         n = mat_apply(to_frame.linear, points.items[i].normal);
    observed.positions[i] = is_profile ? in_profile(p) : p;
    observed.normals[i] = is_profile ? vec3(dot(n, normalize(vec3(p.x, p.y, 0))), 0, n.z) : n;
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
  Vec3 move;
  return free_space_exit(visibility, p, &move) && norm(move) > kRaggedRim * visibility->noise;
}

// Whether over a fifth of the circle through `place` about the axis was seen empty. For a thin
// wall, pixels without a reading and the ragged rim of a depth image do not count as empty.
static bool is_ring_empty(const Guess* guess, const Visibility* visibility, Vec3 place,
                          bool is_wall) {
  int empty = 0;
  for (int k = 0; k < RING_SAMPLES; k++) {
    const double angle = 2 * M_PI * k / RING_SAMPLES;
    const Vec3 p =
        transform(guess->frame, vec3(place.x * cos(angle), place.x * sin(angle), place.z));
    empty += is_wall ? is_past_rim(visibility, p) : is_empty_or_unread(visibility, p, kDepthSlack);
  }
  return empty > RING_SAMPLES / 5;
}

// A ring is solid if no camera saw through it, and it is no wider than the points near its height.
static Voxels carve_profile(Arena* arena, const Guess* guess, SeenPoints points,
                            const Visibility* visibility) {
  const double cell = cell_size(guess);
  Voxels profile = voxels_create(
      arena, (Box){{0, 0, guess->box.low.z}, {guess->box.high.x, 0, guess->box.high.z}}, cell);
  const Affine to_frame = affine_inverse(guess->frame);
  const OrientedPoints observed = oriented_points(arena, guess, points, true);
  const int layer = profile.size[0] * profile.size[1];
  for (int z = 1; z < profile.size[2] - 1; z++) {
    double height = voxel_center(&profile, z * layer).z, widest = 0;
    for (int pass = 1; widest == 0 && pass < 4 * kCellsAcross; pass *= 2) {
      for (int i = 0; i < points.count; i++) {
        Vec3 p = in_profile(transform(to_frame, points.items[i].position));
        if (fabs(p.z - height) < 2 * pass * cell) widest = greater(widest, p.x);
      }
    }
    for (int x = 1; x < profile.size[0] - 1; x++) {
      const int i = z * layer + profile.size[0] + x;
      Vec3 place = voxel_center(&profile, i);
      profile.solid[i] = place.x < widest + kGuessedWall * guess->noise / 2 &&
                         is_behind_points(&observed, place) &&
                         !is_ring_empty(guess, visibility, place, false);
    }
  }
  return profile;
}

static bool is_solid_at(const Voxels* grid, Vec3 p) {
  int index = voxel_at(grid, p);
  return index >= 0 && grid->solid[index];
}

// The points that lie on the solid of revolution, which leaves out those of a handle or a spout.
static SeenPoints on_profile(Arena* arena, const Guess* guess, SeenPoints points,
                             const Visibility* visibility) {
  const Affine to_frame = affine_inverse(guess->frame);
  // Any flat patch lies on a profile, so it needs more proof that it is round.
  const bool has_walls = guess->box.high.z - guess->box.low.z > kFlatGuess * guess->noise;
  const double widest = round_reach(points, guess) + 2 * kFaceBand * guess->noise;
  SeenPoints kept = {NEW(arena, SeenPoint, points.count), 0, points.noise};
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    const Vec3 around = cross(guess->frame.linear.z, sub(p->position, guess->frame.offset));
    if (norm(around) > widest || fabs(dot(p->normal, normalize(around))) > 0.5) continue;
    bool is_backed = false;
    for (int k = 1; k < 4 && !is_backed; k++) {
      is_backed = !is_ring_empty(
          guess, visibility,
          in_profile(transform(to_frame,
                               add_scaled(p->position, p->normal, -k * kFaceBand * guess->noise))),
          has_walls);
    }
    if (is_backed) kept.items[kept.count++] = *p;
  }
  return kept;
}

// The share of the points' rings about the axis that lies where the object cannot be. Missing depth
// hides no ring, or any patch amid it would become a wheel.
static double share_outside(const Scene* scene, const Guess* turned, SeenPoints points) {
  enum { RINGS = 100 };
  const Affine to_frame = affine_inverse(turned->frame);
  const int count = imin(points.count, RINGS);
  // Any flat face lies on a disc, so there only the outer rings are evidence.
  const double radius = turned->box.high.x;
  const double inner =
      turned->box.high.z - turned->box.low.z < kDiscHeight * radius ? kOuterRings * radius : 0;
  int outside = 0, tested = 0;
  for (int i = 0; i < count * RING_SAMPLES; i++) {
    const SeenPoint* seen = &points.items[i / RING_SAMPLES];
    const Vec3 place = in_profile(
        transform(to_frame, add_scaled(seen->position, seen->normal, -kFaceBand * points.noise)));
    if (place.x < inner) continue;
    tested++;
    const double angle = 2 * M_PI * i / RING_SAMPLES;
    const Vec3 p =
        transform(turned->frame, vec3(place.x * cos(angle), place.x * sin(angle), place.z));
    outside += is_empty_or_unread(&scene->visibility, p, 2 * kDepthSlack) ||
               scenery_height(scene, p) < -kSceneryBand * points.noise;
  }
  return tested ? (double)outside / tested : 1;
}

Guess guess_form(Arena* scratch, const Scene* scene, SeenPoints points) {
  const Visibility* visibility = &scene->visibility;
  Guess block = guess_block(scratch, points);
  if (block.form == FORM_BOX && guess_emptiness(&block, visibility) < kEmptyCorners) return block;
  block.form = FORM_CARVED;
  Guess turned = guess_revolved(scratch, points), cylinder;
  if (share_outside(scene, &turned, points) > kMostUnseenRing) return block;
  if (guess_cylinder(points, &turned, &cylinder) &&
      guess_emptiness(&cylinder, visibility) < kEmptyCorners)
    return cylinder;
  return on_profile(scratch, &turned, points, visibility).count >= kExplainedRevolved * points.count
             ? turned
             : block;
}

// Thin walls slip between the cells, so the space just behind each point is made solid.
static void fill_behind_points(Voxels* grid, const Guess* guess, SeenPoints points,
                               bool is_profile) {
  const Affine to_frame = affine_inverse(guess->frame);
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    for (int k = 1; k <= 3; k++) {
      Vec3 behind = transform(
          to_frame, add_scaled(p->position, p->normal, -k * kGuessedWall * guess->noise / 3));
      int index = voxel_at(grid, is_profile ? in_profile(behind) : behind);
      if (index >= 0) grid->solid[index] = true;
    }
  }
}

// Adds a handle or a spout: a ball behind each point that lies beyond the round part, since those
// points are too sparse to connect otherwise. A few stray points of a ragged rim are no handle.
static void fill_handle(Arena* arena, Voxels* grid, const Guess* guess, SeenPoints points,
                        const Visibility* visibility) {
  enum { ACROSS = 7 };
  const Affine to_frame = affine_inverse(guess->frame);
  const double reach = round_reach(points, guess) + kFaceBand * guess->noise,
               radius = kHandleRadius * guess->noise;
  LIST(Vec3) centers = {0};
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    if (in_profile(transform(to_frame, p->position)).x >= reach)
      PUSH(arena, centers, add_scaled(p->position, p->normal, -radius));
  }
  if (centers.count <= kStrayPoints * points.count) return;
  for (int i = 0; i < centers.count; i++) {
    for (int k = 0; k < ACROSS * ACROSS * ACROSS; k++) {
      const int row = k / ACROSS % ACROSS, layer = k / ACROSS / ACROSS;
      const Vec3 unit = sub(scale(vec3(k % ACROSS, row, layer), 2.0 / (ACROSS - 1)), vec3(1, 1, 1)),
                 place = add_scaled(centers.items[i], unit, radius);
      const int index = voxel_at(grid, transform(to_frame, place));
      if (index >= 0 && norm2(unit) < 1.1 && !is_past_rim(visibility, place))
        grid->solid[index] = true;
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
  for (int k = 0; k < 2 * scene->object_count; k++) {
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

static bool primitive_hull(Arena* arena, const Guess* guess, Hull* hull) {
  if (guess->form == FORM_BOX) return cuboid_build(arena, mat_identity(), guess->box, hull);
  const double radius = guess->box.high.x;
  Vec3 corners[2 * CYLINDER_SIDES];
  for (int k = 0; k < 2 * CYLINDER_SIDES; k++) {
    const double angle = 2 * M_PI * (k % CYLINDER_SIDES) / CYLINDER_SIDES;
    corners[k] = vec3(radius * cos(angle), radius * sin(angle),
                      k < CYLINDER_SIDES ? guess->box.low.z : guess->box.high.z);
  }
  return hull_build(arena, corners, 2 * CYLINDER_SIDES, hull);
}

Mesh guess_mesh(Arena* arena, const Scene* scene, int b, const Guess* guess) {
  const SeenPoints points = scene->bodies[b].points;
  // 1. A box or a cylinder is its own mesh.
  Hull plain;
  if (guess_is_primitive(guess) && primitive_hull(arena, guess, &plain))
    return (Mesh){plain.vertices, plain.vertex_count, plain.faces, plain.face_count};
  Voxels grid = voxels_create(arena, guess->box, cell_size(guess)), profile = {0};
  const OrientedPoints observed = oriented_points(arena, guess, points, false),
                       others = oriented_points(arena, guess, other_points(arena, scene, b, guess),
                                                false);
  // 2. For a solid of revolution, carve the profile first.
  if (guess->form == FORM_REVOLVED) {
    const SeenPoints round = on_profile(arena, guess, points, &scene->visibility);
    profile = carve_profile(arena, guess, round, &scene->visibility);
    fill_behind_points(&profile, guess, round, true);
  }
  // 3. Keep the voxels that are in the form, and not in scenery, empty space or another object.
  bool* is_open = NEW(arena, bool, voxels_count(&grid));
  for (int i = 0; i < voxels_count(&grid); i++) {
    Vec3 p = voxel_center(&grid, i);
    if (voxel_at(&grid, p) < 0) continue;
    grid.solid[i] = guess->form == FORM_REVOLVED ? is_solid_at(&profile, in_profile(p))
                                                 : is_hidden_inside(scene, b, guess, &observed, p);
    const Vec3 placed = transform(guess->frame, p);
    is_open[i] = !is_seen_empty(&scene->visibility, placed, kDepthSlack) &&
                 other_object_at(&scene->visibility, placed, b) < 0;
    grid.solid[i] = grid.solid[i] && scenery_height(scene, placed) > 0 &&
                    !is_past_rim(&scene->visibility, placed) &&
                    !belongs_to_other(&observed, &others, p);
  }
  // 4. Restore thin walls and handles, drop small pieces, join the others, and extract the surface.
  fill_behind_points(&grid, guess, points, false);
  fill_behind_points(&grid, guess, scene->bodies[b].bridges, false);
  if (guess->form == FORM_REVOLVED) fill_handle(arena, &grid, guess, points, &scene->visibility);
  voxels_despeckle(arena, &grid);
  voxels_connect(arena, &grid, is_open);
  return voxels_surface(arena, &grid);
}
