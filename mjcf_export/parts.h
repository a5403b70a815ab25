// The meshes and colours of each body: all of a model that does not depend on its poses.
#ifndef ATREST_MJCF_EXPORT_PARTS_H_
#define ATREST_MJCF_EXPORT_PARTS_H_

#include "core/arena.h"
#include "core/error.h"
#include "core/estimate.h"
#include "core/observation.h"
#include "mjcf_export/assets.h"

typedef enum { PART_VISUAL, PART_HULL, PART_FOOT } PartKind;

/// One geom with its mesh.
typedef struct {
  PartKind kind;
  int hull;          ///< the body's hull that it is or stands out of; -1 for the visual
  const char* name;  ///< of both the geom and the mesh
  Affine frame;      ///< the mesh's frame in the body's
  Asset asset;
} Part;

typedef struct {
  Part* parts;  ///< the visual, the hulls, then the feet
  int part_count;
  Vec3 color;  ///< red, green and blue, from 0 to 1
} BodyParts;

typedef struct {
  const Observation* observation;
  const Estimate* estimate;
  BodyParts* bodies;
} SceneParts;

/// `observation` and `estimate` must outlive the result. Numbers are written in the calling
/// thread's locale, which must be "C".
bool parts_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                 int threads, SceneParts* scene, Error* error);

#endif  // ATREST_MJCF_EXPORT_PARTS_H_
