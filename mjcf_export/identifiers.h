// Names for formats that cannot hold any text as one: USD's prims, and the links and files of URDF.
#ifndef ATREST_MJCF_EXPORT_IDENTIFIERS_H_
#define ATREST_MJCF_EXPORT_IDENTIFIERS_H_

#include "core/arena.h"
#include "scene/model.h"

/// Per body, a short word of ASCII letters, digits and '_' that starts with a letter. No two differ
/// only in case, and none is "world", "scenery" or "cameras". A name that is such a word already is
/// kept.
const char* const* body_identifiers(Arena* arena, const Model* model);

#endif  // ATREST_MJCF_EXPORT_IDENTIFIERS_H_
