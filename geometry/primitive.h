// Primitives: the convex solids that simulators know by a few numbers.
#ifndef ATREST_GEOMETRY_PRIMITIVE_H_
#define ATREST_GEOMETRY_PRIMITIVE_H_

#include "geometry/hull.h"

typedef enum {
  PRIMITIVE_NONE,  ///< a convex mesh
  PRIMITIVE_BOX,
  PRIMITIVE_CYLINDER,
  PRIMITIVE_SPHERE,
  PRIMITIVE_CAPSULE,
  PRIMITIVE_KINDS,
} PrimitiveKind;

/// It lies about the origin of its frame, and a round one along the z axis.
struct Primitive {
  PrimitiveKind kind;
  Affine frame;  ///< rigid
  /// A round one has its radius in x and y. In z, a cylinder and a capsule have half the length of
  /// their straight part, and a sphere has 0.
  Vec3 half_size;
};

/// "mesh", "box", "cylinder", "sphere" or "capsule".
const char* primitive_name(PrimitiveKind kind);

/// The distance of `p` from the surface, negative inside. `normal`, unless it is NULL, receives the
/// direction in which that grows.
double primitive_height(const Primitive* primitive, Vec3 p, Vec3* normal);

/// The point of the solid that lies farthest along a unit `direction`.
Vec3 primitive_farthest(const Primitive* primitive, Vec3 direction);

/// One of the same kind and axes that holds it both before and after a `move`.
Primitive primitive_swept(const Primitive* primitive, Vec3 move);

/// The hull that stands for it: a box exactly, and a round one from outside, with vertices that
/// stand off by under 2% of the radius. Its `primitive` is a copy. False if it has no volume.
bool hull_of_primitive(Arena* arena, const Primitive* primitive, Hull* hull);

/// Whether the hull is a box along the axes of its frame, although it may name no primitive.
bool hull_fills_its_box(const Hull* hull);

#endif  // ATREST_GEOMETRY_PRIMITIVE_H_
