// What a Model needs to be looked at: each body's surface and colours, the cameras and a light.
#ifndef ATREST_MJCF_EXPORT_VISUAL_H_
#define ATREST_MJCF_EXPORT_VISUAL_H_

#include "scene/estimate.h"
#include "scene/model.h"
#include "scene/observation.h"

/// How an object looked in an earlier result.
typedef struct {
  const Visual* visual;  ///< NULL if that is unknown
  Affine map;            ///< from its frame to the body's
  bool still_holds;      ///< the shape is the same, and the views show nothing new
} EarlierLook;

typedef struct {
  bool textured;
  int threads;
  /// May be NULL. Per object. A look that still holds is kept, and any other fills what is unseen.
  const EarlierLook* earlier;
} VisualOptions;

/// A copy of `model`, which was built from `estimate`, with all of that added. A body gets no
/// texture unless it is `textured`, and a colour image or its prior mesh shows it.
Model model_with_visuals(Arena* arena, const Model* model, const Observation* observation,
                         const Estimate* estimate, VisualOptions options);

#endif  // ATREST_MJCF_EXPORT_VISUAL_H_
