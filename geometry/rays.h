// Rays against a large mesh, cast by Embree.
#ifndef ATREST_GEOMETRY_RAYS_H_
#define ATREST_GEOMETRY_RAYS_H_

#include "core/arena.h"
#include "geometry/mesh.h"

typedef struct RayEngine RayEngine;
typedef struct RayTarget RayTarget;

/// One engine serves all threads.
RayEngine* ray_engine_create(Arena* arena);

/// Copies the mesh. The engine must outlive `arena`.
RayTarget* ray_target_create(Arena* arena, RayEngine* engine, const Mesh* mesh);

/// The first triangle that the ray meets beyond `start`, or -1.
int ray_first_hit(const RayTarget* target, Vec3 origin, Vec3 direction, double start);

#endif  // ATREST_GEOMETRY_RAYS_H_
