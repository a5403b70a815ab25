// Writes a finished scene: the manifest with its images and meshes, and the truth.
#ifndef ATREST_EXAMPLES_SCENE_FILES_H_
#define ATREST_EXAMPLES_SCENE_FILES_H_

#include "examples/draft.h"

/// Adds the random flaws to the images, meshes and poses as it writes them. The draft is at its
/// usual size, and its lengths are multiplied by `options.scale` on the way out; `truth` is already
/// at that scale.
bool scene_files_write(Draft* draft, const ExampleTruth* truth, ExampleOptions options,
                       const char* folder, Error* error);

#endif  // ATREST_EXAMPLES_SCENE_FILES_H_
