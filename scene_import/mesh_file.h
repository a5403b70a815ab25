// OBJ, GLB, PLY and STL files, read by Assimp into one welded mesh.
#ifndef ATREST_SCENE_IMPORT_MESH_FILE_H_
#define ATREST_SCENE_IMPORT_MESH_FILE_H_

#include "core/arena.h"
#include "core/error.h"
#include "geometry/mesh.h"

/// All of the file's shapes, placed by its nodes and multiplied by `unit`, on the file's own axes.
/// Vertices at one position become one; triangles without area and unused vertices are left out.
/// No other file is opened. The error's message does not repeat the path.
bool mesh_read(Arena* arena, Arena* scratch, const char* path, double unit, Mesh* mesh,
               Error* error);

#endif  // ATREST_SCENE_IMPORT_MESH_FILE_H_
