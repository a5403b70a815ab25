// Points that are spread evenly over a mesh.
#ifndef ATREST_GEOMETRY_MESH_SAMPLES_H_
#define ATREST_GEOMETRY_MESH_SAMPLES_H_

#include "core/arena.h"
#include "geometry/mesh.h"

typedef struct {
  int triangle;
  Vec3 weights;  ///< barycentric
} MeshSample;

double mesh_area(const Mesh* mesh);

/// `count` samples, in an order in which every prefix is even too. The mesh has a triangle.
MeshSample* mesh_samples(Arena* arena, const Mesh* mesh, int count);

static inline Vec3 mesh_sample_point(const Mesh* mesh, MeshSample sample) {
  return triangle_point(mesh->vertices, mesh->triangles[sample.triangle], sample.weights);
}

static inline Vec3 mesh_sample_normal(const Mesh* mesh, MeshSample sample) {
  return normalize(triangle_cross(mesh->vertices, mesh->triangles[sample.triangle]));
}

#endif  // ATREST_GEOMETRY_MESH_SAMPLES_H_
