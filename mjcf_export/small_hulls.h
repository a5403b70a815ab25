// Hulls for simulators that cap the number of vertices, and would simplify a larger hull.
#ifndef ATREST_MJCF_EXPORT_SMALL_HULLS_H_
#define ATREST_MJCF_EXPORT_SMALL_HULLS_H_

#include "core/arena.h"
#include "scene/model.h"

/// A copy without feet. In place of each mesh with over `most` vertices, which is 4 or more, it has
/// pieces that fill the same space. They have its vertices, and one more at its middle.
Model with_small_hulls(Arena* arena, const Model* model, int most);

#endif  // ATREST_MJCF_EXPORT_SMALL_HULLS_H_
