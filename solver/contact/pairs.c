#include "solver/contact/pairs.h"

#include <stdlib.h>

#include "core/parallel.h"
#include "geometry/distance.h"
#include "solver/tuning.h"

// The pairs between two bodies.
typedef struct {
  int body[2];
  double reach;
  Arena* arena;
  Pairs pairs;
} BodyPair;

typedef struct {
  const Scene* scene;
  Pairs earlier;
  BodyPair* body_pairs;
} Search;

int pair_compare(const void* a, const void* b) {
  const Pair *p = a, *q = b;
  int keys[4] = {p->body[0] - q->body[0], p->body[1] - q->body[1], p->hull[0] - q->hull[0],
                 p->hull[1] - q->hull[1]};
  return keys[0] ? keys[0] : keys[1] ? keys[1] : keys[2] ? keys[2] : keys[3];
}

int pair_caution(const Scene* scene, const Pair* pair) {
  const int first = pair->body[0] == SUPPORT_BODY ? 0 : scene->bodies[pair->body[0]].caution;
  return imax(first, scene->bodies[pair->body[1]].caution);
}

double pair_friction(const Scene* scene, const Pair* pair) {
  double first = pair->body[0] == SUPPORT_BODY ? scene->observation->support_friction
                                               : scene->bodies[pair->body[0]].object->friction;
  return greater(first, scene->bodies[pair->body[1]].object->friction) *
         pow(kCautiousCone, pair_caution(scene, pair));
}

static Convex shifted(const Hull* hull, Vec3 shift) {
  return (Convex){hull->vertices, hull->vertex_count, shift};
}

// Puts the plane with this normal midway between the hulls.
static void set_plane(Pair* pair, const Hull* a, const Hull* b, Vec3 normal) {
  Vec3 top = a->vertices[farthest_along(a->vertices, a->vertex_count, normal)];
  Vec3 bottom = b->vertices[farthest_along(b->vertices, b->vertex_count, neg(normal))];
  pair->gap = dot(sub(bottom, top), normal);
  pair->plane = plane_through(lerp(top, bottom, 0.5), normal);
  Vec3 origin = box_diagonal(a->box) < box_diagonal(b->box) ? top : bottom;
  pair->origin = add_scaled(origin, normal, -height_above(pair->plane, origin));
}

static void meet_support(const Scene* scene, BodyPair* bodies) {
  const Body* body = &scene->bodies[bodies->body[1]];
  const Plane top = scene->observation->support;
  for (int h = 0; h < body->hull_count; h++) {
    const Hull* hull = &body->hulls[h];
    Vec3 lowest =
        hull->vertices[farthest_along(hull->vertices, hull->vertex_count, neg(top.normal))];
    Pair pair = {{SUPPORT_BODY, bodies->body[1]},
                 {0, h},
                 {top.normal, top.offset - kClearance / 2},
                 lowest,
                 height_above(top, lowest)};
    if (pair.gap <= bodies->reach) PUSH(bodies->arena, bodies->pairs, pair);
  }
}

static Vec3 normal_in_overlap(const Search* search, const Pair* pair, const Hull* a,
                              const Hull* b) {
  Vec3 normal = overlap_normal(a, b);
  if (!search->earlier.count) return normal;
  const Pair* earlier = bsearch(pair, search->earlier.items, (size_t)search->earlier.count,
                                sizeof(Pair), pair_compare);
  if (!earlier) return normal;
  double depth = -gap_along(convex_of(a), convex_of(b), normal);
  return -gap_along(convex_of(a), convex_of(b), earlier->plane.normal) < 1.5 * depth + kClearance
             ? earlier->plane.normal
             : normal;
}

// Lists the pairs as they would be with the second body moved by `shift`. Returns the deepest
// overlap.
static double pair_hulls(const Search* search, BodyPair* bodies, Vec3 shift) {
  const Body *first = &search->scene->bodies[bodies->body[0]],
             *second = &search->scene->bodies[bodies->body[1]];
  const double reach = bodies->reach + norm(shift);
  double deepest = 0;
  bodies->pairs.count = 0;
  for (int i = 0; i < first->hull_count; i++) {
    for (int j = 0; j < second->hull_count; j++) {
      const Hull *a = &first->hulls[i], *b = &second->hulls[j];
      if (box_gap2(a->box, b->box) > square(reach)) continue;
      Separation apart = convex_separation(convex_of(a), shifted(b, shift), reach);
      if (apart.distance > reach) continue;
      Pair pair = {.body = {bodies->body[0], bodies->body[1]}, .hull = {i, j}};
      set_plane(&pair, a, b,
                apart.distance > 0 ? apart.normal : normal_in_overlap(search, &pair, a, b));
      deepest = greater(deepest, -pair.gap);
      if (pair.gap <= bodies->reach) PUSH(bodies->arena, bodies->pairs, pair);
    }
  }
  return deepest;
}

static bool are_apart(const Body* first, const Body* second, Vec3 shift) {
  for (const Hull* b = second->hulls; b < second->hulls + second->hull_count; b++) {
    Box box = {add(b->box.low, shift), add(b->box.high, shift)};
    for (const Hull* a = first->hulls; a < first->hulls + first->hull_count; a++) {
      if (box_gap2(a->box, box) == 0 &&
          convex_separation(convex_of(a), shifted(b, shift), 0).distance == 0)
        return false;
    }
  }
  return true;
}

// Each hull's own shortest way out of a deep overlap may lead to another side of a thin wall. This
// finds one short move of the whole second body that frees them all.
static bool find_way_out(const Search* search, const BodyPair* bodies, double deepest,
                         Vec3* shift) {
  enum { MAX_WAYS = 16 };
  const Body *first = &search->scene->bodies[bodies->body[0]],
             *second = &search->scene->bodies[bodies->body[1]];
  Vec3 ways[MAX_WAYS] = {{0, 0, 1}, {0, 0, -1}};
  int count = 3;
  for (int p = 0; p < bodies->pairs.count; p++) {
    const Pair* pair = &bodies->pairs.items[p];
    if (pair->gap >= 0) continue;
    ways[2] = add_scaled(ways[2], pair->plane.normal, -pair->gap);
    bool is_new = count < MAX_WAYS;
    for (int w = 3; w < count; w++) is_new &= dot(ways[w], pair->plane.normal) < 0.95;
    if (is_new) ways[count++] = pair->plane.normal;
  }
  ways[2] = normalize(ways[2]);
  for (int step = 0; deepest * pow(1.25, step) < kLongestWayOut; step++) {
    for (int w = 0; w < count; w++) {
      *shift = scale(ways[w], 1.05 * deepest * pow(1.25, step));
      if (are_apart(first, second, *shift)) return true;
    }
  }
  return false;
}

static void find_for_bodies(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Search* search = context;
  BodyPair* bodies = &search->body_pairs[index];
  if (bodies->body[0] == SUPPORT_BODY) {
    meet_support(search->scene, bodies);
    return;
  }
  Vec3 shift = {0};
  double deepest = pair_hulls(search, bodies, shift);
  if (deepest > kDeepOverlap && bodies->pairs.count > 1 &&
      find_way_out(search, bodies, deepest, &shift)) {
    pair_hulls(search, bodies, shift);
  }
}

Pairs pairs_find(Arena* arena, const Scene* scene, const double* reach, Pairs earlier) {
  LIST(BodyPair) body_pairs = {0};
  for (int i = SUPPORT_BODY; i < scene->body_count; i++) {
    for (int j = i + 1; j < scene->body_count; j++) {
      if (!is_free(scene, i) && !is_free(scene, j)) continue;
      double within = i == SUPPORT_BODY ? reach[j] : greater(reach[i], reach[j]);
      if (i != SUPPORT_BODY &&
          box_gap2(scene->bodies[i].box, scene->bodies[j].box) > square(within))
        continue;
      PUSH(arena, body_pairs, (BodyPair){{i, j}, within, arena_child(arena), {0}});
    }
  }
  Search search = {scene, earlier, body_pairs.items};
  parallel_for(scene->options.threads, body_pairs.count, find_for_bodies, &search);
  Pairs pairs = {0};
  for (int m = 0; m < body_pairs.count; m++) {
    for (int p = 0; p < body_pairs.items[m].pairs.count; p++)
      PUSH(arena, pairs, body_pairs.items[m].pairs.items[p]);
  }
  return pairs;
}
