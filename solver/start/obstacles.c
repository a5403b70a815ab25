#include "solver/start/obstacles.h"

// A hull is a slab if the faces that look one way have this share of its area.
static const double kBroadShare = 0.25;
// A body is in front of it if at most this share of its points lies this far behind [noise].
static const double kMostBehind = 0.05, kBehind = 4;
// It is then solid for this many times the extent of those points.
static const double kBacking = 3;

static bool is_broad(const Hull* hull, const double* areas, Vec3 normal) {
  double own = 0, all = 0;
  for (int f = 0; f < hull->face_count; f++) {
    all += areas[f];
    if (dot(hull->planes[f].normal, normal) > 0.999) own += areas[f];
  }
  return own > kBroadShare * all;
}

static bool is_in_front(SeenPoints points, Plane face) {
  int behind = 0;
  for (int i = 0; i < points.count && behind <= kMostBehind * points.count; i++)
    behind += height_above(face, points.items[i].position) < -kBehind * points.noise;
  return behind <= kMostBehind * points.count;
}

static Hull deepened(Arena* arena, const Hull* hull, SeenPoints points, double depth) {
  double* areas = NEW(arena, double, hull->face_count);
  for (int f = 0; f < hull->face_count; f++)
    areas[f] = norm(triangle_cross(hull->vertices, hull->faces[f]));
  for (const Plane* face = hull->planes; face < hull->planes + hull->face_count; face++) {
    if (!is_broad(hull, areas, face->normal) || !is_in_front(points, *face)) continue;
    const int count = hull->vertex_count;
    Vec3* corners = NEW(arena, Vec3, 2 * count);
    for (int i = 0; i < 2 * count; i++)
      corners[i] = add_scaled(hull->vertices[i % count], face->normal, i < count ? 0 : -depth);
    Hull deep;
    if (hull_approximate(arena, corners, 2 * count, 0, 2 * count, &deep)) return deep;
  }
  return *hull;
}

Hulls obstacles_for(Arena* arena, const Scene* scene, int b) {
  const SeenPoints points = scene->bodies[b].points;
  Box box = box_empty();
  for (int i = 0; i < points.count; i++) box = box_include(box, points.items[i].position);
  const double depth = kBacking * box_diagonal(box);
  Hulls hulls = {0};
  for (int h = 0; h < scene->scenery.count && is_free(scene, b); h++)
    PUSH(arena, hulls, deepened(arena, &scene->scenery.items[h], points, depth));
  return hulls;
}
