#include "mjcf_export/contact_hull.h"

#include "geometry/union.h"

// MuJoCo takes a polygon's normal from its first three vertices, in single precision. A vertex
// that stands out of the hull of the others by less than this, in metres, would spoil it.
static const double kLeastProminence = 5e-6;
// MuJoCo refuses a mesh under 1e-15 m³. This width each way, in metres, stays well above that, and
// well below the clearance between bodies.
static const double kLeastWidth = 5e-5;
// MuJoCo splits a flat face whose normal is near the mesh's z axis. This rotation vector keeps the
// axes and the diagonals of the body's frame away from it.
static const Vec3 kGenericTurn = {0.61, 0.23, 0.37};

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

// Stretches the points along each principal axis on which they are too narrow.
static void thicken(Vec3* points, int count) {
  Mat3 axes = principal_frame(points, count).linear;
  for (int a = 0; a < 3; a++) {
    Vec3 axis = column(axes, a);
    double low, high;
    extent_along(points, count, axis, &low, &high);
    if (high - low >= kLeastWidth || high <= low) continue;
    for (int i = 0; i < count; i++) {
      double offset = dot(points[i], axis) - (low + high) / 2;
      points[i] = add_scaled(points[i], axis, offset * (kLeastWidth / (high - low) - 1));
    }
  }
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
  for (int i = 0; i < hull->vertex_count; i++) {
    if (i != v) least = lesser(least, dot(sub(hull->vertices[v], hull->vertices[i]), outward));
  }
  return least;
}

// Replaces the hull by that of its other vertices, if `v` adds nothing to it.
static bool drop_if_redundant(Arena* arena, Hull* hull, int v) {
  if (least_prominence(hull, v) >= kLeastProminence) return false;
  Arena mark = *arena;
  Vec3* others = COPY(arena, Vec3, hull->vertices, hull->vertex_count);
  others[v] = others[hull->vertex_count - 1];
  Hull rest;
  SurfacePoint nearest;
  if (hull_build(arena, others, hull->vertex_count - 1, &rest) &&
      union_nearest(&rest, 1, hull->vertices[v], NULL, 0, kLeastProminence, &nearest)) {
    *hull = rest;
    return true;
  }
  arena_rewind(arena, mark);
  return false;
}

bool contact_hull_build(Arena* arena, const Hull* hull, ContactHull* result) {
  result->frame = (Affine){rotation_from_vector(kGenericTurn), box_center(hull->box)};
  Hull local = hull_transform(arena, hull, affine_inverse(result->frame));
  thicken(local.vertices, local.vertex_count);
  if (!hull_build(arena, local.vertices, local.vertex_count, &result->hull)) return false;

  // Dropping a vertex renumbers the rest, so the search starts again.
  for (int v = 0; v < result->hull.vertex_count;)
    v = drop_if_redundant(arena, &result->hull, v) ? 0 : v + 1;
  return true;
}
