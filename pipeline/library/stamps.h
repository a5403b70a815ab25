// Knowing the digest of large files without reading them again. A stamp is an entry in the cache
// that holds a digest, and what the file system said of the files when that was made.
#ifndef ATREST_PIPELINE_LIBRARY_STAMPS_H_
#define ATREST_PIPELINE_LIBRARY_STAMPS_H_

#include "core/hash.h"
#include "scene_import/inputs.h"

/// Of what the file system says of the files: their inodes, sizes and times. False if that could
/// hide a change, since one is missing or was changed a moment ago.
bool files_status(Paths files, Digest* status);

/// Gives the digest that is kept under `key`, if its files have not changed, and records those.
bool stamp_read(Arena* scratch, Inputs* inputs, const char* cache, Digest key, Digest* content);

/// `status` is from before the files were read. A failure only costs time, and is not reported.
void stamp_write(Arena* scratch, const char* cache, Digest key, Paths files, Digest status,
                 Digest content);

#endif  // ATREST_PIPELINE_LIBRARY_STAMPS_H_
