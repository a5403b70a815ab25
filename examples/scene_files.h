// Writes a finished scene: the manifest with its images and meshes, and the truth.
#ifndef ATREST_EXAMPLES_SCENE_FILES_H_
#define ATREST_EXAMPLES_SCENE_FILES_H_

#include "examples/draft.h"

/// Adds the random flaws to the images, meshes and poses as it writes them. The draft is at scale
/// 1, and its lengths are scaled as they are written. `truth` must be scaled already.
bool scene_files_write(Draft* draft, const ExampleTruth* truth, const char* folder, Error* error);

#endif  // ATREST_EXAMPLES_SCENE_FILES_H_
