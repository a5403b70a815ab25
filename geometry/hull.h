// Convex hulls.
#ifndef ATREST_GEOMETRY_HULL_H_
#define ATREST_GEOMETRY_HULL_H_

#include "core/arena.h"
#include "geometry/mesh.h"
#include "geometry/vec.h"

typedef struct Primitive Primitive;

typedef struct {
  Vec3* vertices;
  int* sources;  ///< each vertex's index among the points that the hull was built from
  int vertex_count;
  Triangle* faces;  ///< counter-clockwise from outside
  Plane* planes;    ///< per face, pointing out
  int face_count;
  Box box;
  const Primitive* primitive;  ///< the solid of primitive.h that it stands for; mostly NULL
} Hull;

/// By Qhull, which merges faces that lie in one plane. False if the points span no volume.
bool hull_build(Arena* arena, const Vec3* points, int count, Hull* hull);

/// A hull of at most `max_vertices` of the points, the farthest first. It stops early once no point
/// lies more than about `tolerance` outside, or 10⁻⁸ of their extent. It is many times as fast as
/// hull_build, but may keep a vertex that lies in the plane of its neighbours.
bool hull_approximate(Arena* arena, const Vec3* points, int count, double tolerance,
                      int max_vertices, Hull* hull);

/// A copy under a rigid `pose`.
Hull hull_transform(Arena* arena, const Hull* hull, Affine pose);

/// The largest height of `p` above a face's plane: minus its depth inside, and at most its
/// distance outside.
double hull_height(const Hull* hull, Vec3 p);

/// Whether `p` lies more than `depth` inside.
bool hull_contains(const Hull* hull, Vec3 p, double depth);

/// The stretch of the line origin + t·direction that lies in a hull.
typedef struct {
  double enter, leave;
  int enter_face;
} Span;

/// False if the line misses.
bool hull_clip_line(const Hull* hull, Vec3 origin, Vec3 direction, Span* span);

/// Index of the point that lies farthest along `direction`.
int farthest_along(const Vec3* points, int count, Vec3 direction);

/// The box must have a volume.
Hull hull_of_box(Arena* arena, Box box);

#endif  // ATREST_GEOMETRY_HULL_H_
