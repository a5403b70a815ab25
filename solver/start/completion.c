#include "solver/start/completion.h"

#include "geometry/kdtree.h"
#include "geometry/voxels.h"
#include "solver/start/cuboid.h"
#include "solver/tuning.h"

enum { RING_SAMPLES = 24, CYLINDER_SIDES = 24 };

// The half plane of a solid of revolution: x is the radius, z the height, and y is one cell thick.
static Vec3 in_profile(Vec3 p) {
  return vec3(hypot(p.x, p.y), 0, p.z);
}

static double cell_size(const Guess* guess) {
  return greater(kFinestCell, box_diagonal(guess->box) / kCellsAcross);
}

// The points in a guess's frame, or in its profile.
typedef struct {
  Vec3 *positions, *normals;
  KdTree tree;
} Skin;

static Skin skin_of(Arena* arena, const Guess* guess, SeenPoints points, bool is_profile) {
  const Affine to_frame = affine_inverse(guess->frame);
  Skin skin = {NEW(arena, Vec3, points.count), NEW(arena, Vec3, points.count), {0}};
  for (int i = 0; i < points.count; i++) {
    Vec3 p = transform(to_frame, points.items[i].position),
         n = mat_apply(to_frame.linear, points.items[i].normal);
    skin.positions[i] = is_profile ? in_profile(p) : p;
    skin.normals[i] = is_profile ? vec3(dot(n, normalize(vec3(p.x, p.y, 0))), 0, n.z) : n;
  }
  skin.tree = kdtree_build(arena, skin.positions, points.count);
  return skin;
}

// Where something else hides the object, its surface goes on as it does at the nearest points.
static bool is_under_skin(const Skin* skin, Vec3 p) {
  Neighbor found[5];
  double height = 0;
  const int count = kdtree_nearest(&skin->tree, (KdQuery){.point = p, .reach = INFINITY}, 5, found);
  for (int k = 0; k < count; k++)
    height += dot(skin->normals[found[k].index], sub(p, skin->positions[found[k].index])) / count;
  return height < kNoise;
}

static bool is_past_rim(const Sight* sight, Vec3 p) {
  Vec3 move;
  return sight_escape(sight, p, &move) && norm(move) > kRaggedRim;
}

// A wall is given the benefit of the doubt: pixels without a reading, and a ragged rim.
static bool is_ring_empty(const Guess* guess, const Sight* sight, Vec3 place, bool is_wall) {
  int empty = 0;
  for (int k = 0; k < RING_SAMPLES; k++) {
    const double angle = 2 * M_PI * k / RING_SAMPLES;
    const Vec3 p =
        transform(guess->frame, vec3(place.x * cos(angle), place.x * sin(angle), place.z));
    empty += is_wall ? is_past_rim(sight, p) : sight_is_clear(sight, p, kDepthSlack);
  }
  return empty > RING_SAMPLES / 5;
}

// A ring is solid if no camera saw through it, and it is no wider than the points near its height.
static Voxels carve_profile(Arena* arena, const Guess* guess, SeenPoints points,
                            const Sight* sight) {
  const double cell = cell_size(guess);
  Voxels profile = voxels_create(
      arena, (Box){{0, 0, guess->box.low.z}, {guess->box.high.x, 0, guess->box.high.z}}, cell);
  const Affine to_frame = affine_inverse(guess->frame);
  const Skin skin = skin_of(arena, guess, points, true);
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
      profile.solid[i] = place.x < widest + kGuessedWall / 2 && is_under_skin(&skin, place) &&
                         !is_ring_empty(guess, sight, place, false);
    }
  }
  return profile;
}

static bool is_solid_at(const Voxels* grid, Vec3 p) {
  int index = voxel_at(grid, p);
  return index >= 0 && grid->solid[index];
}

// The points whose ring is solid just behind them; not those of a handle or a spout.
static SeenPoints on_profile(Arena* arena, const Guess* guess, SeenPoints points,
                             const Sight* sight) {
  const Affine to_frame = affine_inverse(guess->frame);
  // Any flat patch lies on a profile, so it needs more proof that it is round.
  const bool has_walls = guess->box.high.z - guess->box.low.z > kFlatGuess;
  const double widest = round_reach(points, guess) + 2 * kFaceBand;
  SeenPoints kept = {NEW(arena, SeenPoint, points.count), 0};
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    const Vec3 around = cross(guess->frame.linear.z, sub(p->position, guess->frame.offset));
    if (norm(around) > widest || fabs(dot(p->normal, normalize(around))) > 0.5) continue;
    bool is_backed = false;
    for (int k = 1; k < 4 && !is_backed; k++) {
      is_backed = !is_ring_empty(
          guess, sight,
          in_profile(transform(to_frame, add_scaled(p->position, p->normal, -k * kFaceBand))),
          has_walls);
    }
    if (is_backed) kept.items[kept.count++] = *p;
  }
  return kept;
}

Guess guess_form(Arena* scratch, SeenPoints points, const Sight* sight) {
  Guess block = guess_block(scratch, points);
  if (block.form == FORM_BOX && guess_emptiness(&block, sight) < kEmptyCorners) return block;
  block.form = FORM_CARVED;
  Guess turned = guess_turned(scratch, points), cylinder;
  if (guess_cylinder(points, &turned, &cylinder) &&
      guess_emptiness(&cylinder, sight) < kEmptyCorners)
    return cylinder;
  return on_profile(scratch, &turned, points, sight).count >= kExplainedTurned * points.count
             ? turned
             : block;
}

// Thin walls slip between the cells, so the space just behind each point is made solid.
static void back_points(Voxels* grid, const Guess* guess, SeenPoints points, bool is_profile) {
  const Affine to_frame = affine_inverse(guess->frame);
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    for (int k = 1; k <= 3; k++) {
      Vec3 behind = transform(to_frame, add_scaled(p->position, p->normal, -k * kGuessedWall / 3));
      int index = voxel_at(grid, is_profile ? in_profile(behind) : behind);
      if (index >= 0) grid->solid[index] = true;
    }
  }
}

// The points of a handle or a spout are sparse. Each gets a ball, so that they hang together.
static void back_handle(Voxels* grid, const Guess* guess, SeenPoints points, const Sight* sight) {
  enum { ACROSS = 7 };
  const Affine to_frame = affine_inverse(guess->frame);
  const double reach = round_reach(points, guess);
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    const Vec3 center = add_scaled(p->position, p->normal, -kHandleRadius);
    if (in_profile(transform(to_frame, p->position)).x < reach + kFaceBand) continue;
    for (int k = 0; k < ACROSS * ACROSS * ACROSS; k++) {
      const int row = k / ACROSS % ACROSS, layer = k / ACROSS / ACROSS;
      const Vec3 unit = sub(scale(vec3(k % ACROSS, row, layer), 2.0 / (ACROSS - 1)), vec3(1, 1, 1)),
                 place = add_scaled(center, unit, kHandleRadius);
      const int index = voxel_at(grid, transform(to_frame, place));
      if (index >= 0 && norm2(unit) < 1.1 && !is_past_rim(sight, place)) grid->solid[index] = true;
    }
  }
}

static bool is_hidden_inside(const Scene* scene, int b, const Guess* guess, const Skin* skin,
                             Vec3 place) {
  const Vec3 p = transform(guess->frame, place);
  if (sight_is_clear(&scene->sight, p, kDepthSlack / 2)) return false;
  return sight_is_behind(&scene->sight, p, b) || is_under_skin(skin, place);
}

static SeenPoints other_points(Arena* arena, const Scene* scene, int b, const Guess* guess) {
  const Affine to_frame = affine_inverse(guess->frame);
  LIST(SeenPoint) near = {0};
  for (int other = 0; other < scene->body_count; other++) {
    const SeenPoints points = scene->bodies[other].points;
    for (int i = 0; i < points.count && other != b; i++) {
      if (box_distance2(guess->box, transform(to_frame, points.items[i].position)) <
          square(kCarrierGap))
        PUSH(arena, near, points.items[i]);
    }
  }
  return (SeenPoints){near.items, near.count};
}

// Hidden space that is under another object's skin, and nearer to it, is that object's.
static bool is_theirs(const Skin* own, const Skin* others, Vec3 p) {
  Neighbor found;
  if (!kdtree_nearest(&others->tree, (KdQuery){.point = p, .reach = 2 * kCarrierGap}, 1, &found))
    return false;
  return !kdtree_nearest(&own->tree, (KdQuery){.point = p, .reach = sqrt(found.distance2)}, 1,
                         &found) &&
         is_under_skin(others, p);
}

static bool plain_hull(Arena* arena, const Guess* guess, Hull* hull) {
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
  Hull plain;
  if (guess_is_plain(guess) && plain_hull(arena, guess, &plain))
    return (Mesh){plain.vertices, plain.vertex_count, plain.faces, plain.face_count};
  Voxels grid = voxels_create(arena, guess->box, cell_size(guess)), profile = {0};
  const Skin skin = skin_of(arena, guess, points, false),
             others = skin_of(arena, guess, other_points(arena, scene, b, guess), false);
  if (guess->form == FORM_TURNED) {
    const SeenPoints round = on_profile(arena, guess, points, &scene->sight);
    profile = carve_profile(arena, guess, round, &scene->sight);
    back_points(&profile, guess, round, true);
  }
  for (int i = 0; i < voxels_count(&grid); i++) {
    Vec3 p = voxel_center(&grid, i);
    if (voxel_at(&grid, p) < 0) continue;
    grid.solid[i] = guess->form == FORM_TURNED ? is_solid_at(&profile, in_profile(p))
                                               : is_hidden_inside(scene, b, guess, &skin, p);
    const Vec3 placed = transform(guess->frame, p);
    grid.solid[i] = grid.solid[i] && height_above(scene->observation->support, placed) > 0 &&
                    !is_past_rim(&scene->sight, placed) && !is_theirs(&skin, &others, p);
  }
  back_points(&grid, guess, points, false);
  if (guess->form == FORM_TURNED) back_handle(&grid, guess, points, &scene->sight);
  voxels_despeckle(arena, &grid);
  return voxels_surface(arena, &grid);
}
