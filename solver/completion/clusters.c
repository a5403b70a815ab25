#include "solver/completion/clusters.h"

#include "core/groups.h"
#include "core/statistics.h"
#include "geometry/kdtree.h"
#include "solver/completion/spill.h"
#include "solver/tuning.h"

enum { NEAREST = 8, BRIDGE_SAMPLES = 16 };

typedef struct {
  int count, on_scenery;
  Vec3 middle;
  Box box;
} Cluster;

int* link_points(Arena* arena, SeenPoints points) {
  Vec3* positions = NEW(arena, Vec3, points.count);
  double* spacings = NEW(arena, double, points.count);
  Neighbor(*found)[NEAREST] = arena_alloc(arena, (size_t)points.count, sizeof *found);
  for (int i = 0; i < points.count; i++) positions[i] = points.items[i].position;
  const KdTree tree = kdtree_build(arena, positions, points.count);
  const int near = imin(NEAREST, points.count);
  double usual = 0;
  for (int i = 0; i < points.count; i++) {
    kdtree_patch(&tree, positions[i], INFINITY, near, &usual, found[i]);
    spacings[i] = sqrt(found[i][near - 1].distance2);
  }
  const double link = greater(2 * quantile(spacings, points.count, 0.5), kFarExit * points.noise);
  int* groups = groups_create(arena, points.count);
  for (int i = 0; i < points.count * near; i++) {
    if (found[i / near][i % near].distance2 < square(link))
      groups_join(groups, i / near, found[i / near][i % near].index);
  }
  return groups;
}

// Whether the line between two clusters is hidden, and much of it by another object. The line to
// mislabelled background pixels runs behind the object itself.
static bool is_bridged(const Visibility* visibility, int object, Vec3 from, Vec3 to) {
  int covered = 0;
  for (int k = 0; k < BRIDGE_SAMPLES; k++) {
    const Vec3 p = lerp(from, to, (k + 0.5) / BRIDGE_SAMPLES);
    if (is_seen_empty(visibility, p, 2 * kDepthSlack)) return false;
    covered += !is_behind_object(visibility, p, object);
  }
  return covered >= kCoveredBridge * BRIDGE_SAMPLES;
}

// The larger a cluster, the farther off it may be.
static bool is_near(const Cluster* cluster, const Cluster* largest) {
  const double allowed =
      3 * sqrt((double)cluster->count / largest->count) * box_diagonal(largest->box);
  return box_gap2(cluster->box, largest->box) <= square(allowed);
}

SeenPoints main_clusters(Arena* arena, const Scene* scene, int object) {
  const SeenPoints points =
      without_spill(arena, &scene->visibility, scene->bodies[object].points, object);
  int* groups = link_points(arena, points);
  Cluster *clusters = NEW(arena, Cluster, points.count), *largest = clusters;
  for (int i = 0; i < points.count; i++) {
    const Vec3 p = points.items[i].position;
    Cluster* cluster = &clusters[group_of(groups, i)];
    cluster->box = box_include(cluster->count++ ? cluster->box : box_empty(), p);
    cluster->middle = lerp(cluster->middle, p, 1.0 / cluster->count);
    cluster->on_scenery += scenery_height(scene, p) < kSpillBand * points.noise;
    if (cluster->count > largest->count) largest = cluster;
  }
  bool* is_kept = NEW(arena, bool, points.count);
  for (int g = 0; g < points.count; g++) {
    const Cluster* cluster = &clusters[g];
    const bool is_spill = cluster->on_scenery > kSpillShare * cluster->count &&
                          largest->on_scenery < kSpillShare * largest->count;
    is_kept[g] = cluster->count > kLeastCluster * largest->count && !is_spill &&
                 (is_near(cluster, largest) ||
                  (scenery_height(scene, cluster->middle) > kSceneryBand * points.noise &&
                   is_bridged(&scene->visibility, object, cluster->middle, largest->middle)));
  }
  SeenPoints kept = {NEW(arena, SeenPoint, points.count), 0, points.noise};
  for (int i = 0; i < points.count; i++)
    if (is_kept[group_of(groups, i)]) kept.items[kept.count++] = points.items[i];
  return kept;
}
