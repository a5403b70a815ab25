// A camera's numbers, in all the forms that docs/intrinsics.md lists.
#ifndef ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_
#define ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_

#include "geometry/lens.h"
#include "scene_import/manifest/fields.h"

typedef struct Intrinsics {
  double fx, fy, cx, cy;
  bool has_numbers;   ///< whether those four are set
  int width, height;  ///< of the images that they belong to; 0 unless stated
  double depth_unit;  ///< metres per depth value; 0 unless stated
  const char* path;   ///< NULL unless they come from a file of their own
  Lens lens;
  double rectified[4];  ///< fx, fy, cx and cy of the images once ROS has rectified them
  bool has_rectified;
  bool has_unit_of_floats;  ///< `depth_unit` also holds for depth that is stored as floats
  bool is_cropped;          ///< the images are a region of the sensor
  /// Of several cameras in one file: all of them, this one's name, and what is wrong with it.
  const struct Intrinsics* choices;
  int choice_count;
  const char *name, *fault;
} Intrinsics;

/// From `fields.json`: a matrix, or an object in any of the forms. Of several cameras it gives the
/// first that is sound, with its `choices`.
bool intrinsics_from_json(Fields fields, Intrinsics* intrinsics);

/// Reads the JSON, YAML, XML, NPY, NPZ or text file at `k->path`, if there is one, and checks the
/// ranges of the numbers. `fields` gives the place for messages; its `json` is NULL.
bool intrinsics_complete(Fields fields, Intrinsics* k);

/// Makes them those of an image whose pixel (u, v) has moved to (su·u + du, sv·v + dv).
void intrinsics_map_pixels(Intrinsics* k, double su, double du, double sv, double dv);

/// Makes them those of an image of this size. False, with nothing changed, if they state a size
/// that it is no resized copy of.
bool intrinsics_for_size(Intrinsics* k, int width, int height);

#endif  // ATREST_SCENE_IMPORT_FORMATS_INTRINSICS_H_
