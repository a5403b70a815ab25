// The union of overlapping convex hulls: its outer surface, and each hull's share of its volume.
#ifndef ATREST_GEOMETRY_UNION_H_
#define ATREST_GEOMETRY_UNION_H_

#include "core/arena.h"
#include "geometry/hull.h"
#include "geometry/mass.h"

/// A convex piece of one hull's face, counter-clockwise from outside.
typedef struct {
  Vec3* corners;
  int count;
  int hull, face;
} Facet;

typedef struct {
  Facet* facets;  ///< the outer surface; corners are not shared
  int facet_count;
  Moments* shares;  ///< per hull: the part of it that lies in no earlier hull
} Union;

Union union_build(Arena* arena, const Hull* hulls, int count);

/// Its facets as triangles. The vertices are the facets' corners, in order.
Mesh union_mesh(Arena* arena, const Union* surface);

/// Whether `p` lies more than `depth` inside one of the hulls, other than number `except`.
bool union_contains(const Hull* hulls, int count, int except, Vec3 p, double depth);

/// The height of `p` above the nearest hull, as in hull_height; infinite if there is none.
/// `normal`, unless it is NULL, receives that of the face above which it is measured.
double union_height(const Hull* hulls, int count, Vec3 p, Vec3* normal);

typedef struct {
  int hull, face;
  Vec3 weights;  ///< barycentric, in the face
  Vec3 point;
  double distance;
} SurfacePoint;

/// Leaves a face out of a search unless its normal's dot product with `direction` exceeds `least`.
typedef struct {
  Vec3 direction;
  double least;
} Facing;

/// A surface point counts as outer unless it lies this deep, in metres, in another hull.
static const double kBuried = 1e-5;

/// The nearest point to `p` on the outer surface, among the faces that pass all `filters`. False
/// if there is none within `reach`. For many points, use a FaceTable.
bool union_nearest(const Hull* hulls, int count, Vec3 p, const Facing* filters, int filter_count,
                   double reach, SurfacePoint* nearest);

#endif  // ATREST_GEOMETRY_UNION_H_
