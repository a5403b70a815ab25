#include "solver/variants/shape.h"

#include "geometry/random.h"
#include "geometry/union.h"
#include "solver/variants/tuning.h"

// The weight of its own corner in a sample that marks one.
static const double kCornerWeight = 0.96;

static Visibility one_view(const Shape* shape, int v) {
  return (Visibility){&shape->visibility->views[v], 1, shape->visibility->noise};
}

static bool hides(const Shape* shape, Vec3 eye, Vec3 point) {
  Span span;
  for (int h = 0; h < shape->hull_count; h++) {
    if (hull_clip_line(&shape->hulls[h], eye, sub(point, eye), &span) && span.enter < 1)
      return true;
  }
  return false;
}

// A remembered point near an edge also lies near the face around the corner, which its camera did
// not see.
static bool is_remembered(const Shape* shape, int object, Vec3 p, Vec3 normal) {
  if (!shape->observation->remembered) return false;
  const SeenSurface* surface = &shape->observation->remembered[object];
  const int found = seen_surface_at(surface, p, normal, kMissed * shape->units.noise);
  return found >= 0 && dot(surface->points.items[found].toward, normal) > 0;
}

// A point counts as seen if it faces a camera, unless something else hides it. That includes what
// the mask shows without depth, and what the estimate fits badly. So does what earlier fits saw.
static bool is_seen_on(const Shape* shape, int object, Vec3 point, Vec3 normal) {
  const Affine pose = shape->estimate->bodies[object].pose;
  const Vec3 p = transform(pose, point);
  for (int v = 0; v < shape->visibility->count; v++) {
    const Visibility one = one_view(shape, v);
    const Vec3 eye = transform(affine_inverse(pose), one.views->camera.pose.offset);
    if (dot(normal, sub(eye, point)) <= 0 || camera_project(&one.views->camera, p).z <= 0) continue;
    if (is_empty_or_unread(&one, p, -kDepthSlack) ||
        (is_behind_object(&one, p, object) &&
         !hides(shape, eye, add_scaled(point, normal, shape->units.detail))))
      return true;
  }
  return is_remembered(shape, object, p, mat_apply(pose.linear, normal));
}

static void add_sample(Arena* arena, Shape* shape, int h, int face, Vec3 weights, bool is_even) {
  const Hull* hull = &shape->hulls[h];
  const Vec3 normal = hull->planes[face].normal;
  SurfaceSample sample = {triangle_point(hull->vertices, hull->faces[face], weights), face, false,
                          is_even};
  const Vec3 outside = add_scaled(sample.point, normal, shape->units.clearance);
  if (union_contains(shape->hulls, shape->hull_count, h, outside, 0)) return;
  for (int m = 0; m < shape->members.count && !sample.is_seen; m++)
    sample.is_seen = is_seen_on(shape, shape->members.items[m], sample.point, normal);
  PUSH(arena, shape->samples[h], sample);
}

static double face_area(const Hull* hull, int face) {
  return norm(triangle_cross(hull->vertices, hull->faces[face])) / 2;
}

void shape_sample(Arena* arena, Shape* shape) {
  double area = 0, covered = 0;
  for (const Hull* hull = shape->hulls; hull < shape->hulls + shape->hull_count; hull++)
    for (int f = 0; f < hull->face_count; f++) area += face_area(hull, f);
  const double each = greater(square(kSampleSpacing * shape->units.detail), area / kMostSamples);
  const double rest = (1 - kCornerWeight) / 2;
  shape->samples = NEW(arena, SurfaceSamples, shape->hull_count);
  for (int h = 0, taken = 0; h < shape->hull_count; h++) {
    for (int f = 0; f < shape->hulls[h].face_count; f++) {
      for (covered += face_area(&shape->hulls[h], f); (taken + 0.5) * each < covered; taken++)
        add_sample(arena, shape, h, f, triangle_sample(taken), true);
      for (int k = 0; k < 3; k++) {
        const Vec3 weights = add_scaled(vec3(rest, rest, rest), unit_axis(k), kCornerWeight - rest);
        add_sample(arena, shape, h, f, weights, false);
      }
    }
  }
}

bool shape_point_is_exposed(const Shape* shape, Vec3 point) {
  for (int m = 0; m < shape->members.count; m++) {
    const Affine pose = shape->estimate->bodies[shape->members.items[m]].pose;
    if (is_empty_or_unread(shape->visibility, transform(pose, point), 0)) return true;
  }
  return false;
}

// The estimate itself may stand a little beyond the outline, as a box does at a rounded edge. What
// lies just behind that rim changes no view.
bool shape_point_strays(const Shape* shape, Vec3 point) {
  for (int m = 0; m < shape->members.count; m++) {
    const Affine pose = shape->estimate->bodies[shape->members.items[m]].pose;
    const Vec3 p = transform(pose, point);
    for (int v = 0; v < shape->visibility->count; v++) {
      const Visibility one = one_view(shape, v);
      if (!is_seen_empty(&one, p, kEmptySlack)) continue;
      if (union_contains(shape->hulls, shape->hull_count, -1, point,
                         -2 * kSeenSlack * shape->units.detail))
        return false;
      if (!hides(shape, transform(affine_inverse(pose), one.views->camera.pose.offset), point) ||
          free_space_depth(&one, p) > kRimWidth * shape->units.noise)
        return true;
    }
  }
  return false;
}

double shape_shift(const Shape* shape, const Hull* hulls, bool is_seen) {
  int total = 0, passed = 0, count = 0;
  double sum = 0;
  for (int pass = 0; pass < 2; pass++) {  // the first only counts
    const int stride = 1 + total / kMeasuredPoints;
    for (const SurfaceSamples* of = shape->samples; of < shape->samples + shape->hull_count; of++) {
      for (const SurfaceSample* at = of->items; at < of->items + of->count; at++) {
        if (!at->is_even || at->is_seen != is_seen) continue;
        total += pass == 0;
        if (pass == 0 || passed++ % stride) continue;
        SurfacePoint found;
        union_nearest(hulls, shape->hull_count, at->point, NULL, 0, shape->radius, &found);
        sum += found.distance;
        count++;
      }
    }
  }
  return sum / imax(count, 1);
}
