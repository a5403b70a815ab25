// Laying the support that was seen on the host's own table, which undoes most of an error in the
// cameras' poses. What is left of the error lies in the table's plane.
#ifndef ATREST_PIPELINE_HOST_HAND_EYE_H_
#define ATREST_PIPELINE_HOST_HAND_EYE_H_

#include "pipeline/host/host.h"
#include "scene/observation.h"

typedef struct {
  bool is_found;  ///< there is a table near enough to the support
  Affine motion;  ///< in the model's frame; the identity if none is found
  double tilt;    ///< radians by which the support is off level
  double lift;    ///< m, from the support up to the table, under the objects
} Correction;

/// The smallest rigid motion, about the point under the objects, that lays the support on a level
/// face of the host. If `host` is NULL, the table is level at the height of that point. A support
/// that is over `most_tilt` radians off level is a slope, and is left alone.
Correction hand_eye_find(Arena* arena, const Host* host, const Observation* observation,
                         const Cloud* background, double most_tilt);

/// Moves the model's frame. What changes is copied into `arena`.
void hand_eye_apply(Arena* arena, Affine motion, Observation* observation);

#endif  // ATREST_PIPELINE_HOST_HAND_EYE_H_
