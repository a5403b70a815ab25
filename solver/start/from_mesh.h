// The start of an object that has a mesh: its pose, its registration and its first hulls.
#ifndef ATREST_SOLVER_START_FROM_MESH_H_
#define ATREST_SOLVER_START_FROM_MESH_H_

#include "solver/scene.h"

typedef enum {
  MESH_ALONE,
  MESH_ORIGINAL,  ///< other objects will take its hulls
  MESH_COPY,      ///< it will take another's, and so gets only its `prior_pose`
} MeshRole;

/// Starts body `b`, which has its points, in `arena`. False if its mesh gives no solid.
bool start_from_mesh(Arena* arena, Arena* scratch, const Scene* scene, int b, MeshRole role);

#endif  // ATREST_SOLVER_START_FROM_MESH_H_
