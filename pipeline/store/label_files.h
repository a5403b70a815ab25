// The labels that perception found, as files that a user can correct and give to another fit.
// Object i has the value i + 1, and all else 0. Each file holds a hash of its content, which tells
// ours from one that has been edited.
#ifndef ATREST_PIPELINE_STORE_LABEL_FILES_H_
#define ATREST_PIPELINE_STORE_LABEL_FILES_H_

#include "pipeline/store/save.h"
#include "scene/observation.h"

/// labels0.png and so on, one for each view; or, without views, labels.ply, which holds the
/// objects' points and the `background`. The files live in `arena`.
Files label_files(Arena* arena, const Observation* observation, const Cloud* background);

/// Whether a file has the name of one of them, whatever it holds.
bool is_label_file_name(const char* name);

/// Whether a file is one of them, just as we wrote it.
bool label_file_is_intact(Bytes file);

#endif  // ATREST_PIPELINE_STORE_LABEL_FILES_H_
