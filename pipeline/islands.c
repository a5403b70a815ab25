#include "pipeline/islands.h"

#include <stdlib.h>

#include "core/groups.h"
#include "geometry/distance.h"

// Objects within this distance, in metres, share an island. A nudge moves each of two neighbours by
// up to 2 mm, and in the other runs they have failed long before they could meet.
static const double kIslandGap = 5e-3;

typedef struct {
  Hull* hulls;  // in the model's frame
  int count;
  Box box;
} Placed;

static Placed place(Arena* arena, const EstimatedBody* body) {
  Placed placed = {NEW(arena, Hull, body->hull_count), body->hull_count, box_empty()};
  for (int h = 0; h < placed.count; h++) {
    placed.hulls[h] = hull_transform(arena, &body->hulls[h], body->pose);
    placed.box =
        box_include(box_include(placed.box, placed.hulls[h].box.low), placed.hulls[h].box.high);
  }
  return placed;
}

static bool are_near(const Placed* a, const Placed* b) {
  if (box_gap2(a->box, b->box) > square(kIslandGap)) return false;
  for (const Hull* p = a->hulls; p < a->hulls + a->count; p++) {
    for (const Hull* q = b->hulls; q < b->hulls + b->count; q++) {
      if (box_gap2(p->box, q->box) <= square(kIslandGap) &&
          convex_separation(convex_of(p), convex_of(q), kIslandGap).distance <= kIslandGap)
        return true;
    }
  }
  return false;
}

static int* find_piles(Arena* arena, const Estimate* estimate) {
  int* piles = groups_create(arena, estimate->body_count);
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    if (!estimate->bodies[at->body[0]].is_static && !estimate->bodies[at->body[1]].is_static)
      groups_join(piles, at->body[0], at->body[1]);
  }
  return piles;
}

static int larger_first(const void* a, const void* b) {
  const ObjectIsland *p = a, *q = b;
  return p->objects.count != q->objects.count ? q->objects.count - p->objects.count
                                              : p->objects.items[0] - q->objects.items[0];
}

ObjectIslands object_islands_find(Arena* arena, const Estimate* estimate, bool is_whole) {
  const int count = estimate->object_count;
  Arena* scratch = arena_child(arena);
  int *piles = find_piles(scratch, estimate), *groups = COPY(scratch, int, piles, count);
  Placed* placed = NEW(scratch, Placed, count);
  for (int b = 0; b < count; b++) {
    placed[b] = place(scratch, &estimate->bodies[b]);
    for (int a = 0; a < b; a++) {
      if (is_whole ||
          (group_of(groups, a) != group_of(groups, b) && are_near(&placed[a], &placed[b])))
        groups_join(groups, a, b);
    }
  }
  ObjectIslands islands = {NEW(arena, ObjectIsland, count + 1), 0, count + 1};
  int *numbers = NEW(scratch, int, count), *pile_sizes = NEW(scratch, int, count);
  for (int b = 0; b < count; b++) {
    if (group_of(groups, b) == b) numbers[b] = islands.count++;
    ObjectIsland* island = &islands.items[numbers[group_of(groups, b)]];
    PUSH(arena, island->objects, b);
    island->largest_pile = imax(island->largest_pile, ++pile_sizes[group_of(piles, b)]);
  }
  qsort(islands.items, (size_t)islands.count, sizeof *islands.items, larger_first);
  islands.count = imax(islands.count, 1);
  arena_release(scratch);
  return islands;
}

Model model_of_island(Arena* arena, const Model* model, const ObjectIsland* island) {
  Model part = *model;
  part.object_count = island->objects.count;
  part.body_count = part.object_count + model->body_count - model->object_count;
  part.bodies = NEW(arena, ModelBody, part.body_count);
  for (int b = 0; b < part.body_count; b++) {
    part.bodies[b] =
        model->bodies[b < part.object_count ? island->objects.items[b]
                                            : b - part.object_count + model->object_count];
  }
  return part;
}
