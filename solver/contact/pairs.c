#include "solver/contact/pairs.h"

#include <stdlib.h>

#include "core/groups.h"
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
  int keys[4] = {p->body[1] - q->body[1], p->body[0] - q->body[0], p->hull[0] - q->hull[0],
                 p->hull[1] - q->hull[1]};
  return keys[0] ? keys[0] : keys[1] ? keys[1] : keys[2] ? keys[2] : keys[3];
}

Margin pair_margin(const Scene* scene, const Pair* pair) {
  const Margin a = scene->bodies[pair->body[0]].margin, b = scene->bodies[pair->body[1]].margin;
  return (Margin){greater(a.tilt, b.tilt), greater(a.friction, b.friction),
                  greater(a.wall_cost, b.wall_cost), greater(a.force_cost, b.force_cost)};
}

double pair_friction(const Scene* scene, const Pair* pair) {
  const Body *a = &scene->bodies[pair->body[0]], *b = &scene->bodies[pair->body[1]];
  return greater(a->object->friction, b->object->friction) *
         (1 - pair_margin(scene, pair).friction);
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

// Fixes the pair's plane to a face of `a`, if every vertex of `b` lies over that one face.
static bool fix_plane(Pair* pair, const Hull* a, const Hull* b) {
  Pair fixed = *pair;
  fixed.gap = -INFINITY;
  for (const Plane* face = a->planes; face < a->planes + a->face_count; face++) {
    const Vec3 lowest =
        b->vertices[farthest_along(b->vertices, b->vertex_count, neg(face->normal))];
    if (height_above(*face, lowest) <= fixed.gap) continue;
    fixed.gap = height_above(*face, lowest);
    fixed.plane = *face;
    fixed.origin = lowest;
  }
  for (const Vec3* p = b->vertices; p < b->vertices + b->vertex_count; p++) {
    const Vec3 foot = add_scaled(*p, fixed.plane.normal, -height_above(fixed.plane, *p));
    if (hull_height(a, foot) > 1e-9) return false;
  }
  *pair = fixed;
  return pair->is_fixed = true;
}

static Vec3 normal_in_overlap(const Search* search, const Pair* pair, const Hull* a,
                              const Hull* b) {
  Vec3 normal = overlap_normal(a, b);
  if (!search->earlier.count) return normal;
  const Pair* earlier = bsearch(pair, search->earlier.items, (size_t)search->earlier.count,
                                sizeof(Pair), pair_compare);
  if (!earlier) return normal;
  double depth = -gap_along(convex_of(a), convex_of(b), normal);
  return -gap_along(convex_of(a), convex_of(b), earlier->plane.normal) <
                 1.5 * depth + search->scene->units.clearance
             ? earlier->plane.normal
             : normal;
}

// Lists the pairs as they would be with the second body moved by `shift`. Returns the deepest
// overlap.
static double pair_hulls(const Search* search, BodyPair* both, Vec3 shift) {
  const Body *first = &search->scene->bodies[both->body[0]],
             *second = &search->scene->bodies[both->body[1]];
  const double reach = both->reach + norm(shift);
  double deepest = 0;
  both->pairs.count = 0;
  for (int i = 0; i < first->hull_count; i++) {
    for (int j = 0; j < second->hull_count; j++) {
      const Hull *a = &first->hulls[i], *b = &second->hulls[j];
      if (box_gap2(a->box, b->box) > square(reach)) continue;
      Pair pair = {.body = {both->body[0], both->body[1]}, .hull = {i, j}};
      if (!first->is_frozen || norm2(shift) > 0 || !fix_plane(&pair, a, b)) {
        Separation apart = convex_separation(convex_of(a), shifted(b, shift), reach);
        if (apart.distance > reach) continue;
        set_plane(&pair, a, b,
                  apart.distance > 0 ? apart.normal : normal_in_overlap(search, &pair, a, b));
        deepest = greater(deepest, -pair.gap);
      }
      if (pair.gap <= both->reach) PUSH(both->arena, both->pairs, pair);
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

// In a deep overlap, the hulls' own shortest separations may lead to opposite sides of a thin wall.
// This finds one short translation of the whole second body that separates them all.
static bool find_way_out(const Search* search, const BodyPair* both, double deepest, Vec3* shift) {
  enum { MAX_WAYS = 16 };
  const Body *first = &search->scene->bodies[both->body[0]],
             *second = &search->scene->bodies[both->body[1]];
  Vec3 ways[MAX_WAYS] = {{0, 0, 1}, {0, 0, -1}};
  int count = 3;
  for (int p = 0; p < both->pairs.count; p++) {
    const Pair* pair = &both->pairs.items[p];
    if (pair->gap >= 0) continue;
    ways[2] = add_scaled(ways[2], pair->plane.normal, -pair->gap);
    bool is_new = count < MAX_WAYS;
    for (int w = 3; w < count; w++) is_new &= dot(ways[w], pair->plane.normal) < 0.95;
    if (is_new) ways[count++] = pair->plane.normal;
  }
  ways[2] = normalize(ways[2]);
  for (int step = 0; deepest * pow(1.25, step) < kLongestWayOut * search->scene->units.noise;
       step++) {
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
  BodyPair* both = &search->body_pairs[index];
  Vec3 shift = {0};
  double deepest = pair_hulls(search, both, shift);
  if (deepest > kDeepOverlap * search->scene->units.noise && both->pairs.count > 1 &&
      find_way_out(search, both, deepest, &shift)) {
    pair_hulls(search, both, shift);
  }
}

// Marks all objects of each group that has a marked one.
static void mark_groups(Arena* arena, int* groups, int count, bool* marked) {
  bool* has_marked = NEW(arena, bool, count);
  for (int b = 0; b < count; b++) has_marked[group_of(groups, b)] |= marked[b];
  for (int b = 0; b < count; b++) marked[b] = has_marked[group_of(groups, b)];
}

bool* pairs_spread(Arena* arena, const Scene* scene, Pairs pairs, const bool* marked,
                   bool is_wide) {
  bool* spread = NEW(arena, bool, scene->body_count);
  int* groups = groups_create(arena, scene->object_count);
  for (int b = 0; b < scene->object_count; b++) spread[b] = marked[b];
  for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
    if (pair->body[0] >= scene->object_count) continue;
    groups_join(groups, pair->body[0], pair->body[1]);
    for (int side = 0; side < 2; side++) spread[pair->body[side]] |= marked[pair->body[!side]];
  }
  if (is_wide) mark_groups(arena, groups, scene->object_count, spread);
  return spread;
}

Pairs pairs_find(Arena* arena, const Scene* scene, const double* reach, Pairs earlier) {
  return pairs_find_around(arena, scene, reach, earlier, NULL);
}

Pairs pairs_find_around(Arena* arena, const Scene* scene, const double* reach, Pairs earlier,
                        bool* involved) {
  LIST(BodyPair) body_pairs = {0};
  int* groups = groups_create(arena, scene->object_count);
  Box* boxes = NEW(arena, Box, scene->body_count);
  for (int b = 0; b < scene->body_count; b++) boxes[b] = scene->bodies[b].box;
  for (int j = 0; j < scene->object_count; j++) {
    for (int k = 0; k < j + scene->body_count - scene->object_count; k++) {
      const int i = k < j ? k : scene->object_count + k - j;
      const double within = greater(reach[i], reach[j]);
      if (boxes[i].low.x - boxes[j].high.x > within || boxes[j].low.x - boxes[i].high.x > within ||
          box_gap2(boxes[i], boxes[j]) > square(within) ||
          (!is_free(scene, i) && !is_free(scene, j)))
        continue;
      PUSH(arena, body_pairs, (BodyPair){{i, j}, within, NULL, {0}});
      if (k < j) groups_join(groups, i, j);
    }
  }
  if (involved) mark_groups(arena, groups, scene->object_count, involved);
  int kept = 0;
  for (int m = 0; m < body_pairs.count; m++) {
    if (involved && !involved[body_pairs.items[m].body[1]]) continue;
    body_pairs.items[kept] = body_pairs.items[m];
    body_pairs.items[kept++].arena = arena_child(arena);
  }
  body_pairs.count = kept;
  Search search = {scene, earlier, body_pairs.items};
  parallel_for(scene->options.threads, body_pairs.count, find_for_bodies, &search);
  Pairs pairs = {0};
  for (int m = 0; m < body_pairs.count; m++) {
    for (int p = 0; p < body_pairs.items[m].pairs.count; p++)
      PUSH(arena, pairs, body_pairs.items[m].pairs.items[p]);
  }
  return pairs;
}
