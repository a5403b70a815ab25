// The collision meshes of each body.
#ifndef ATREST_MJCF_EXPORT_PARTS_H_
#define ATREST_MJCF_EXPORT_PARTS_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/estimate.h"
#include "scene/observation.h"

/// One geom with its mesh.
typedef struct {
  int hull;          ///< the body's hull that it is or stands out of
  const char* name;  ///< of both the geom and the mesh
  Affine frame;      ///< the mesh's frame in the body's
  Mesh mesh;
  bool is_foot;
  bool on_support;  ///< it is a foot that lands on the support
} Part;

typedef struct {
  Part* parts;  ///< the hulls, then the feet
  int part_count;
} BodyParts;

typedef struct {
  const Observation* observation;
  const Estimate* estimate;
  BodyParts* bodies;
} SceneParts;

/// `observation` and `estimate` must outlive the result.
bool parts_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                 int threads, SceneParts* scene, Error* error);

#endif  // ATREST_MJCF_EXPORT_PARTS_H_
