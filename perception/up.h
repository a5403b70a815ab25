// Which way is up, and the model's frame that follows from it.
#ifndef ATREST_PERCEPTION_UP_H_
#define ATREST_PERCEPTION_UP_H_

#include "perception/survey.h"

/// Sets the survey's `up`, and the observation's `up_source` and `up_reason`, which lives in
/// `arena`. False if nothing is given and the views show no surface that tells.
bool up_find(Arena* arena, Survey* survey, Observation* observation);

/// A given z-up world is kept. Any other is turned upright, with the origin on `support` under the
/// objects, and with a warning if it was given.
Affine up_model_frame(const Survey* survey, UpSource source, Plane support);

#endif  // ATREST_PERCEPTION_UP_H_
