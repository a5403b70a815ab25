// A body's look, carried over to hulls that differ from those that it was made for.
#ifndef ATREST_MJCF_EXPORT_CARRY_VISUAL_H_
#define ATREST_MJCF_EXPORT_CARRY_VISUAL_H_

#include "geometry/hull.h"
#include "scene/model.h"

/// The outer surface of `hulls` with the texture of `visual`, which it shares. Each place gets the
/// colour of about the nearest place of the old surface. Both are in the same frame.
Visual visual_carry_over(Arena* arena, const Visual* visual, const Hull* hulls, int hull_count);

#endif  // ATREST_MJCF_EXPORT_CARRY_VISUAL_H_
