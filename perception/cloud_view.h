// A view for clouds that came without a camera, so that they too tell of empty space.
#ifndef ATREST_PERCEPTION_CLOUD_VIEW_H_
#define ATREST_PERCEPTION_CLOUD_VIEW_H_

#include "core/arena.h"
#include "scene/frames.h"

/// All points as seen from the viewpoint, with pixels wide enough that surfaces have no holes.
View cloud_view(Arena* arena, const Frames* frames);

#endif  // ATREST_PERCEPTION_CLOUD_VIEW_H_
