#include "geometry/mesh_samples.h"

#include "geometry/random.h"

static double triangle_area(const Mesh* mesh, int t) {
  return norm(triangle_cross(mesh->vertices, mesh->triangles[t])) / 2;
}

double mesh_area(const Mesh* mesh) {
  double area = 0;
  for (int t = 0; t < mesh->triangle_count; t++) area += triangle_area(mesh, t);
  return area;
}

MeshSample* mesh_samples(Arena* arena, const Mesh* mesh, int count) {
  const double area = mesh_area(mesh);
  double covered = 0;
  MeshSample* samples = NEW(arena, MeshSample, count);
  Random random = {1};
  // Equal steps of area along the list of triangles, shuffled as they are taken.
  for (int i = 0, t = -1; i < count; i++) {
    while (t < 0 || (covered * count < (i + 0.5) * area && t + 1 < mesh->triangle_count))
      covered += triangle_area(mesh, ++t);
    const int place = random_below(&random, i + 1);
    samples[i] = samples[place];
    samples[place] = (MeshSample){t, triangle_sample(i)};
  }
  return samples;
}
