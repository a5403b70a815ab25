// The fitted model against one observed view.
#ifndef ATREST_REPORT_COMPARISON_H_
#define ATREST_REPORT_COMPARISON_H_

#include "report/render.h"
#include "scene/observation.h"

/// The depth error at which the colours end, in metres.
static const double kErrorRange = 0.005;
/// For a model that is nearer than what was seen, level with it, and farther.
static const uint8_t kErrorColors[3][3] = {{200, 40, 40}, {247, 247, 247}, {30, 90, 200}};

typedef LIST(double) Errors;

typedef struct {
  Picture observed;  ///< its colours, or its depth in grey if it has none
  Picture overlay;   ///< the model after physics, outlined, over the observation
  Picture error;     ///< of the depth after physics, on the objects
  /// Per object, the size of the depth error at some pixels that both show it at.
  Errors *before, *after;
} Comparison;

typedef struct {
  const Shapes* shapes;
  const Affine *before, *after;  ///< per body: the objects, and after them the scenery
  int object_count;
  Affine world_to_model;
} FittedScene;

/// The pictures are in `scratch`. A large view is shrunk.
Comparison compare_view(Arena* arena, Arena* scratch, const FittedScene* scene, const View* view);

/// The observation with each object's pixels in its `distinct_color`. A large view is shrunk.
Picture label_picture(Arena* arena, const View* view);

#endif  // ATREST_REPORT_COMPARISON_H_
