// YAML as ROS and OpenCV write it, parsed by libyaml.
#ifndef ATREST_SCENE_IMPORT_FORMATS_YAML_TEXT_H_
#define ATREST_SCENE_IMPORT_FORMATS_YAML_TEXT_H_

#include <jansson.h>

#include "core/file.h"

/// The first document, which lives as long as `arena`; NULL on an error. An alias of anything
/// but a number or a short list of numbers stays a text, as in "*name".
json_t* yaml_parse(Arena* arena, Bytes text, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_YAML_TEXT_H_
