#include "mjcf_export/model_shapes.h"

#include <string.h>

#include "geometry/mesh_samples.h"

bool model_body_hulls(Arena* arena, const ModelBody* body, Hull** hulls, int* count) {
  *hulls = NEW(arena, Hull, body->geom_count);
  *count = 0;
  for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
    if (geom->is_foot) continue;
    const Primitive solid = {geom->kind, affine_identity(), geom->half_size};
    Hull own;
    if (is_primitive(geom) ? !hull_of_primitive(arena, &solid, &own)
                           : !hull_build(arena, geom->mesh.vertices, geom->mesh.vertex_count, &own))
      return false;
    (*hulls)[(*count)++] = hull_transform(arena, &own, geom->frame);
  }
  return true;
}

static const uint8_t* texel_at(const Visual* visual, MeshSample at) {
  const Texture texture = visual->texture;
  const int* corners = visual->surface.mesh.triangles[at.triangle].v;
  double u = 0, v = 0;
  for (int k = 0; k < 3; k++) {
    u += component(at.weights, k) * visual->surface.uvs[corners[k]].u;
    v += component(at.weights, k) * visual->surface.uvs[corners[k]].v;
  }
  const size_t x = (size_t)clamp(u * texture.width, 0, texture.width - 1),
               y = (size_t)clamp(v * texture.height, 0, texture.height - 1);
  return texture.rgb + 3 * (y * (size_t)texture.width + x);
}

ColorSamples visual_colors(Arena* arena, const Visual* visual, int count) {
  if (!visual->texture.rgb) return (ColorSamples){0};
  const Mesh* mesh = &visual->surface.mesh;
  const MeshSample* samples = mesh_samples(arena, mesh, count);
  const ColorSamples colors = {NEW(arena, Vec3, count), NEW(arena, uint8_t, 3 * count), count};
  for (int i = 0; i < count; i++) {
    colors.points[i] = mesh_sample_point(mesh, samples[i]);
    memcpy(colors.rgb + 3 * (size_t)i, texel_at(visual, samples[i]), 3);
  }
  return colors;
}
