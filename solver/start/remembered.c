#include "solver/start/remembered.h"

#include "solver/tuning.h"

SeenPoints with_remembered_points(Arena* arena, const Scene* scene, int b) {
  const SeenPoints own = scene->bodies[b].points;
  const SeenSurface* remembered = scene->observation->remembered;
  if (!remembered || !remembered[b].points.count) return own;
  const SeenSurface present = seen_surface_create(arena, own, affine_identity());
  LIST(SeenPoint) added = {0};
  for (int i = 0; i < remembered[b].points.count; i++) {
    const SeenPoint seen = remembered[b].points.items[i];
    if (seen_surface_at(&present, seen.position, seen.normal, kMissed * own.noise) < 0 &&
        !is_seen_empty(&scene->visibility, seen.position, kMissed))
      PUSH(arena, added, seen);
  }
  const int count = own.count + added.count;
  SeenPoints all = {NEW(arena, SeenPoint, count), count, own.noise};
  for (int i = 0, taken = 0; i < count; i++) {
    const bool is_own = taken < own.count && (long)taken * count <= (long)i * own.count;
    all.items[i] = is_own ? own.items[taken] : added.items[i - taken];
    taken += is_own;
  }
  return all;
}
