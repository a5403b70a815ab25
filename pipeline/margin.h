// Whether a scene at rest also stays under slightly harder conditions.
#ifndef ATREST_PIPELINE_MARGIN_H_
#define ATREST_PIPELINE_MARGIN_H_

#include "validation/settle.h"

typedef struct {
  double tilt;      ///< radians; gravity is tilted this far, each of four ways
  bool as_a_guest;  ///< also with MuJoCo's default friction, as in a model that attaches the scene
  int threads;
} Probe;

/// Runs the model briefly under each condition. Sets `shaky`, which is per body of the model, for
/// each that moves.
bool margin_probe(Arena* arena, const mjModel* model, Probe probe, bool* shaky, Error* error);

#endif  // ATREST_PIPELINE_MARGIN_H_
