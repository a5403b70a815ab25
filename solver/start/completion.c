#include "solver/start/completion.h"

#include "geometry/voxels.h"
#include "solver/start/cuboid.h"
#include "solver/tuning.h"

enum { RING_SAMPLES = 24 };

// The half plane of a solid of revolution: x is the radius, z the height, and y is one cell thick.
static Vec3 in_profile(Vec3 p) {
  return vec3(hypot(p.x, p.y), 0, p.z);
}

static double cell_size(const Guess* guess) {
  return greater(kFinestCell, box_diagonal(guess->box) / kCellsAcross);
}

static bool is_ring_empty(const Guess* guess, const Sight* sight, Vec3 place) {
  int empty = 0;
  for (int k = 0; k < RING_SAMPLES; k++) {
    double angle = 2 * M_PI * k / RING_SAMPLES;
    empty += sight_is_empty(
        sight, transform(guess->frame, vec3(place.x * cos(angle), place.x * sin(angle), place.z)),
        kDepthSlack / 2);
  }
  return empty > RING_SAMPLES / 8;
}

// A ring is solid if no camera saw through it, and it is no wider than the points near its height.
static Voxels carve_profile(Arena* arena, const Guess* guess, SeenPoints points,
                            const Sight* sight) {
  const double cell = cell_size(guess);
  Voxels profile = voxels_create(
      arena, (Box){{0, 0, guess->box.low.z}, {guess->box.high.x, 0, guess->box.high.z}}, cell);
  const Affine to_frame = affine_inverse(guess->frame);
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
      profile.solid[i] = place.x < widest + kGuessedWall / 2 && !is_ring_empty(guess, sight, place);
    }
  }
  return profile;
}

static bool is_solid_at(const Voxels* grid, Vec3 p) {
  int index = voxel_at(grid, p);
  return index >= 0 && grid->solid[index];
}

// Whether the points still have solid just behind them when their rings are carved.
static bool is_turned(Arena* scratch, const Guess* guess, SeenPoints points, const Sight* sight) {
  const Voxels profile = carve_profile(scratch, guess, points, sight);
  const Affine to_frame = affine_inverse(guess->frame);
  int backed = 0, across = 0;
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    bool is_backed = false;
    for (int k = 0; k < 4; k++) {
      is_backed |= is_solid_at(
          &profile,
          in_profile(transform(to_frame, add_scaled(p->position, p->normal, -k * kFaceBand / 2))));
    }
    backed += is_backed;
    across += fabs(dot(p->normal, normalize(cross(guess->frame.linear.z,
                                                  sub(p->position, guess->frame.offset))))) > 0.5;
  }
  return backed >= kExplainedTurned * points.count &&
         across < (1 - kExplainedTurned) * points.count;
}

Guess guess_form(Arena* scratch, SeenPoints points, const Sight* sight) {
  Guess block = guess_block(scratch, points);
  if (block.form == FORM_BOX && guess_emptiness(&block, sight) < kEmptyCorners) return block;
  block.form = FORM_CARVED;
  Guess turned = guess_turned(scratch, points);
  return is_turned(scratch, &turned, points, sight) ? turned : block;
}

// Thin walls slip between the cells, so the space just behind each point is made solid.
static void back_points(Voxels* grid, const Guess* guess, SeenPoints points) {
  const Affine to_frame = affine_inverse(guess->frame);
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    for (int k = 1; k <= 3; k++) {
      Vec3 behind = transform(to_frame, add_scaled(p->position, p->normal, -k * kGuessedWall / 3));
      int index = voxel_at(grid, guess->form == FORM_TURNED ? in_profile(behind) : behind);
      if (index >= 0) grid->solid[index] = true;
    }
  }
}

Mesh guess_mesh(Arena* arena, const Guess* guess, SeenPoints points, const Sight* sight) {
  Hull block;
  if (guess->form == FORM_BOX && cuboid_build(arena, mat_identity(), guess->box, &block)) {
    return (Mesh){block.vertices, block.vertex_count, block.faces, block.face_count};
  }
  Voxels grid = voxels_create(arena, guess->box, cell_size(guess)), profile = {0};
  if (guess->form == FORM_TURNED) {
    profile = carve_profile(arena, guess, points, sight);
    back_points(&profile, guess, points);
  }
  for (int i = 0; i < voxels_count(&grid); i++) {
    Vec3 p = voxel_center(&grid, i);
    if (voxel_at(&grid, p) < 0) continue;
    grid.solid[i] = guess->form == FORM_TURNED
                        ? is_solid_at(&profile, in_profile(p))
                        : !sight_is_empty(sight, transform(guess->frame, p), kDepthSlack / 2);
  }
  if (guess->form != FORM_TURNED) back_points(&grid, guess, points);
  voxels_despeckle(arena, &grid);
  return voxels_surface(arena, &grid);
}
