#include "solver/alike/objection.h"

#include "geometry/face_table.h"
#include "solver/alike/look.h"
#include "solver/alike/tuning.h"

enum { CHECKED_SAMPLES = 500 };

double gap_beneath(const Scene* scene, int b, const Surface* surface) {
  const int count = imin(surface->sample_count, CHECKED_SAMPLES);
  const Box box = box_around(surface->samples, count);
  double least = scene->bodies[b].radius;
  for (int other = scene->body_count - 1; other >= 0 && least > 0; other--) {
    const Body* body = &scene->bodies[other];
    if (other == b || !body->hull_count || box_gap2(box, body->box) > square(least)) continue;
    for (int i = 0; i < count && least > 0; i++) {
      if (surface->normals[i].z > kUnderside ||
          box_distance2(body->box, surface->samples[i]) > square(least))
        continue;
      Vec3 normal;
      const double height =
          union_height(body->hulls, body->hull_count, surface->samples[i], &normal);
      if (normal.z > kWallSlope) least = lesser(least, height);
    }
  }
  return greater(least, 0);
}

double longest_stray(const Body* body, const Visibility* visibility) {
  double longest = 0;
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++)
    longest =
        greater(longest, longest_stray_edge(visibility, hull, kMostStrayEdge, kStrayEdgeDepth));
  return longest;
}

static double share_inside(const Surface* surface, const Body* body, double depth) {
  int inside = 0;
  for (int i = 0; i < surface->sample_count; i++)
    inside += union_contains(body->hulls, body->hull_count, -1, surface->samples[i], depth);
  return (double)inside / surface->sample_count;
}

// What speaks against a shape. All but `fit` and `gap` are shares.
typedef struct {
  double fit, missed, stray, buried, gap;
} Flaws;

static Flaws flaws_of(Arena* scratch, const Scene* scene, int b, const Body* body) {
  const double far = kOutOfPlace * scene->units.noise;
  const Surface surface = body_surface(scratch, body, CHECKED_SAMPLES);
  Flaws flaws = {.fit = body->free_fit,
                 .gap = is_free(scene, b) ? gap_beneath(scene, b, &surface) : 0};
  const int count = imin(body->points.count, kWitnessPoints);
  FaceTable* faces = face_table_create(scratch, body->hulls, body->hull_count);
  for (int i = 0; i < count; i++) {
    SurfacePoint found;
    if (!face_table_nearest(faces, body->points.items[i].position, NULL, 0, far, &found))
      flaws.missed += 1.0 / count;
  }
  for (const Vec3* p = surface.samples; p < surface.samples + surface.sample_count; p++) {
    if (free_space_depth(&scene->visibility, *p) > far / 2)
      flaws.stray += 1.0 / surface.sample_count;
  }
  for (int other = 0; other < scene->body_count; other++) {
    const Body* near = &scene->bodies[other];
    if (other == b || !near->hull_count || box_gap2(body->box, near->box) > 0) continue;
    const bool is_sure = other >= scene->object_count || has_mesh(near) || near->sharing.shape;
    flaws.buried +=
        share_inside(&surface, near, (is_sure ? kSureDepth : kGuessedDepth) * scene->units.noise);
  }
  for (int i = 0; i < surface.sample_count; i++) {
    const Vec3 inner =
        add_scaled(surface.samples[i], surface.normals[i], -kSureDepth * scene->units.noise);
    if (other_object_at(&scene->visibility, inner, b) >= 0 &&
        union_contains(body->hulls, body->hull_count, -1, inner, 0))
      flaws.buried += 1.0 / surface.sample_count;
  }
  return flaws;
}

Departure objection_to(Arena* scratch, const Scene* scene, int b, const Body* trial,
                       double lenience) {
  const Flaws own = flaws_of(scratch, scene, b, &scene->bodies[b]),
              common = flaws_of(scratch, scene, b, trial);
  const double noise = scene->units.noise;
  if (common.fit > own.fit + lenience * kMostFitLoss * noise ||
      common.missed > own.missed + lenience * kMostMissed)
    return DEPARTURE_POINTS;
  if (common.stray > own.stray + lenience * kMostStray ||
      longest_stray(trial, &scene->visibility) >
          longest_stray(&scene->bodies[b], &scene->visibility) + lenience * kMostStrayEdge * noise)
    return DEPARTURE_EMPTY;
  if (common.buried > own.buried + lenience * kMostBuried) return DEPARTURE_OCCUPIED;
  return common.gap > own.gap + lenience * kMostHanging * noise ? DEPARTURE_SUPPORT
                                                                : DEPARTURE_NONE;
}

bool bodies_collide(Arena* scratch, const Body* a, const Body* b) {
  if (box_gap2(a->box, b->box) > 0) return false;
  const Arena mark = *scratch;
  const Surface surface = body_surface(scratch, a, CHECKED_SAMPLES);
  const double share = share_inside(&surface, b, 2 * kOutOfPlace * a->units.noise);
  arena_rewind(scratch, mark);
  return share > kMostBuried;
}
