// Labelled point clouds in PCD and PLY files.
#ifndef ATREST_SCENE_IMPORT_FORMATS_CLOUD_FILE_H_
#define ATREST_SCENE_IMPORT_FORMATS_CLOUD_FILE_H_

#include <stdint.h>

#include "geometry/camera.h"
#include "scene_import/inputs.h"

/// In the file's frame and unit.
typedef struct {
  int width, height;  ///< of an organised cloud's grid; otherwise the count and 1
  Vec3* points;       ///< NaN where there is no reading
  uint16_t* labels;   ///< NULL if it has none
  uint8_t* rgb;       ///< NULL if it has none
  Affine sensor;      ///< rigid; from the sensor to the file's frame
  bool is_flipped;    ///< whether the rows are now in the reverse of the file's order
} CloudFile;

/// The error's message does not repeat the path.
bool cloud_read(Inputs* inputs, Arena* arena, const char* path, CloudFile* cloud, Error* error);

/// Finds the pinhole camera whose pixels an organised cloud's points lie on, in any frame; false if
/// none does. A grid that is a camera's mirror image, as OpenGL's rows from the bottom are, is
/// flipped.
bool cloud_camera(CloudFile* cloud, Camera* camera);

#endif  // ATREST_SCENE_IMPORT_FORMATS_CLOUD_FILE_H_
