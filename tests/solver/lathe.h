// Meshes of revolution.
#ifndef ATREST_TESTS_SOLVER_LATHE_H_
#define ATREST_TESTS_SOLVER_LATHE_H_

#include "core/arena.h"
#include "geometry/mesh.h"

/// A profile of (radius, height) points, turned about z.
static inline Mesh lathe(Arena* arena, const double (*profile)[2], int count) {
  enum { SIDES = 48 };
  Mesh mesh = {NEW(arena, Vec3, SIDES * count), SIDES * count,
               NEW(arena, Triangle, 2 * SIDES * count), 0};
  for (int i = 0; i < SIDES * count; i++) {
    double angle = 2 * M_PI * (i % SIDES) / SIDES;
    const double* at = profile[i / SIDES];
    mesh.vertices[i] = vec3(at[0] * cos(angle), at[0] * sin(angle), at[1]);
    int next = i - i % SIDES + (i + 1) % SIDES;
    if (i + SIDES >= mesh.vertex_count) continue;
    mesh.triangles[mesh.triangle_count++] = (Triangle){{i, next, next + SIDES}};
    mesh.triangles[mesh.triangle_count++] = (Triangle){{i, next + SIDES, i + SIDES}};
  }
  return mesh;
}

#endif  // ATREST_TESTS_SOLVER_LATHE_H_
