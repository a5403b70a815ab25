// Finding the scenes under a folder, for a batch.
#ifndef ATREST_PIPELINE_STORE_FOLDER_H_
#define ATREST_PIPELINE_STORE_FOLDER_H_

#include "core/file.h"

typedef struct {
  const char* manifest;
  const char* name;  ///< a relative path for its results
} FoundScene;

typedef LIST(FoundScene) FoundScenes;

/// Every manifest under `folder`, each with a name of its own. What may hold a scene but cannot be
/// read is listed too, so that it fails in plain view. False, with errno set, as folder_list.
bool folder_find_scenes(Arena* arena, const char* folder, FoundScenes* scenes);

#endif  // ATREST_PIPELINE_STORE_FOLDER_H_
