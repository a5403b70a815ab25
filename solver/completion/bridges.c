#include "solver/completion/bridges.h"

#include "core/groups.h"
#include "geometry/distance.h"
#include "geometry/kdtree.h"
#include "geometry/primitive.h"
#include "solver/completion/clusters.h"
#include "solver/tuning.h"

enum { MOST_BRIDGES = 6, MOST_LINES = 10 };

typedef LIST(SeenPoint) SeenList;

static void add_line(Arena* arena, const SeenPoint* from, const SeenPoint* to,
                     const Visibility* visibility, SeenList* line) {
  const int steps =
      (int)lesser(100, distance(from->position, to->position) / (kGrowthStep * visibility->noise));
  for (int k = 1; k < steps; k++) {
    const double t = (double)k / steps;
    const SeenPoint p = {lerp(from->position, to->position, t), from->toward, from->toward};
    if (!is_seen_empty(visibility, p.position, kDepthSlack)) PUSH(arena, *line, p);
  }
}

// The first point's cluster is joined to the nearest other, again and again.
SeenPoints bridge_points(Arena* arena, Arena* scratch, SeenPoints points,
                         const Visibility* visibility) {
  int* groups = link_points(scratch, points);
  Vec3* positions = NEW(scratch, Vec3, points.count);
  int* others = NEW(scratch, int, points.count);
  Neighbor* nearest = NEW(scratch, Neighbor, points.count);
  SeenList bridges = {0};
  for (int pass = 0; pass < MOST_BRIDGES; pass++) {
    int count = 0, best = -1;
    for (int i = 0; i < points.count; i++) {
      if (group_of(groups, i) == 0) continue;
      positions[count] = points.items[i].position;
      others[count++] = i;
    }
    const KdTree tree = kdtree_build(scratch, positions, count);
    double least = INFINITY;
    for (int i = 0; i < points.count; i++) {
      nearest[i].distance2 = INFINITY;
      if (group_of(groups, i) != 0 ||
          !kdtree_nearest(&tree, points.items[i].position,
                          sqrt(least) + kBridgeWidth * points.noise, 1, &nearest[i]))
        continue;
      nearest[i].index = others[nearest[i].index];
      if (nearest[i].distance2 >= least) continue;
      least = nearest[i].distance2;
      best = i;
    }
    if (best < 0) break;
    for (int i = 0, lines = 0; i < points.count && lines < MOST_LINES; i++) {
      if (sqrt(nearest[i].distance2) > sqrt(least) + kBridgeWidth * points.noise) continue;
      add_line(arena, &points.items[i], &points.items[nearest[i].index], visibility, &bridges);
      lines++;
    }
    groups_join(groups, best, nearest[best].index);
  }
  return (SeenPoints){bridges.items, bridges.count, points.noise};
}

static Vec3 middle_of(const Hull* hull) {
  return moments_center(hull_moments(hull));
}

// Gives `hull` one more vertex, a little inside `other`. A primitive stays one, and grows instead,
// if the gap is only a seam. `from` and `nearest` are the points of the two that lie nearest.
static void reach_into(Arena* arena, Hull* hull, const Hull* other, Vec3 from, Vec3 nearest,
                       Units units) {
  const double gap = distance(from, nearest);
  if (hull->primitive && gap < kWidestSeam * units.detail) {
    const Primitive swept =
        primitive_swept(hull->primitive, scale(sub(nearest, from), 1 + units.clearance / gap));
    if (hull_of_primitive(arena, &swept, hull)) return;
  }
  Vec3* points = NEW(arena, Vec3, hull->vertex_count + 1);
  for (int i = 0; i < hull->vertex_count; i++) points[i] = hull->vertices[i];
  const Vec3 middle = middle_of(other);
  points[hull->vertex_count] =
      lerp(nearest, middle, lesser(1, kBridgeDepth * units.detail / distance(nearest, middle)));
  Hull longer;
  if (hull_approximate(arena, points, hull->vertex_count + 1, 0, kSoleHullVertices, &longer))
    *hull = longer;
}

bool hulls_connect(Arena* arena, Hulls hulls, Units units, double tolerance) {
  bool any = false;
  int* groups = groups_create(arena, hulls.count);
  for (int joined = 1; joined < hulls.count; joined++) {
    Separation least = {.distance = INFINITY};
    int pair[2] = {0};
    for (int k = 0; k < hulls.count * hulls.count && least.distance > tolerance; k++) {
      const int i = k / hulls.count, j = k % hulls.count;
      if (group_of(groups, i) != 0 || group_of(groups, j) == 0 ||
          box_gap2(hulls.items[i].box, hulls.items[j].box) >= square(least.distance))
        continue;
      const Separation apart =
          convex_separation(convex_of(&hulls.items[i]), convex_of(&hulls.items[j]), least.distance);
      if (apart.distance >= least.distance) continue;
      least = apart;
      pair[0] = i;
      pair[1] = j;
    }
    groups_join(groups, pair[0], pair[1]);
    if (least.distance <= tolerance) continue;
    any = true;
    // The smaller one grows, unless only the other can without ceasing to be a primitive.
    const Hull *first = &hulls.items[pair[0]], *second = &hulls.items[pair[1]];
    const int growing = !first->primitive != !second->primitive
                            ? !second->primitive
                            : hull_moments(second).volume < hull_moments(first).volume;
    reach_into(arena, &hulls.items[pair[growing]], &hulls.items[pair[!growing]],
               least.point[growing], least.point[!growing], units);
  }
  return any;
}

static int* group_touching(Arena* arena, Hulls hulls, double tolerance) {
  int* groups = groups_create(arena, hulls.count);
  for (int i = 0; i < hulls.count; i++) {
    for (int j = 0; j < i; j++) {
      if (group_of(groups, i) != group_of(groups, j) &&
          convex_separation(convex_of(&hulls.items[i]), convex_of(&hulls.items[j]), tolerance)
                  .distance <= tolerance)
        groups_join(groups, i, j);
    }
  }
  return groups;
}

bool hulls_are_torn(Arena* arena, Hulls hulls, double tolerance) {
  int* groups = group_touching(arena, hulls, tolerance);
  for (int i = 1; i < hulls.count; i++)
    if (group_of(groups, i) != group_of(groups, 0)) return true;
  return false;
}

bool hulls_drop_loose(Arena* arena, Hulls* hulls, double tolerance) {
  int *groups = group_touching(arena, *hulls, tolerance), largest = 0, kept = 0;
  double *volumes = NEW(arena, double, hulls->count), total = 0;
  for (int i = 0; i < hulls->count; i++) {
    const double volume = hull_moments(&hulls->items[i]).volume;
    total += volume;
    volumes[group_of(groups, i)] += volume;
    if (volumes[group_of(groups, i)] > volumes[largest]) largest = group_of(groups, i);
  }
  if (volumes[largest] < (1 - kMostLoose) * total) return false;
  for (int i = 0; i < hulls->count; i++)
    if (group_of(groups, i) == largest) hulls->items[kept++] = hulls->items[i];
  const bool any = kept < hulls->count;
  hulls->count = kept;
  return any;
}
