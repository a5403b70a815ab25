// What the colour images show of the scenery, in fewer and larger pixels.
#ifndef ATREST_MJCF_EXPORT_SCENERY_VIEWS_H_
#define ATREST_MJCF_EXPORT_SCENERY_VIEWS_H_

#include "scene/estimate.h"
#include "scene/observation.h"

/// A copy of `observation` with only its colour views, shrunk to at most about `most_pixels` in
/// all. A pixel that shows a piece of scenery has the index of that body as its label, and the
/// depth of its surface. All others are LABEL_IGNORED, and so are those near an object.
const Observation* scenery_views(Arena* arena, const Observation* observation,
                                 const Estimate* estimate, double most_pixels, int threads);

#endif  // ATREST_MJCF_EXPORT_SCENERY_VIEWS_H_
