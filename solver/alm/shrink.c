// A body shrinks only along the normal of its worst overlap, and as a whole, so that its hulls stay
// joined and a bowl does not close in on what it holds.
#include "solver/alm/shrink.h"

#include <stdlib.h>

#include "solver/alm/tuning.h"
#include "solver/contact/pairs.h"
#include "solver/tuning.h"

// How far the body extends behind the front of its hull in the pair, along the pair's normal.
static double depth_behind(const Scene* scene, const Pair* pair, int side, Vec3* back) {
  if (!is_movable(scene, pair->body[side])) return 0;
  const Body* body = &scene->bodies[pair->body[side]];
  const Hull* hull = pair_hull(scene, pair, side);
  Vec3 away = scale(pair->plane.normal, side ? 1 : -1);
  *back = body->vertices[farthest_along(body->vertices, body->vertex_count, away)];
  return dot(
      sub(*back, hull->vertices[farthest_along(hull->vertices, hull->vertex_count, neg(away))]),
      away);
}

static bool part_pair(Scene* scene, const Pair* pair, double gap) {
  Vec3 backs[2] = {0};
  double depth = depth_behind(scene, pair, 0, &backs[0]) + depth_behind(scene, pair, 1, &backs[1]);
  double share = lesser((gap - pair->gap) / depth, kMostShrink);
  Mat3 linear =
      mat_add(mat_identity(), outer(scale(pair->plane.normal, -share), pair->plane.normal));
  for (int side = 0; side < 2; side++) {
    if (!is_movable(scene, pair->body[side])) continue;
    Body* body = &scene->bodies[pair->body[side]];
    Affine squeeze = {linear, sub(backs[side], mat_apply(linear, backs[side]))};
    for (int i = 0; i < body->vertex_count; i++)
      body->vertices[i] = transform(squeeze, body->vertices[i]);
    body->map = compose(squeeze, body->map);
    if (!body_rebuild(body)) return false;
  }
  return true;
}

static int by_gap(const void* a, const void* b) {
  const Pair *p = a, *q = b;
  return p->gap != q->gap ? (p->gap > q->gap) - (p->gap < q->gap) : pair_compare(p, q);
}

bool shrink_apart(Arena* scratch, Scene* scene, double gap) {
  double* reach = NEW(scratch, double, scene->body_count);
  for (int b = 0; b < scene->body_count; b++) reach[b] = gap;
  for (int pass = 0; pass < kShrinkPasses; pass++) {
    Arena mark = *scratch;
    Pairs pairs = pairs_find(scratch, scene, reach, (Pairs){0});
    if (pairs.count) qsort(pairs.items, (size_t)pairs.count, sizeof(Pair), by_gap);
    bool *is_changed = NEW(scratch, bool, scene->body_count), are_apart = true;
    for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
      if (!pair_can_move(scene, pair) || is_changed[pair->body[0]] || is_changed[pair->body[1]])
        continue;
      if (!part_pair(scene, pair, 2 * gap)) return false;
      for (int side = 0; side < 2; side++)
        is_changed[pair->body[side]] = is_movable(scene, pair->body[side]);
      are_apart = false;
    }
    if (are_apart) return true;
    arena_rewind(scratch, mark);
  }
  return false;
}
