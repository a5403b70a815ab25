// Questions about a model's geoms and bodies.
#ifndef ATREST_VALIDATION_GEOMS_H_
#define ATREST_VALIDATION_GEOMS_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "geometry/vec.h"

/// By its masks, or as part of an explicit pair.
bool geom_collides(const mjModel* model, int geom);

/// The `<pair>` of two geoms, or -1.
int explicit_pair(const mjModel* model, int a, int b);

/// The `<exclude>` of their bodies, or -1.
int explicit_exclude(const mjModel* model, int a, int b);

/// Whether MuJoCo tests two geoms of unrelated bodies for contact.
bool geoms_collide(const mjModel* model, int a, int b);

/// The sliding friction of their contact.
double geoms_friction(const mjModel* model, int a, int b);

/// A point of the geom's convex hull that lies farthest along the unit vector `direction`. Both
/// are in the geom's frame.
Vec3 geom_farthest(const mjModel* model, int geom, Vec3 direction);

/// The height of that point along `direction`, both in the world.
double geom_reach(const mjModel* model, const mjData* data, int geom, Vec3 direction);

/// How far a ray goes to the geom's surface; negative if it misses. A plane has no end, and a mesh
/// is taken as it is drawn. `normal` may be NULL.
double geom_ray(const mjModel* model, const mjData* data, int geom, Vec3 from, Vec3 direction,
                mjtNum* normal);

/// The geom's least width.
double geom_thickness(const mjModel* model, int geom);

/// In the world. `data` holds the result of mj_kinematics.
Affine geom_pose(const mjData* data, int geom);
Affine body_pose(const mjData* data, int body);

/// Its name, or "body 3" if it has none.
const char* body_label(Arena* arena, const mjModel* model, int body);

/// For a sentence: its body's name in quotes, or its own if it belongs to the world.
const char* geom_label(Arena* arena, const mjModel* model, int geom);

/// In the mesh's own frame.
Vec3 mesh_vertex(const mjModel* model, int mesh, int index);

#endif  // ATREST_VALIDATION_GEOMS_H_
