// A mesh file with its buffers, materials and textures, as a mesh and as hulls.
#include "fuzz/target.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/limits.h"

// A texture of four channels of doubles.
const size_t kMostMegabytes = 32 * MAX_MEGAPIXELS + 1;

void fuzz_read(Arena* arena, Bundle files) {
  const char* path = files.items->path;
  Error error = {0};
  Mesh mesh;
  mesh_companions(NULL, arena, path, true, &(Paths){0});
  if (!is_accepted(
          mesh_read_colored(NULL, arena, arena, path, 1, &mesh, &(ColorSamples){0}, &error),
          &error))
    return;
  for (int i = 0; i < mesh.vertex_count; i++)
    expect(isfinite(mesh.vertices[i].x + mesh.vertices[i].y + mesh.vertices[i].z), "finite points");
  for (int i = 0; i < 3 * mesh.triangle_count; i++)
    expect((unsigned)mesh.triangles[i / 3].v[i % 3] < (unsigned)mesh.vertex_count, "valid faces");
  (void)is_accepted(hulls_read(NULL, arena, arena, path, 1, &(GivenHulls){0}, &error), &error);
}
