// A result's folder, read back for a refit or an export. It may be of any release.
#ifndef ATREST_PIPELINE_STORE_STORED_H_
#define ATREST_PIPELINE_STORE_STORED_H_

#include "core/file.h"
#include "core/json.h"
#include "scene/earlier.h"
#include "scene/model.h"
#include "scene/observation.h"

typedef struct {
  Model model;
  EarlierObjects objects;  ///< with their poses in that model's frame
  const json_t* report;    ///< every number in it is a real
  Bytes report_text;
  bool has_memory_file;  ///< otherwise the objects remember what its cameras have in sight
  Affine world_to_model;
  LIST(Scenery) scenery;    ///< the flat pieces, in that frame, each with one hull
  bool has_scenery_shapes;  ///< otherwise the model left them out, and each hull is only a box
                            ///< around one
} Stored;

/// The scene.xml of the result at `path`, which is its folder, its scene.xml or its report.json.
const char* stored_scene_path(Arena* arena, const char* path);

/// A file that is missing or damaged gives ERROR_INPUT with its path.
bool stored_read(Arena* arena, const char* path, Stored* stored, Error* error);

/// The canonical paths of the files that make the result at `path` what it is.
Paths stored_files(Arena* arena, const char* path);

/// Its report, in which whole numbers are still integers.
const json_t* stored_report_verbatim(Arena* arena, const Stored* stored);

#endif  // ATREST_PIPELINE_STORE_STORED_H_
