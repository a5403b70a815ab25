// Where the Frames come from: a file, the caller's arrays, or files without a manifest.
#ifndef ATREST_PIPELINE_SOURCE_H_
#define ATREST_PIPELINE_SOURCE_H_

#include "atrest.h"
#include "scene_import/import.h"

/// One of the first three is set.
typedef struct {
  const char* path;  ///< of a manifest or a cloud
  const AtrestScene* scene;
  const AtrestCapture* capture;
  Overlay overlay;  ///< files that come before the disk's; may be `{0}`
} Source;

bool source_is_manifest(Source source);

/// Names the source in messages and on the report's page. Call it after source_import.
const char* source_title(Source source);

bool source_import(Arena* arena, Source source, ImportOptions options, Frames* frames,
                   Error* error);

/// The files that a source with a `path` is read from.
bool source_files(Arena* arena, Source source, ImportOptions options, Paths* files, Error* error);

/// Whether `list` holds `count` items, or texts; `name` is for the message.
bool check_list(const void* list, int count, const char* name, Error* error);
bool check_texts(const char* const* list, int count, const char* name, Error* error);

#endif  // ATREST_PIPELINE_SOURCE_H_
