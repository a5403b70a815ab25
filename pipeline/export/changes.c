#include "pipeline/export/changes.h"

#include "geometry/union.h"
#include "pipeline/export/stored_views.h"

// Of each of the two surfaces.
enum { SAMPLES = 300 };
// Hulls are the same if they differ by less than this many clearances, which is only rounding.
static const double kRounding = 1e-3;

// Whether each hull of `a` lies within the same hull of `b`, where the two stand.
static bool lies_within(const EstimatedBody* a, const EstimatedBody* b, double tolerance) {
  const Affine across = compose(affine_inverse(b->pose), a->pose);
  for (int h = 0; h < a->hull_count; h++) {
    for (int i = 0; i < a->hulls[h].vertex_count; i++) {
      if (hull_height(&b->hulls[h], transform(across, a->hulls[h].vertices[i])) > tolerance)
        return false;
    }
  }
  return true;
}

// Adds the distances from the surface of `from` to that of `to`, which make half of the mean.
static void measure(Arena* arena, const EstimatedBody* from, const EstimatedBody* to,
                    BodyChange* change) {
  const Affine across = compose(affine_inverse(to->pose), from->pose);
  const SeenPoints points = surface_points(arena, from, SAMPLES);
  for (int i = 0; i < points.count; i++) {
    SurfacePoint found;
    if (!union_nearest(to->hulls, to->hull_count, transform(across, points.items[i].position), NULL,
                       0, INFINITY, &found))
      continue;
    change->mean += found.distance / (2 * points.count);
    change->largest = greater(change->largest, found.distance);
  }
}

BodyChange body_change(Arena* arena, const EstimatedBody* was, const EstimatedBody* now,
                       Affine settled, double clearance) {
  const double tolerance = kRounding * clearance;
  BodyChange change = {
      .is_kept = was->hull_count == now->hull_count && lies_within(was, now, tolerance) &&
                 lies_within(now, was, tolerance),
      .distance =
          distance(transform(settled, now->mass.center), transform(was->pose, was->mass.center)),
      .rotation =
          rotation_angle(mat_mul(mat_mul(settled.linear, nearest_rotation(now->prior_map.linear)),
                                 transpose(was->pose.linear)))};
  if (change.is_kept) return change;
  measure(arena, was, now, &change);
  measure(arena, now, was, &change);
  return change;
}

Visual visual_moved(Arena* arena, const Visual* stored, const EstimatedBody* now) {
  Visual moved = *stored;
  Mesh* mesh = &moved.surface.mesh;
  mesh->vertices = COPY(arena, Vec3, mesh->vertices, mesh->vertex_count);
  for (int i = 0; i < mesh->vertex_count; i++)
    mesh->vertices[i] = transform(now->prior_map, mesh->vertices[i]);
  return moved;
}
