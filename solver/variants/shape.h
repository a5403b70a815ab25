// A shape that variants may change: the objects that have it, and which of its surface was seen.
#ifndef ATREST_SOLVER_VARIANTS_SHAPE_H_
#define ATREST_SOLVER_VARIANTS_SHAPE_H_

#include "scene/estimate.h"
#include "solver/objective/visibility.h"
#include "solver/units.h"

/// A point of the outer surface.
typedef struct {
  Vec3 point;
  int face;
  bool is_seen;  ///< on any of the objects
  bool is_even;  ///< one of those that are even in area; the others mark the corners of faces
} SurfaceSample;

typedef LIST(SurfaceSample) SurfaceSamples;

/// Its geometry is in the frame of its bodies.
typedef struct {
  const Observation* observation;
  const Estimate* estimate;
  const Visibility* visibility;
  LIST(int) members;  ///< the objects that have exactly these hulls
  const Hull* hulls;
  int hull_count;
  Vec3 center;
  double radius;
  Units units;
  double reach;             ///< m; the farthest that its surface may move; 0 if it is known
  SurfaceSamples* samples;  ///< per hull; shape_sample sets them
} Shape;

void shape_sample(Arena* arena, Shape* shape);

/// Whether a camera saw past a point, or had no reading there, on any of the objects.
bool shape_point_is_exposed(const Shape* shape, Vec3 point);

/// Whether new surface at a point would contradict a view of any of the objects.
bool shape_point_strays(const Shape* shape, Vec3 point);

/// The mean distance from the shape's seen samples, or from its other ones, to the surface of
/// `hulls`; 0 if there are none.
double shape_shift(const Shape* shape, const Hull* hulls, bool is_seen);

#endif  // ATREST_SOLVER_VARIANTS_SHAPE_H_
