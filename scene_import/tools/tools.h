// What the converters share. Each fills a Manifest, with paths relative to the current folder.
#ifndef ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_
#define ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_

#include "scene_import/manifest/manifest.h"
#include "scene_import/tools/convert.h"

/// `manifest` starts empty. `tool` has no JSON; it gives the arena, and the place for messages,
/// which is the tool's name.
bool bop_describe(Fields tool, const Conversion* conversion, Manifest* manifest);
bool foundationpose_describe(Fields tool, const Conversion* conversion, Manifest* manifest);
bool sam3d_describe(Fields tool, const Conversion* conversion, Manifest* manifest);

/// Adds a view with what the user's flags say of it. The tool fills in what they leave open.
ViewSource* tool_add_view(const Conversion* conversion, Manifest* manifest);

/// The JSON file at `path`, as fields whose messages start with it.
bool tool_read_json(Fields tool, const char* path, Fields* file);

/// The first file that exists among `stem` with each of `endings`, which end with NULL; else NULL.
const char* tool_find(Arena* arena, const char* stem, const char* const* endings);

#define FIND_FILE(arena, stem, ...) tool_find(arena, stem, (const char* const[]){__VA_ARGS__, NULL})

#endif  // ATREST_SCENE_IMPORT_TOOLS_TOOLS_H_
