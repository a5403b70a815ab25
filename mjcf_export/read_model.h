// MJCF → Model: reading back what any release has written.
#ifndef ATREST_MJCF_EXPORT_READ_MODEL_H_
#define ATREST_MJCF_EXPORT_READ_MODEL_H_

#include "core/error.h"
#include "scene/model.h"

/// Reads a result's scene.xml or one of its objects' models, with the assets that it names. The
/// clearance is the one that its contact settings tell if they are firm. A file that is missing,
/// damaged or not ours gives ERROR_INPUT with its path. Any number of threads may call it.
bool model_read(Arena* arena, const char* path, Model* model, Error* error);

#endif  // ATREST_MJCF_EXPORT_READ_MODEL_H_
