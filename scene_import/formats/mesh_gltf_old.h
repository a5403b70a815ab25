// glTF 1, which names its entries where glTF 2 numbers them.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_OLD_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_OLD_H_

#include "core/json.h"

/// Rewrites the shapes, nodes and diffuse colours of a glTF 1 document as glTF 2 has them. A name
/// that leads nowhere becomes -1, for the reader to refuse.
void gltf_upgrade(Arena* arena, json_t* root);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_GLTF_OLD_H_
