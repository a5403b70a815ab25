// A result's folder, read back for a refit. It may be of any release.
#ifndef ATREST_PIPELINE_STORE_STORED_H_
#define ATREST_PIPELINE_STORE_STORED_H_

#include "core/error.h"
#include "core/json.h"
#include "scene/earlier.h"
#include "scene/model.h"

typedef struct {
  const char* folder;
  Model model;
  EarlierObjects objects;  ///< with their poses in that model's frame
  const json_t* report;
  Affine world_to_model;
  LIST(Plane) faces;  ///< of its flat scenery, in that frame
} Stored;

/// `path` is the folder, or its scene.xml or report.json. A file that is missing or damaged gives
/// ERROR_INPUT with its path.
bool stored_read(Arena* arena, const char* path, Stored* stored, Error* error);

#endif  // ATREST_PIPELINE_STORE_STORED_H_
