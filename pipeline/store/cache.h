// Results by the digest of their inputs, a file each. An entry appears whole, by a rename, and is
// checked when it is read, so any number of processes may share the folder.
#ifndef ATREST_PIPELINE_STORE_CACHE_H_
#define ATREST_PIPELINE_STORE_CACHE_H_

#include "pipeline/store/record.h"

/// The folder that the environment asks for; NULL if the cache is turned off, or has no home.
const char* cache_default_folder(Arena* arena);

/// As record_read.
bool cache_read(Arena* scratch, const char* folder, Digest inputs, AtrestResult* result);

bool cache_write(Arena* scratch, const char* folder, Digest inputs, const AtrestResult* result,
                 Error* error);

/// The same for bytes that mean nothing to the cache. Nothing is trimmed.
bool cache_read_block(Arena* arena, const char* folder, Digest key, Bytes* block);
bool cache_write_block(Arena* scratch, const char* folder, Digest key, Bytes block, Error* error);

/// Of one folder: room for some hundreds of textured scenes, or for the largest library.
static const size_t kMostCachedBytes = (size_t)1 << 30;

/// Deletes the entries that were used longest ago, until the rest take `most_bytes` at most.
void cache_trim(Arena* scratch, const char* folder, size_t most_bytes);

#endif  // ATREST_PIPELINE_STORE_CACHE_H_
