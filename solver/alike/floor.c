#include "solver/alike/floor.h"

#include "solver/alike/look.h"
#include "solver/alike/tuning.h"
#include "solver/objective/objective.h"

SeenPoints points_with_floor(Arena* arena, const Scene* scene, const Body* body) {
  const Surface surface = body_surface(arena, body, kFloorSamples);
  SeenPoints points = body->points;
  points.count = imin(points.count, kWitnessPoints);
  points.items = NEW(arena, SeenPoint, points.count + surface.sample_count);
  for (int i = 0; i < points.count; i++) points.items[i] = body->points.items[i];
  for (int i = 0; i < surface.sample_count && !body->object->is_static; i++) {
    if (surface.normals[i].z > kUnderside) continue;
    Vec3 up;
    const double height =
        union_height(scene->scenery.items, scene->scenery.count, surface.samples[i], &up);
    if (height < kFloorBand * points.noise && up.z > kTopSide)
      points.items[points.count++] =
          (SeenPoint){add_scaled(surface.samples[i], up, -height), neg(up), neg(up)};
  }
  return points;
}

bool fit_on_floor(Arena* scratch, const Scene* scene, Body* body) {
  const SeenPoints own = body->points;
  body->points = points_with_floor(scratch, scene, body);
  const bool is_sound = objective_minimize(scratch, body, &scene->visibility);
  body->points = own;
  return is_sound;
}
