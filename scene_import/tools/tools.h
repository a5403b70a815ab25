// What the converters share. Each fills a manifest, whose paths are relative to the current folder.
#ifndef ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_
#define ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_

#include "core/file.h"
#include "scene_import/manifest/fields.h"
#include "scene_import/manifest/json_build.h"
#include "scene_import/tools/convert.h"

/// `manifest.json` starts with no views and no objects; `manifest.where` is the tool's name.
bool bop_describe(Fields manifest, const Conversion* conversion);
bool foundationpose_describe(Fields manifest, const Conversion* conversion);
bool sam3d_describe(Fields manifest, const Conversion* conversion);

/// Imports the manifest as it stands. Objects that are not seen are left out of `frames`.
bool tool_import(Fields manifest, Frames* frames);

/// The JSON file at `path`, as fields whose messages start with it.
bool tool_read_json(Fields manifest, const char* path, Fields* file);

/// The first file that exists among `stem` with each of `endings`, which end with NULL; else NULL.
const char* tool_find(Arena* arena, const char* stem, const char* const* endings);

#define FIND_FILE(arena, stem, ...) tool_find(arena, stem, (const char* const[]){__VA_ARGS__, NULL})

/// Writes a checked manifest to `path`, whole or not at all, and makes its paths relative to that.
bool manifest_write(Arena* arena, json_t* manifest, const char* path, Error* error);

#endif  // ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_
