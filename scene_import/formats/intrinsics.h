// A pinhole camera's numbers, as Open3D, RealSense, ROS, OpenCV, BOP and plain text write them.
#ifndef ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_
#define ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_

#include "scene_import/manifest/fields.h"

typedef struct {
  double fx, fy, cx, cy;
  bool has_numbers;   ///< whether those four are set
  int width, height;  ///< of the images that they belong to; 0 unless stated
  double depth_unit;  ///< metres per depth value; 0 unless stated
  const char* path;   ///< NULL unless they come from a file of their own
} Intrinsics;

/// From `fields.json`: a matrix, or an object in any of the forms.
bool intrinsics_from_json(Fields fields, Intrinsics* intrinsics);

/// Reads the JSON, YAML, NPY or text file at `k->path`, if there is one, and checks the ranges of
/// the numbers. `fields` gives the place for messages; its `json` is NULL.
bool intrinsics_complete(Fields fields, Intrinsics* k);

/// Makes them those of an image of this size. False, with nothing changed, if they state a size
/// that it is no resized copy of.
bool intrinsics_for_size(Intrinsics* k, int width, int height);

#endif  // ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_
