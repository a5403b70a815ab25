#include "mjcf_export/contact_hull.h"

#include "geometry/mass.h"
#include "geometry/union.h"

// MuJoCo takes a polygon's normal from its first three vertices, in single precision. A vertex
// that stands out of the hull of the others by less than this many clearances would spoil it.
static const double kLeastProminence = 1.0 / 24;
// A sliver is widened to this many clearances, which leaves a gap to its neighbours.
static const double kLeastWidth = 5.0 / 12;
// MuJoCo refuses a mesh under 1e-15 m³, whatever the size of the scene. A hull that comes near that
// volume is widened to this many metres each way.
static const double kLeastVolume = 1e-14, kLoadableWidth = 5e-5;

// A safe step is for a drop from this height, in metres, and moves a body this share of a hull's
// thickness: past the middle, the contact pushes it out of the far side.
static const double kDropHeight = 0.1;
static const double kSafeShare = 0.5;

// The lowest and the highest of the points along `direction`.
static void extent_along(const Vec3* points, int count, Vec3 direction, double* low, double* high) {
  *low = dot(points[farthest_along(points, count, neg(direction))], direction);
  *high = dot(points[farthest_along(points, count, direction)], direction);
}

double hull_thickness(const Hull* hull) {
  double thickness = INFINITY;
  for (int f = 0; f < hull->face_count; f++) {
    double low, high;
    extent_along(hull->vertices, hull->vertex_count, hull->planes[f].normal, &low, &high);
    thickness = lesser(thickness, high - low);
  }
  return thickness;
}

double safe_timestep(double thickness, double gravity) {
  return kSafeShare * thickness / sqrt(2 * gravity * kDropHeight);
}

// Stretches the points along each principal axis on which they are narrower than `width`, and
// builds their hull.
static bool thicken(Arena* arena, Vec3* points, int count, double width, Hull* hull) {
  Mat3 axes = principal_frame(points, count).linear;
  for (int a = 0; a < 3; a++) {
    Vec3 axis = column(axes, a);
    double low, high;
    extent_along(points, count, axis, &low, &high);
    if (high - low >= width || high <= low) continue;
    for (int i = 0; i < count; i++) {
      double offset = dot(points[i], axis) - (low + high) / 2;
      points[i] = add_scaled(points[i], axis, offset * (width / (high - low) - 1));
    }
  }
  return hull_build(arena, points, count, hull);
}

// A cheap lower bound on the distance from vertex `v` to the hull of the others.
static double least_prominence(const Hull* hull, int v) {
  Vec3 outward = {0};
  for (int f = 0; f < hull->face_count; f++) {
    const int* corners = hull->faces[f].v;
    if (corners[0] == v || corners[1] == v || corners[2] == v)
      outward = add(outward, hull->planes[f].normal);
  }
  outward = normalize(outward);
  double least = INFINITY;
  for (int i = 0; i < hull->vertex_count; i++)
    if (i != v) least = lesser(least, dot(sub(hull->vertices[v], hull->vertices[i]), outward));
  return least;
}

// Replaces the hull by that of its other vertices, if `v` lies within `tolerance` of that.
static bool drop_if_redundant(Arena* arena, Hull* hull, int v, double tolerance) {
  if (least_prominence(hull, v) >= tolerance) return false;
  Arena mark = *arena;
  Vec3* others = COPY(arena, Vec3, hull->vertices, hull->vertex_count);
  others[v] = others[hull->vertex_count - 1];
  Hull rest;
  SurfacePoint nearest;
  if (hull_build(arena, others, hull->vertex_count - 1, &rest) &&
      union_nearest(&rest, 1, hull->vertices[v], NULL, 0, tolerance, &nearest)) {
    *hull = rest;
    return true;
  }
  arena_rewind(arena, mark);
  return false;
}

bool contact_hull_build(Arena* arena, const Hull* hull, Vec3 turn, double clearance,
                        ContactHull* result) {
  result->frame = (Affine){rotation_from_vector(turn), box_center(hull->box)};
  Vec3* points = hull_transform(arena, hull, affine_inverse(result->frame)).vertices;
  if (!thicken(arena, points, hull->vertex_count, kLeastWidth * clearance, &result->hull) ||
      (hull_moments(&result->hull).volume < kLeastVolume &&
       !thicken(arena, points, hull->vertex_count, kLoadableWidth, &result->hull)))
    return false;

  // Dropping a vertex renumbers the rest, so the search starts again.
  for (int v = 0; v < result->hull.vertex_count;)
    v = drop_if_redundant(arena, &result->hull, v, kLeastProminence * clearance) ? 0 : v + 1;
  return true;
}
