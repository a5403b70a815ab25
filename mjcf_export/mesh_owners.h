// Objects of one shape have equal meshes. The model holds each such mesh once, under the name that
// the first of those objects gives it.
#ifndef ATREST_MJCF_EXPORT_MESH_OWNERS_H_
#define ATREST_MJCF_EXPORT_MESH_OWNERS_H_

#include "core/arena.h"
#include "scene/model.h"

/// The bodies whose mesh assets a body uses. Its feet and its texture are always its own.
typedef struct {
  int hulls, visual;
} MeshOwners;

/// Per body: the first object whose meshes equal its own, which may be itself.
const MeshOwners* mesh_owners_find(Arena* arena, const Model* model);

/// The body whose geom of the same index names the mesh of a geom of `body`.
static inline int geom_owner(const Model* model, const MeshOwners* owners, int body, int geom) {
  return model->bodies[body].geoms[geom].is_foot ? body : owners[body].hulls;
}

#endif  // ATREST_MJCF_EXPORT_MESH_OWNERS_H_
