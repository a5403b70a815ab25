// The flat surfaces in the background of the views.
#ifndef ATREST_PERCEPTION_SURFACES_PLANES_H_
#define ATREST_PERCEPTION_SURFACES_PLANES_H_

#include "perception/surfaces/depth_map.h"

/// The cells of all views that lie on one plane. They need not be connected.
typedef struct {
  Plane plane;  ///< its normal points to the side from which it was seen
  Cells cells;
  double noise;   ///< m; the mean of its cells'
  bool is_strip;  ///< it is only a few cells wide, as the front edge of a board is
} Flat;

typedef LIST(Flat) Flats;

/// Finds them among the cells that are labelled as background, and sets each cell's `plane` to its
/// index in the result. The largest comes first.
Flats planes_find(Arena* arena, DepthMaps maps);

/// Fits the plane to its cells again, with most weight on those within `reach` of an object, since
/// a sensor bends a wide plane by more than its noise. With `keep_normal` it is only shifted.
void flat_fit_near_objects(Flat* flat, double reach, bool keep_normal);

/// The mean colour of its cells.
Vec3 flat_color(const Flat* flat);

/// A stride that takes an even sample of about `wanted` from `count` items. It is odd, so that it
/// seldom follows the columns of an image.
static inline int sample_stride(int count, int wanted) {
  return 1 + 2 * (count / wanted / 2);
}

#endif  // ATREST_PERCEPTION_SURFACES_PLANES_H_
