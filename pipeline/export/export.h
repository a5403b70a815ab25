// A stored result, tested again under other contacts or with other shapes, and written for a
// simulator. It needs none of the fit's inputs.
#ifndef ATREST_PIPELINE_EXPORT_EXPORT_H_
#define ATREST_PIPELINE_EXPORT_EXPORT_H_

#include "pipeline/result.h"

/// `path` is as in stored_read. `options` are complete and in range, with both callbacks. Fills
/// `result`, which starts as `{0}`.
bool pipeline_export(Arena* scratch, const char* path, const AtrestExportOptions* options,
                     AtrestResult* result, Error* error);

#endif  // ATREST_PIPELINE_EXPORT_EXPORT_H_
