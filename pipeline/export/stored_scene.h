// A stored result as the values that the stages take, so that it can be tested and seated again.
#ifndef ATREST_PIPELINE_EXPORT_STORED_SCENE_H_
#define ATREST_PIPELINE_EXPORT_STORED_SCENE_H_

#include "pipeline/store/stored.h"

/// All three have the same bodies, in the stored model's frame. If that model leaves its scenery to
/// a host, they have a stand-in for it.
typedef struct {
  Model model;  ///< without visuals
  /// It has no faults, and its contacts tell only which objects carry one another.
  Estimate estimate;
  Observation observation;  ///< without views and points; see stored_views.h
} StoredScene;

/// Fails for scenery that has no volume.
bool stored_scene_create(Arena* arena, const Stored* stored, StoredScene* scene, Error* error);

#endif  // ATREST_PIPELINE_EXPORT_STORED_SCENE_H_
