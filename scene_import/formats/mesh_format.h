// Which format a mesh file has, and whether all of it is there. Assimp trusts the counts in a
// header: given less data than they promise, it may hang, crash or make up vertices.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_FORMAT_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_FORMAT_H_

#include <stdint.h>

#include "core/error.h"
#include "core/file.h"

/// Sets `format` to "obj", "glb", "ply" or "stl", and `bytes` to what Assimp should see.
bool mesh_format_check(Arena* arena, const char* path, Bytes* bytes, const char** format,
                       Error* error);

bool check_triangle_count(uint64_t count, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_FORMAT_H_
