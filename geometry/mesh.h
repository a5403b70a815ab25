// A triangle mesh, which may be open, self-intersecting and wound either way.
#ifndef ATREST_GEOMETRY_MESH_H_
#define ATREST_GEOMETRY_MESH_H_

#include "geometry/vec.h"

typedef struct {
  int v[3];
} Triangle;

typedef struct {
  Vec3* vertices;
  int vertex_count;
  Triangle* triangles;
  int triangle_count;
} Mesh;

/// Along the normal of a counter-clockwise triangle, and twice as long as its area.
static inline Vec3 triangle_cross(const Vec3* vertices, Triangle t) {
  return cross(sub(vertices[t.v[1]], vertices[t.v[0]]), sub(vertices[t.v[2]], vertices[t.v[0]]));
}

/// The point with barycentric `weights`.
static inline Vec3 triangle_point(const Vec3* vertices, Triangle t, Vec3 weights) {
  return mat_apply((Mat3){vertices[t.v[0]], vertices[t.v[1]], vertices[t.v[2]]}, weights);
}

/// Barycentric weights of the point of triangle abc that is nearest to `p`.
Vec3 triangle_nearest(Vec3 a, Vec3 b, Vec3 c, Vec3 p);

#endif  // ATREST_GEOMETRY_MESH_H_
