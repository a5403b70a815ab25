// Reading a manifest's JSON file, version 1.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_READ_H_
#define ATREST_SCENE_IMPORT_MANIFEST_READ_H_

#include "scene_import/manifest/fields.h"

/// Parses the file at `root->where` into `root->json`, and checks the format's version.
bool manifest_open(Fields* root);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_READ_H_
