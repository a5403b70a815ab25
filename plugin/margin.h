// Whether a scene at rest also stays when gravity tilts a little.
#ifndef ATREST_PLUGIN_MARGIN_H_
#define ATREST_PLUGIN_MARGIN_H_

#include "validation/settle.h"

/// Runs the model briefly under gravity tilted each of four ways by `tilt` radians. Sets `shaky`,
/// which is per body of the model, for each that moves.
bool margin_probe(Arena* arena, const mjModel* model, double tilt, int threads, bool* shaky,
                  Error* error);

#endif  // ATREST_PLUGIN_MARGIN_H_
