// Writing a Manifest as a JSON file, with a line per field so that people can edit it.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_WRITE_H_
#define ATREST_SCENE_IMPORT_MANIFEST_WRITE_H_

#include "scene_import/manifest/manifest.h"

/// Writes the fields that the converters fill, with paths relative to the new file. The manifest
/// must have been imported. The file appears whole or not at all, and replaces only a manifest.
bool manifest_write(const Manifest* manifest, const char* path, Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_WRITE_H_
