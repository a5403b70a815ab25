#include "solver/variants/walls.h"

#include "geometry/distance.h"
#include "solver/variants/tuning.h"

enum { MOST_PROJECTIONS = 30 };

// The direction from `own` to `other`; false if they are farther apart than `reach`. Both sides of
// a pair must get the same, so the hull of the earlier body always goes first.
static bool direction_to(const Hull* own, const Hull* other, bool is_earlier, double reach,
                         Vec3* normal) {
  const Hull *first = is_earlier ? own : other, *second = is_earlier ? other : own;
  if (box_gap2(own->box, other->box) > square(reach)) return false;
  const Separation apart = convex_separation(convex_of(first), convex_of(second), reach);
  if (apart.distance > reach) return false;
  *normal =
      scale(apart.distance > 0 ? apart.normal : overlap_normal(first, second), is_earlier ? 1 : -1);
  return true;
}

static void add_neighbor(Arena* arena, const Shape* shape, int b, const Hull* own, int other,
                         Surroundings around, Walls* walls) {
  const double kept = kKeptGap * shape->units.clearance;
  const double reach = around.reaches[b] + around.reaches[other] + kept;
  const Affine to_body = affine_inverse(shape->estimate->bodies[b].pose);
  for (int h = 0; h < shape->estimate->bodies[other].hull_count; h++) {
    const Hull* theirs = &around.hulls[other][h];
    Vec3 normal;
    if (!direction_to(own, theirs, b < other, reach, &normal)) continue;
    const double spare = greater(0, gap_along(convex_of(own), convex_of(theirs), normal) - kept);
    const Vec3 nearest = own->vertices[farthest_along(own->vertices, own->vertex_count, normal)];
    const Vec3 limit = add_scaled(nearest, normal, around.reaches[other] > 0 ? spare / 2 : spare);
    PUSH(arena, *walls,
         (Wall){plane_transform(to_body, plane_through(limit, normal)),
                kWallSlack * shape->units.clearance});
  }
}

void walls_add_neighbors(Arena* arena, const Shape* shape, int h, Surroundings around,
                         Walls* walls) {
  for (int m = 0; m < shape->members.count; m++) {
    const int b = shape->members.items[m];
    for (int other = 0; other < shape->estimate->body_count; other++)
      if (other != b) add_neighbor(arena, shape, b, &around.hulls[b][h], other, around, walls);
  }
}

// Projects the end onto the wall that it passes most, again and again. That need not converge, so
// the move is then cut short at the first wall that it still passes.
Vec3 walls_limit_move(Walls walls, Vec3 start, Vec3 wish) {
  Vec3 end = add(start, wish);
  for (int pass = 0; pass < MOST_PROJECTIONS; pass++) {
    const Wall* worst = NULL;
    double most = 0;
    for (const Wall* wall = walls.items; wall < walls.items + walls.count; wall++) {
      const double excess = height_above(wall->plane, end) - wall->slack;
      if (excess <= most) continue;
      most = excess;
      worst = wall;
    }
    if (!worst) break;
    end = add_scaled(end, worst->plane.normal, -height_above(worst->plane, end));
  }
  double share = lesser(1, norm(wish) / greater(distance(start, end), 1e-12));
  for (const Wall* wall = walls.items; wall < walls.items + walls.count; wall++) {
    const double from = height_above(wall->plane, start), to = height_above(wall->plane, end);
    if (to > wall->slack && to > from)
      share = lesser(share, greater(0, wall->slack - from) / (to - from));
  }
  return scale(sub(end, start), share);
}
