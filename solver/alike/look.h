// What an object looks like, in a few figures that can be compared for every pair.
#ifndef ATREST_SOLVER_ALIKE_LOOK_H_
#define ATREST_SOLVER_ALIKE_LOOK_H_

#include "solver/scene.h"

/// Lengths are in metres, in the model's frame.
typedef struct {
  Surface surface;  ///< of its present hulls, without a mesh
  Vec3* seen;       ///< those of the samples that a camera saw
  int seen_count;
  Affine axes;  ///< its middle, and the directions of its faces or else its principal axes
  double area, diameter;
  double bulk;  ///< the volume of the box around it along those axes
  double seen_area, seen_diameter;
  Vec3 color;  ///< the mean of red, green and blue, from 0 to 255; negative without a colour image
  double pattern;  ///< the standard deviation of its chromaticity
} Look;

/// About `count` even samples of the outer surface of the body's hulls.
Surface body_surface(Arena* arena, const Body* body, int count);

Look look_of(Arena* arena, const Scene* scene, int b);

/// How unlike they are; 0 for equal looks.
double look_distance(const Look* a, const Look* b);

/// Whether `object` has the colour of `model`, may have its size, and shows enough of itself to
/// tell.
bool may_look_like(const Look* object, const Look* model);

#endif  // ATREST_SOLVER_ALIKE_LOOK_H_
