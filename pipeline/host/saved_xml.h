// Edits to the XML that MuJoCo saves, for what its C API cannot express. MuJoCo escapes quotes and
// angle brackets in users' names, so a search of the text matches only real tags and attributes.
#ifndef ATREST_PIPELINE_HOST_SAVED_XML_H_
#define ATREST_PIPELINE_HOST_SAVED_XML_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"

/// Moves the compiler's `texturedir` into the files of cube textures, which the C API cannot read.
const char* saved_xml_anchor_cube_faces(Arena* arena, const char* xml);

/// Respells what MuJoCo's writer adds to a model that did not ask for it, so that the text loads in
/// the older versions that the model's source does. `xml` was saved from `spec`.
const char* saved_xml_make_portable(Arena* arena, const mjSpec* spec, const char* xml);

#endif  // ATREST_PIPELINE_HOST_SAVED_XML_H_
