// What the solver needs of a stored result, in place of the pictures that are gone.
#ifndef ATREST_PIPELINE_EXPORT_STORED_VIEWS_H_
#define ATREST_PIPELINE_EXPORT_STORED_VIEWS_H_

#include "pipeline/export/stored_scene.h"

/// The scene's observation with evidence. The stored model agreed with the pictures, so its depth
/// and labels, rendered from its cameras, tell which sides were seen and which space was empty.
/// Each object also remembers points all over its surface, which hold its hidden sides in place.
Observation* observation_with_views(Arena* arena, const StoredScene* scene, int threads);

/// An even sample of the outer surface of a body's hulls, in its own frame.
SeenPoints surface_points(Arena* arena, const EstimatedBody* body, int count);

#endif  // ATREST_PIPELINE_EXPORT_STORED_VIEWS_H_
