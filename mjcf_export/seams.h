// Where the charts of an atlas meet on the surface.
#ifndef ATREST_MJCF_EXPORT_SEAMS_H_
#define ATREST_MJCF_EXPORT_SEAMS_H_

#include "mjcf_export/atlas.h"

/// One point of the surface, in two charts.
typedef struct {
  Tap sides[2];
} Seam;

typedef LIST(Seam) Seams;

/// Pairs every other point on a chart's rim with the nearest on another's.
Seams seams_find(Arena* arena, const Atlas* atlas);

#endif  // ATREST_MJCF_EXPORT_SEAMS_H_
