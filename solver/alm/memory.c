#include "solver/alm/memory.h"

#include <stdlib.h>

#include "core/groups.h"
#include "solver/alm/barrier.h"
#include "solver/alm/tuning.h"
#include "solver/objective/objective.h"
#include "solver/seating/forces.h"
#include "solver/tuning.h"

AlmMemory alm_memory_create(Arena* arena, Scene* scene, double clamp) {
  AlmMemory memory = {.scene = scene, .bodies = NEW(arena, BodyMemory, scene->body_count)};
  for (int b = 0; b < scene->body_count; b++) {
    if (!is_movable(scene, b)) continue;
    memory.bodies[b] =
        (BodyMemory){.clamp = clamp,
                     .range = kFirstRange * scene->units.clearance,
                     .damping = kFirstDamping,
                     .match_costs = NEW(arena, double, objective_matches(&scene->bodies[b]))};
  }
  return memory;
}

// Here a force follows from a gap, so a frozen body could not adjust those that hold it. It counts
// as static, and the force step checks its balance afterwards.
static bool must_balance(const Scene* scene, int body) {
  return is_free(scene, body) && is_movable(scene, body);
}

static int hull_size(const Scene* scene, const Pair* pair, int side) {
  const int* first = scene->bodies[pair->body[side]].first_vertex + pair->hull[side];
  return first[1] - first[0];
}

static PairMemory* find_pair(const AlmMemory* memory, const Pair* pair) {
  if (!memory->pairs.count) return NULL;
  return bsearch(pair, memory->pairs.items, (size_t)memory->pairs.count, sizeof(PairMemory),
                 pair_compare);
}

static void replace_pairs(Arena* arena, AlmMemory* memory, Pairs pairs) {
  const Scene* scene = memory->scene;
  const AlmMemory earlier = *memory;
  memory->pairs.count = memory->pairs.capacity = 0;
  for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
    if (!must_balance(scene, pair->body[0]) && !must_balance(scene, pair->body[1])) continue;
    const PairMemory* was = find_pair(&earlier, pair);
    const int count = hull_size(scene, pair, 0) + hull_size(scene, pair, 1);
    PairMemory kept = {
        .clamp = greater(memory->bodies[pair->body[0]].clamp, memory->bodies[pair->body[1]].clamp)};
    if (was) kept = *was;
    kept.pair = *pair;
    kept.slips = was ? COPY(arena, Vec3, was->slips, count) : NEW(arena, Vec3, count);
    PUSH(arena, memory->pairs, kept);
  }
}

// Per body, the widest gap that any of its barriers feels.
static double* felt_gaps(Arena* arena, const AlmMemory* memory) {
  double* gaps = NEW(arena, double, memory->scene->body_count);
  for (int b = 0; b < memory->scene->body_count; b++)
    gaps[b] = barrier_range(memory->bodies[b].clamp);
  for (int i = 0; i < 2 * memory->pairs.count; i++) {
    const PairMemory* kept = &memory->pairs.items[i / 2];
    const int b = kept->pair.body[i % 2];
    if (is_movable(memory->scene, b)) gaps[b] = greater(gaps[b], barrier_range(kept->clamp));
  }
  return gaps;
}

void alm_update_pairs(Arena* arena, AlmMemory* memory) {
  double* reach = felt_gaps(arena, memory);
  for (int b = 0; b < memory->scene->body_count; b++)
    reach[b] = greater(reach[b], 2 * memory->bodies[b].range);
  replace_pairs(arena, memory, pairs_find(arena, memory->scene, reach, (Pairs){0}));
}

// Lets each marked body that cannot stand look farther. Returns whether any does.
static bool look_farther(const Scene* scene, const bool* is_marked, const double* residuals,
                         double* reach) {
  bool any = false;
  for (int b = 0; b < scene->body_count; b++) {
    const double far =
        lesser(kReachShare * scene->bodies[b].radius, kLongestReach * scene->units.noise);
    if (!is_marked[b] || residuals[b] < kMarginalResidual || reach[b] >= far) continue;
    reach[b] = far;
    any = true;
  }
  return any;
}

void alm_widen_clamps(Arena* arena, AlmMemory* memory, const bool* is_marked) {
  Scene* scene = memory->scene;
  double *reach = felt_gaps(arena, memory), *residuals = NEW(arena, double, scene->body_count);
  for (int b = 0; b < scene->body_count; b++)
    if (is_marked[b]) reach[b] = greater(reach[b], kFirstReach * scene->units.noise);
  const ForceOptions options = {.tilt = scene->options.tilt, .regularizer = kWideningRegularizer};
  Pairs pairs;
  Sites sites;
  do {
    pairs = pairs_find(arena, scene, reach, (Pairs){0});
    sites = sites_find(arena, scene, pairs, reach);
    force_step(arena, scene, pairs, sites, options, residuals);
  } while (look_farther(scene, is_marked, residuals, reach));
  replace_pairs(arena, memory, pairs);
  for (const Site* site = sites.items; site < sites.items + sites.count; site++) {
    const Pair* pair = &pairs.items[site->pair];
    PairMemory* kept = find_pair(memory, pair);
    if (kept && site->load >= kWideningLoad &&
        (is_marked[pair->body[0]] || is_marked[pair->body[1]]))
      kept->clamp = greater(kept->clamp, site->gap / kFeltGap);
  }
}

static int by_pair_count(const void* a, const void* b) {
  const AlmIsland *p = a, *q = b;
  return p->pairs.count != q->pairs.count ? q->pairs.count - p->pairs.count
                                          : p->bodies.items[0] - q->bodies.items[0];
}

AlmIslands alm_islands(Arena* arena, const AlmMemory* memory) {
  const Scene* scene = memory->scene;
  PairMemory* pairs = memory->pairs.items;
  int *groups = groups_create(arena, scene->body_count),
      *numbers = NEW(arena, int, scene->body_count);
  for (int p = 0; p < memory->pairs.count; p++) {
    const int* body = pairs[p].pair.body;
    if (is_movable(scene, body[0]) && is_movable(scene, body[1]))
      groups_join(groups, body[0], body[1]);
  }
  AlmIslands islands = {.items = NEW(arena, AlmIsland, scene->body_count)};
  for (int b = 0; b < scene->body_count; b++) {
    if (!is_movable(scene, b)) continue;
    numbers[b] = group_of(groups, b) == b ? islands.count++ : numbers[group_of(groups, b)];
    PUSH(arena, islands.items[numbers[b]].bodies, b);
  }
  for (int p = 0; p < memory->pairs.count; p++) {
    const int* body = pairs[p].pair.body;
    AlmIsland* island = &islands.items[numbers[body[is_movable(scene, body[1])]]];
    PUSH(arena, island->pairs, &pairs[p]);
  }
  qsort(islands.items, (size_t)islands.count, sizeof(AlmIsland), by_pair_count);
  return islands;
}
