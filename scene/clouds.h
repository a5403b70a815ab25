// Pixels to points in the world.
#ifndef ATREST_SCENE_CLOUDS_H_
#define ATREST_SCENE_CLOUDS_H_

#include "core/arena.h"
#include "scene/frames.h"

/// Fills each object's cloud, and the background's, from the views. A cloud may come out empty.
void clouds_build(Arena* arena, Arena* scratch, Frames* frames);

/// The same from an unorganised cloud, whose one view is a row with a pixel for each point.
void clouds_from_points(Arena* arena, Arena* scratch, const Vec3* points, Frames* frames);

#endif  // ATREST_SCENE_CLOUDS_H_
