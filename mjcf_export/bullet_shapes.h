// Collision geoms that have the right size in Bullet.
//
// Bullet wraps each mesh and cylinder of a URDF file in a rounded margin of 1 mm, and the file
// cannot turn that off. True shapes would push a stack apart by 2 mm at each level.
#ifndef ATREST_MJCF_EXPORT_BULLET_SHAPES_H_
#define ATREST_MJCF_EXPORT_BULLET_SHAPES_H_

#include "core/arena.h"
#include "scene/model.h"

/// In metres, whatever the size of the scene.
static const double kBulletMargin = 0.001;

/// The radius or half length that the margin brings to `half_size`, if that is not too small.
double bullet_inset(double half_size);

/// A copy whose geoms touch where the model's do, once Bullet has added its margin. None is a foot,
/// and a body may have more than before. A capsule keeps its size, since Bullet adds no margin to
/// the spheres at its ends.
Model bullet_shapes(Arena* arena, const Model* model);

#endif  // ATREST_MJCF_EXPORT_BULLET_SHAPES_H_
