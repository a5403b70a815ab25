#include "scene/seen_points.h"

#include "core/statistics.h"

// Among random points, the median distance to the fourth neighbour covers all but a few percent of
// the surface. It is measured at this many of them.
enum { NEIGHBORS = 5, PROBES = 64 };

SeenSurface seen_surface_create(Arena* arena, SeenPoints points, Affine pose) {
  SeenSurface surface = {
      .points = {NEW(arena, SeenPoint, points.count), points.count, points.noise}};
  Vec3* positions = NEW(arena, Vec3, points.count);
  for (int i = 0; i < points.count; i++) {
    surface.points.items[i] = seen_point_transform(pose, points.items[i]);
    positions[i] = surface.points.items[i].position;
  }
  surface.tree = kdtree_build(arena, positions, points.count);
  double distances[PROBES];
  const int probes = imin(PROBES, points.count);
  for (int i = 0; i < probes; i++) {
    Neighbor found[NEIGHBORS];
    const int count = kdtree_nearest(&surface.tree, positions[i], INFINITY, NEIGHBORS, found);
    distances[i] = sqrt(found[count - 1].distance2);
  }
  if (probes) surface.spacing = quantile(distances, probes, 0.5);
  return surface;
}

typedef struct {
  const SeenPoint* items;
  Vec3 p, normal;
  double band;
} Patch;

static bool passes_near(const void* context, int index) {
  const Patch* patch = context;
  const SeenPoint* seen = &patch->items[index];
  return dot(seen->normal, patch->normal) >= 0 &&
         fabs(dot(sub(patch->p, seen->position), seen->normal)) <= patch->band;
}

int seen_surface_at(const SeenSurface* surface, Vec3 p, Vec3 normal, double band) {
  const Patch patch = {surface->points.items, p, normal, band};
  const KdQuery query = {p, hypot(surface->spacing, band), passes_near, &patch};
  Neighbor found;
  return surface->points.count && kdtree_search(&surface->tree, query, 1, &found) ? found.index
                                                                                  : -1;
}
