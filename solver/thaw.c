#include "solver/thaw.h"

#include "solver/tuning.h"

static bool thaw(Scene* scene, int b) {
  if (b >= scene->object_count || is_movable(scene, b)) return false;
  scene->bodies[b].is_frozen = false;
  return true;
}

void thaw_overlapped(Arena* scratch, Scene* scene) {
  if (!scene->options.frozen) return;
  const Arena mark = *scratch;
  const Pairs pairs =
      pairs_find(scratch, scene, NEW(scratch, double, scene->body_count), (Pairs){0});
  for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
    for (int side = 0; side < 2 && pair->gap < -scene->units.noise; side++)
      thaw(scene, pair->body[side]);
  }
  arena_rewind(scratch, mark);
}

// A frozen body may have been seated without its full margin, so only upright gravity counts.
static bool cannot_stand(const Scene* scene, const Seating* seating, int b) {
  return is_free(scene, b) && seating->residuals[b] >= kSeatedResidual;
}

bool thaw_unseated(Scene* scene, const Seating* seating) {
  bool any = false;
  for (int b = 0; b < scene->object_count; b++)
    if (cannot_stand(scene, seating, b)) any |= thaw(scene, b);
  const Pairs pairs = seating->pairs;
  for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
    const bool is_wrong = pair->gap < 0 || cannot_stand(scene, seating, pair->body[0]) ||
                          cannot_stand(scene, seating, pair->body[1]);
    for (int side = 0; side < 2 && is_wrong; side++) any |= thaw(scene, pair->body[side]);
  }
  return any;
}
