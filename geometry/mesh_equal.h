// Whether two meshes are copies of each other.
#ifndef ATREST_GEOMETRY_MESH_EQUAL_H_
#define ATREST_GEOMETRY_MESH_EQUAL_H_

#include <string.h>

#include "geometry/mesh.h"

/// They have the same vertices and the same triangles, in the same order.
static inline bool meshes_are_equal(const Mesh* a, const Mesh* b) {
  if (a->vertex_count != b->vertex_count || a->triangle_count != b->triangle_count) return false;
  for (int i = 0; i < a->vertex_count && a->vertices != b->vertices; i++)
    if (distance2(a->vertices[i], b->vertices[i]) != 0) return false;
  return a->triangles == b->triangles || !a->triangle_count ||
         memcmp(a->triangles, b->triangles, (size_t)a->triangle_count * sizeof(Triangle)) == 0;
}

#endif  // ATREST_GEOMETRY_MESH_EQUAL_H_
