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
  /// It has no pictures. In their place, each object remembers points all over its stored surface.
  Observation observation;
} StoredScene;

/// Fails for scenery that has no volume.
bool stored_scene_create(Arena* arena, const Stored* stored, StoredScene* scene, Error* error);

/// An even sample of the outer surface of a body's hulls, in its own frame.
SeenPoints surface_points(Arena* arena, const EstimatedBody* body, int count);

#endif  // ATREST_PIPELINE_EXPORT_STORED_SCENE_H_
