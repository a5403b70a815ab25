// Reading a manifest's JSON file, version 1.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_READ_H_
#define ATREST_SCENE_IMPORT_MANIFEST_READ_H_

#include "scene_import/manifest/manifest.h"

/// Whether the text is meant as a manifest, even a broken one: it has "atrest" at its top level,
/// and is no report. It is not parsed, and the caller needs no guard.
bool is_manifest(const void* text, size_t size);

/// Parses the file at `root->where` into `root->json`, and checks the format's version.
bool manifest_open(Fields* root);

/// Fills `manifest` from the file at `path`, in `arena`. It checks the JSON's types and structure,
/// and warns of unknown fields. The values are left to `manifest_check`.
bool manifest_read(Arena* arena, const char* path, const ImportOptions* options, Manifest* manifest,
                   Error* error);

/// Reads the fields that say what an object is, as opposed to where: "mesh", "hulls", "mesh_unit",
/// "shape", "friction", "mass" and "density".
bool read_model_fields(Fields fields, ObjectSource* object);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_READ_H_
