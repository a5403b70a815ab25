// The cells of a grid that a convex polygon covers, or comes near.
#ifndef ATREST_MJCF_EXPORT_FOOTPRINT_H_
#define ATREST_MJCF_EXPORT_FOOTPRINT_H_

#include <stdint.h>

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct {
  float nearest[3];  ///< the polygon's point that is nearest to the cell's centre, seen along z
  float distance2;   ///< to that point, seen along z; 0 inside
  int16_t x, y;
} Cover;

typedef LIST(Cover) Footprint;

/// Replaces `footprint` with the cells within `reach` of a polygon that is counter-clockwise seen
/// from above, where its `normal` points. Cells have their centres at whole numbers.
void footprint_find(Arena* arena, const Vec3* corners, int count, Vec3 normal, double reach,
                    Footprint* footprint);

#endif  // ATREST_MJCF_EXPORT_FOOTPRINT_H_
