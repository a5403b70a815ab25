// Writing a result into a folder, whole or not at all.
#ifndef ATREST_PLUGIN_SAVE_H_
#define ATREST_PLUGIN_SAVE_H_

#include "core/arena.h"
#include "core/error.h"
#include "mjcf_export/assets.h"

typedef struct {
  const char* model;   ///< scene.xml
  const char* report;  ///< report.json
  LIST(Asset) assets;
} Output;

/// Replaces an earlier result in `folder`, and deletes no other file. After a failure, the folder
/// is as it was once `scratch` is released.
bool save_output(Arena* scratch, const Output* output, const char* folder, Error* error);

#endif  // ATREST_PLUGIN_SAVE_H_
