#include "geometry/mesh_samples.h"

#include "geometry/random.h"

MeshSample* mesh_samples(Arena* arena, const Mesh* mesh, int count) {
  double area = 0, covered = 0;
  for (int t = 0; t < mesh->triangle_count; t++)
    area += norm(triangle_cross(mesh->vertices, mesh->triangles[t]));
  MeshSample* samples = NEW(arena, MeshSample, count);
  Random random = {1};
  // Equal steps of area along the list of triangles, shuffled as they are taken.
  for (int i = 0, t = -1; i < count; i++) {
    while (t < 0 || (covered * count < (i + 0.5) * area && t + 1 < mesh->triangle_count))
      covered += norm(triangle_cross(mesh->vertices, mesh->triangles[++t]));
    const int place = random_below(&random, i + 1);
    samples[i] = samples[place];
    samples[place] = (MeshSample){t, triangle_sample(i)};
  }
  return samples;
}
