// A body's shares. Cutting its hulls against each other is slow, and seating moves them little from
// one round to the next. So the last cut is kept, and follows the body for as long as its shape
// stays nearly the same.
#include <string.h>

#include "geometry/union.h"
#include "solver/body.h"
#include "solver/tuning.h"

// The arrays are per vertex and per hull.
struct LastCut {
  bool is_made;
  Affine map;
  Vec3* vertices;
  Moments *shares, *wholes;
};

LastCut* last_cut_create(Arena* arena, const Body* body) {
  const LastCut cut = {.vertices = NEW(arena, Vec3, body->vertex_count),
                       .shares = NEW(arena, Moments, body->hull_count),
                       .wholes = NEW(arena, Moments, body->hull_count)};
  return COPY(arena, LastCut, &cut, 1);
}

static Affine change_since_cut(const Body* body) {
  return compose(body->map, affine_inverse(body->last_cut->map));
}

static bool fits_last_cut(const Body* body) {
  if (!body->last_cut->is_made) return false;
  const Affine change = change_since_cut(body);
  double sum = 0;
  for (int i = 0; i < body->vertex_count; i++)
    sum += distance2(transform(change, body->last_cut->vertices[i]), body->vertices[i]);
  return sum < body->vertex_count * square(kMostReshaping * body->units.detail);
}

static void cut_hulls(const Body* body, Arena* scratch) {
  LastCut* cut = body->last_cut;
  cut->is_made = true;
  cut->map = body->map;
  memcpy(cut->vertices, body->vertices, (size_t)body->vertex_count * sizeof(Vec3));
  const Moments* shares = union_build(scratch, body->hulls, body->hull_count).shares;
  for (int h = 0; h < body->hull_count; h++) {
    cut->shares[h] = shares[h];
    cut->wholes[h] = hull_moments(&body->hulls[h]);
  }
}

const Moments* body_hull_shares(const Body* body, Arena* scratch) {
  Moments* shares = NEW(scratch, Moments, body->hull_count);
  if (body->hull_count == 1) {
    *shares = hull_moments(body->hulls);
    return shares;
  }
  const LastCut* cut = body->last_cut;
  if (!fits_last_cut(body)) {
    cut_hulls(body, scratch);
    return cut->shares;
  }
  // Each share takes its part of what its hull has gained beyond the map's change.
  const Affine change = change_since_cut(body);
  for (int h = 0; h < body->hull_count; h++) {
    const Moments gain =
        moments_add(hull_moments(&body->hulls[h]), moments_transform(cut->wholes[h], change), -1);
    shares[h] = moments_add(moments_transform(cut->shares[h], change), gain,
                            cut->shares[h].volume / cut->wholes[h].volume);
  }
  return shares;
}

void body_weigh(Body* body, Arena* scratch) {
  const Moments* shares = body_hull_shares(body, scratch);
  for (int h = 0; h < body->hull_count; h++) body->shares[h] = shares[h];
  moments_match(body->shares, body->hull_count,
                moments_transform(body->enclosed, mesh_placement(body)));
  if (!body->is_frozen) body_limit_densities(body);
}
