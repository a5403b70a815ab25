// Correcting the labels with the earlier objects that are still in their places.
//
// Without masks, each fit divides a picture a little differently. And with masks, an object may
// lack one, and would then become scenery.
#ifndef ATREST_SOLVER_TRACKING_RELABEL_H_
#define ATREST_SOLVER_TRACKING_RELABEL_H_

#include "scene/earlier.h"
#include "scene/observation.h"

/// A copy of `observation` for PerceptionOptions.earlier, or NULL if no label needs to change.
/// Found objects are joined, divided and added, so that each of those earlier objects has one
/// label. Given ones stay; the pixels of an earlier object without a mask are then ignored, and it
/// is marked in `lacks_mask`.
const Observation* relabel_by_earlier(Arena* arena, const Observation* observation,
                                      EarlierObjects earlier, bool* lacks_mask);

#endif  // ATREST_SOLVER_TRACKING_RELABEL_H_
