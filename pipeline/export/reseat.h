// A stored scene through the solver and its test again. Each trial lives in the run's arena.
#ifndef ATREST_PIPELINE_EXPORT_RESEAT_H_
#define ATREST_PIPELINE_EXPORT_RESEAT_H_

#include "pipeline/export/stored_scene.h"
#include "pipeline/run.h"

/// Finds the loaded contacts and builds the feet anew. A body changes only if it cannot stand.
bool seat_frozen(Pipeline* run, const StoredScene* scene, Trial* trial, Error* error);

/// Gives the objects light shapes, but for any that rest only with their hulls. Sets `is_light`,
/// which is per object.
bool seat_light(Pipeline* run, const StoredScene* scene, Trial* trial, bool* is_light,
                Error* error);

#endif  // ATREST_PIPELINE_EXPORT_RESEAT_H_
