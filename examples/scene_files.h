// A finished draft as files: the manifest with its images and priors, and the truth.
#ifndef ATREST_EXAMPLES_SCENE_FILES_H_
#define ATREST_EXAMPLES_SCENE_FILES_H_

#include "examples/draft.h"

/// Makes `folder` and its parents, unless they are there.
bool folder_make(Arena* arena, const char* folder, Error* error);

/// Draws the flaws of the images and priors as it writes them. The draft is at its usual size, and
/// its lengths are multiplied by `options.scale` on the way out; `truth` is already at that scale.
bool scene_files_write(Draft* draft, const ExampleTruth* truth, ExampleOptions options,
                       const char* folder, Error* error);

#endif  // ATREST_EXAMPLES_SCENE_FILES_H_
