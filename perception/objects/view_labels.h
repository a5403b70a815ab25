// The objects of one view, as a label for each pixel.
#ifndef ATREST_PERCEPTION_OBJECTS_VIEW_LABELS_H_
#define ATREST_PERCEPTION_OBJECTS_VIEW_LABELS_H_

#include "perception/objects/regions.h"
#include "perception/perception.h"

/// The names of a view's objects, by their labels. NULL if one has none.
typedef LIST(const char*) Names;

/// Labels the background pixels of `view`, which is the map's, by the regions.
Names labels_from_regions(const Regions* regions, View* view);

/// The same by the set of the view's proposals that explains the regions best. It warns of those
/// that it leaves out. `are_picked` receives whether no two overlap, so that someone likely chose
/// them.
Names labels_from_proposals(const Regions* regions, PerceptionOptions options, View* view,
                            bool* are_picked);

/// The region of a pixel: that of the near cell whose surface passes closest to its reading.
int region_of_pixel(const Regions* regions, int pixel);

#endif  // ATREST_PERCEPTION_OBJECTS_VIEW_LABELS_H_
