// Telling whether a fit was made before: a digest of all that its result depends on.
#ifndef ATREST_PIPELINE_STORE_FINGERPRINT_H_
#define ATREST_PIPELINE_STORE_FINGERPRINT_H_

#include "core/hash.h"
#include "scene_import/import.h"
#include "scene_import/inputs.h"

/// Of the files' content, `settings`, MuJoCo's version and this very build of the library. Where
/// the files are, and when they were written, does not count.
Digest fingerprint(Arena* scratch, Inputs* inputs, Paths files, const char* settings);

#endif  // ATREST_PIPELINE_STORE_FINGERPRINT_H_
