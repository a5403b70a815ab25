// Writing files into a folder, whole or not at all.
#ifndef ATREST_PIPELINE_STORE_SAVE_H_
#define ATREST_PIPELINE_STORE_SAVE_H_

#include "atrest.h"
#include "core/arena.h"
#include "core/error.h"
#include "core/file.h"

/// The folder, beside the model, that holds a numbered folder for each variant.
#define VARIANT_FOLDER "variants"

typedef LIST(AtrestFile) Files;

/// A file that only some results have. An earlier one's would be out of date beside the new files.
typedef struct {
  const char* name;  ///< NULL ends a list
  const char* mark;  ///< text near its start that tells ours from the user's
} Leftover;

typedef struct {
  Files files;                ///< they appear in this order
  const Leftover* leftovers;  ///< deleted unless they are among the files; may be NULL
  bool has_assets;  ///< an earlier result's unedited assets, labels and variants are deleted too
  /// The file that the others belong to. Its earlier version stays in view until it is replaced,
  /// whereas the others' are withdrawn first. NULL is the first file.
  const char* main_file;
  Paths inputs;  ///< canonical paths of files that are never replaced or deleted
} Output;

/// Replaces an earlier result in `folder`, and deletes no other file. It fails rather than replace
/// an input, or labels that have been edited. After a failure, the folder
/// is as it was once `scratch` is released. A process that is killed meanwhile leaves a part of one
/// result, but never files of both, other than assets. A variant's asset that the main model has
/// too becomes a hard link to it, where the file system has those.
bool save_output(Arena* scratch, const Output* output, const char* folder, Error* error);

#endif  // ATREST_PIPELINE_STORE_SAVE_H_
