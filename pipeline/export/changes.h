// How far an export has taken each object from what was stored.
#ifndef ATREST_PIPELINE_EXPORT_CHANGES_H_
#define ATREST_PIPELINE_EXPORT_CHANGES_H_

#include "scene/estimate.h"
#include "scene/model.h"

typedef struct {
  bool is_kept;  ///< it has the stored hulls, and they were not moved before MuJoCo let it settle
  bool is_lightened;          ///< its hulls have become a light shape; the caller sets this
  double mean, largest;       ///< m; distances between its two surfaces, before it settled
  double distance, rotation;  ///< of its centre of mass, and of its frame, once it has settled
} BodyChange;

/// `settled` is the pose that `now` is written in.
BodyChange body_change(Arena* arena, const EstimatedBody* was, const EstimatedBody* now,
                       Affine settled, double clearance);

/// A stored look, on the body that was seated from it. It shares the texture.
Visual visual_moved(Arena* arena, const Visual* stored, const EstimatedBody* now);

#endif  // ATREST_PIPELINE_EXPORT_CHANGES_H_
