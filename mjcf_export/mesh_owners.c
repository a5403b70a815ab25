#include "mjcf_export/mesh_owners.h"

#include "geometry/mesh_equal.h"

static bool are_same_hulls(const ModelBody* a, const ModelBody* b) {
  for (int g = 0;; g++) {
    const bool in_a = g < a->geom_count && !a->geoms[g].is_foot,
               in_b = g < b->geom_count && !b->geoms[g].is_foot;
    if (!in_a || !in_b) return in_a == in_b;
    if (!meshes_are_equal(&a->geoms[g].mesh, &b->geoms[g].mesh)) return false;
  }
}

static bool are_same_surface(const MappedMesh* a, const MappedMesh* b) {
  if (!meshes_are_equal(&a->mesh, &b->mesh) || !a->uvs != !b->uvs) return false;
  for (int i = 0; a->uvs && i < a->mesh.vertex_count; i++)
    if (a->uvs[i].u != b->uvs[i].u || a->uvs[i].v != b->uvs[i].v) return false;
  return true;
}

const MeshOwners* mesh_owners_find(Arena* arena, const Model* model) {
  MeshOwners* owners = NEW(arena, MeshOwners, model->body_count);
  for (int b = 0; b < model->body_count; b++) {
    const ModelBody* body = &model->bodies[b];
    owners[b] = (MeshOwners){b, b};
    for (int first = 0; first < b && b < model->object_count; first++) {
      const ModelBody* other = &model->bodies[first];
      if (owners[b].hulls == b && are_same_hulls(body, other)) owners[b].hulls = first;
      if (owners[b].visual == b && are_same_surface(&body->visual.surface, &other->visual.surface))
        owners[b].visual = first;
    }
  }
  return owners;
}
