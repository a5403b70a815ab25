// seen.ply: the points that the views so far have seen of each object, which a refit starts from.
#ifndef ATREST_PIPELINE_STORE_MEMORY_FILE_H_
#define ATREST_PIPELINE_STORE_MEMORY_FILE_H_

#include "atrest.h"
#include "core/file.h"
#include "scene/earlier.h"

#define MEMORY_FILE "seen.ply"

/// Each object's points are in its own frame.
AtrestFile memory_file_make(Arena* arena, const Memory* memories, int count);

/// Fills the first `count` memories.
/// The error's message does not repeat the path.
bool memory_file_read(Arena* arena, Bytes file, Memory* memories, int count, Error* error);

#endif  // ATREST_PIPELINE_STORE_MEMORY_FILE_H_
