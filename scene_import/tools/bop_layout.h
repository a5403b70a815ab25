// Where a BOP dataset keeps a scene's files. The industrial sets have each of them once for every
// sensor, with its name as a suffix: scene_camera_xyz.json, depth_xyz/.
#ifndef ATREST_SCENE_IMPORT_TOOLS_BOP_LAYOUT_H_
#define ATREST_SCENE_IMPORT_TOOLS_BOP_LAYOUT_H_

#include "scene_import/tools/tools.h"

typedef struct {
  const char* suffix;     ///< "_xyz", or empty
  Fields cameras, truth;  ///< scene_camera.json, whose `json` may be NULL, and scene_gt.json
  Fields common;          ///< the dataset's camera.json, whose `json` may be NULL
} BopSensor;

typedef LIST(BopSensor) BopSensors;

/// Reads the files of the sensors that `chosen` names, with commas between them. For NULL it takes
/// the only one that has depth, or else the one that BOP evaluates.
bool bop_open_sensors(Fields tool, const char* folder, const char* chosen, BopSensors* sensors);

/// The models' folder, or NULL.
const char* bop_find_models(Arena* arena, const char* folder);

#endif  // ATREST_SCENE_IMPORT_TOOLS_BOP_LAYOUT_H_
