// Where a scene's files come from, and which of them were read.
#ifndef ATREST_SCENE_IMPORT_INPUTS_H_
#define ATREST_SCENE_IMPORT_INPUTS_H_

#include "core/file.h"

/// Files that come before the disk's, such as those of a host's virtual file system.
typedef struct {
  /// A copy of the file in memory from malloc, followed by a zero byte; NULL if there is no such
  /// file. One thread at a time calls it.
  char* (*fetch)(void* user, const char* path, size_t* size);
  void* user;
} Overlay;

/// Any number of threads may share one. NULL stands for the disk alone, with nothing recorded.
typedef struct Inputs Inputs;

/// `overlay` may be `{0}`.
Inputs* inputs_create(Arena* arena, Overlay overlay);

/// As file_read, and records the file.
bool inputs_read(Inputs* inputs, Arena* arena, const char* path, Bytes* bytes, Error* error);

bool inputs_have(Inputs* inputs, const char* path);

/// Whether a file may hold something else than the disk does.
bool inputs_have_overlay(const Inputs* inputs);

/// Records a file that is read in another way.
void inputs_record(Inputs* inputs, const char* path);

/// The recorded files that are on disk, by their canonical paths. Some may be listed twice.
Paths inputs_on_disk(Inputs* inputs, Arena* arena);

#endif  // ATREST_SCENE_IMPORT_INPUTS_H_
