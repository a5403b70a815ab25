// The formats that a result can have. A folder holds a result of one.
#ifndef ATREST_PIPELINE_FORMATS_H_
#define ATREST_PIPELINE_FORMATS_H_

#include "atrest.h"
#include "core/arena.h"

/// Its word in the options and in the report.
const char* format_name(AtrestFormat format);

/// The file that a simulator or a loader starts from.
const char* format_model_file(AtrestFormat format);

/// Whether `folder` holds a result of ours in another format than `format`. If so, sets `other`.
bool holds_other_format(Arena* arena, const char* folder, AtrestFormat format, AtrestFormat* other);

#endif  // ATREST_PIPELINE_FORMATS_H_
