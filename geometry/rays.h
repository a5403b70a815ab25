// Rays against a large mesh, through a bounding volume hierarchy.
#ifndef ATREST_GEOMETRY_RAYS_H_
#define ATREST_GEOMETRY_RAYS_H_

#include "core/arena.h"
#include "geometry/mesh.h"

typedef struct RayTarget RayTarget;

/// The mesh's arrays must outlive the target. Any number of threads may cast rays at it.
RayTarget* ray_target_create(Arena* arena, const Mesh* mesh);

/// The first triangle that the ray meets beyond `start`, or -1. `start` is in lengths of
/// `direction`.
int ray_first_hit(const RayTarget* target, Vec3 origin, Vec3 direction, double start);

/// How many more triangles the ray meets from behind than from the front.
int ray_winding(const RayTarget* target, Vec3 origin, Vec3 direction);

/// Whether a triangle lies within `reach` of `p`.
bool ray_target_is_near(const RayTarget* target, Vec3 p, double reach);

#endif  // ATREST_GEOMETRY_RAYS_H_
