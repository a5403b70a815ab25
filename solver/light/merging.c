// Greedy: each step replaces two hulls that touch by the hull around both, and takes the pair that
// buries the surface least. As in the decomposition, a sample's depth is measured along its normal.
#include "solver/light/merging.h"

#include "geometry/distance.h"
#include "solver/decomposition/depths.h"
#include "solver/light/tuning.h"
#include "solver/tuning.h"

typedef struct {
  int first, second;
  Hull hull;
  int* samples;  // those that it covers
  double* depths;
  int count;
} Merge;

typedef struct {
  Arena* arena;
  const Surface* surface;
  const Visibility* visibility;
  Hulls hulls;  // those that were merged have no faces
  LIST(Merge) merges;
  double* depths;  // per sample
} Merging;

static double stray_of(const Merging* m, const Hull* hull) {
  return longest_stray_edge(m->visibility, hull, kMostMergedStray, kMergedStrayDepth);
}

// The area of the surface over which the merged hull would fill space that was seen empty.
static double filled_area(const Merging* m, const Merge* merge) {
  const Surface* surface = m->surface;
  const double deep = kMergedStrayDepth * m->visibility->noise;
  int count = 0;
  for (int k = 0; k < merge->count; k++) {
    const int i = merge->samples[k];
    const Vec3 middle = add_scaled(surface->samples[i], surface->normals[i], merge->depths[k] / 2);
    count += merge->depths[k] > deep && free_space_depth(m->visibility, middle) > deep;
  }
  return count * square(surface->spacing);
}

static bool plan_merge(const Merging* m, int first, int second, Merge* merge) {
  const Hull *a = &m->hulls.items[first], *b = &m->hulls.items[second];
  const Surface* surface = m->surface;
  const int count = a->vertex_count + b->vertex_count;
  Vec3* corners = NEW(m->arena, Vec3, count);
  for (int i = 0; i < count; i++)
    corners[i] = i < a->vertex_count ? a->vertices[i] : b->vertices[i - a->vertex_count];
  *merge = (Merge){first, second, .samples = NEW(m->arena, int, surface->sample_count)};
  if (!hull_approximate(m->arena, corners, count, kHullTolerance * surface->units.detail,
                        2 * kSoleHullVertices, &merge->hull) ||
      stray_of(m, &merge->hull) >
          greater(stray_of(m, a), stray_of(m, b)) + kMostMergedStray * m->visibility->noise)
    return false;
  for (int i = 0; i < surface->sample_count; i++) merge->samples[i] = i;
  merge->count =
      keep_contained(&merge->hull, 0, surface->samples, merge->samples, surface->sample_count);
  merge->depths = NEW(m->arena, double, merge->count);
  sample_depths(surface, merge->samples, merge->count, &merge->hull, merge->depths);
  return filled_area(m, merge) < square(kMostFilledSide * m->visibility->noise);
}

// Lists the merges of hull `second` with the earlier ones that it touches.
static void offer_merges(Merging* m, int second) {
  const double reach = kSeamReach * m->surface->units.detail;
  for (int first = 0; first < second; first++) {
    const Hull *a = &m->hulls.items[first], *b = &m->hulls.items[second];
    Merge merge;
    if (a->face_count && convex_separation(convex_of(a), convex_of(b), reach).distance <= reach &&
        plan_merge(m, first, second, &merge))
      PUSH(m->arena, m->merges, merge);
  }
}

static double cost_of(const Merging* m, const Merge* merge) {
  if (!m->hulls.items[merge->first].face_count || !m->hulls.items[merge->second].face_count)
    return INFINITY;
  double cost = 0;
  for (int k = 0; k < merge->count; k++) {
    const int i = merge->samples[k];
    cost += m->surface->weights[i] * greater(0, square(merge->depths[k]) - square(m->depths[i]));
  }
  return cost;
}

static void apply(Merging* m, Merge merge) {
  for (int k = 0; k < merge.count; k++)
    m->depths[merge.samples[k]] = greater(m->depths[merge.samples[k]], merge.depths[k]);
  m->hulls.items[merge.first].face_count = m->hulls.items[merge.second].face_count = 0;
  PUSH(m->arena, m->hulls, merge.hull);
  offer_merges(m, m->hulls.count - 1);
}

// The latest hulls, which are the largest, come first.
static Hulls present_hulls(const Merging* m) {
  Hulls hulls = {0};
  for (int h = m->hulls.count - 1; h >= 0; h--)
    if (m->hulls.items[h].face_count) PUSH(m->arena, hulls, m->hulls.items[h]);
  return hulls;
}

Stages merge_hulls(Arena* arena, const Surface* surface, const Visibility* visibility, Hulls hulls,
                   double deepest) {
  Merging m = {arena,
               surface,
               visibility,
               {COPY(arena, Hull, hulls.items, hulls.count), hulls.count, hulls.count},
               .depths = NEW(arena, double, surface->sample_count)};
  double weight = 0, error = 0;
  for (int i = 0; i < surface->sample_count; i++) weight += surface->weights[i];
  for (int h = 1; h < hulls.count; h++) offer_merges(&m, h);
  Stages stages = {0};
  PUSH(arena, stages, hulls);
  for (;;) {
    const Merge* best = NULL;
    double least = square(deepest) * weight - error;
    for (const Merge* merge = m.merges.items; merge < m.merges.items + m.merges.count; merge++) {
      const double cost = cost_of(&m, merge);
      if (cost >= least) continue;
      least = cost;
      best = merge;
    }
    if (!best) return stages;
    error += least;
    apply(&m, *best);
    PUSH(arena, stages, present_hulls(&m));
  }
}
