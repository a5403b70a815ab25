// Tells a mesh file's format, and hands the file to the reader of that.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_

#include "scene_import/formats/mesh_shapes.h"

/// For messages.
#define MESH_FORMATS "OBJ, STL, PLY, GLB, glTF, DAE or OFF"

/// Materials and textures are looked for only `with_materials`, and may be missing or broken. The
/// error's message does not repeat the path.
bool mesh_scene_read(Inputs* inputs, Arena* arena, const char* path, double unit,
                     bool with_materials, MeshScene* scene, Error* error);

/// Adds the other files that mesh_scene_read, and the colours after it, may open: buffers, and
/// `with_materials` a material library and textures. It reads no shape.
void mesh_companions(Inputs* inputs, Arena* arena, const char* path, bool with_materials,
                     Paths* files);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_
