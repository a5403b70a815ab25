// A mesh file as Assimp parses it: shapes, and the nodes that place them.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_

#include <assimp/scene.h>

#include "geometry/vec.h"
#include "scene_import/inputs.h"

/// A shape of the file, where one of its nodes puts it.
typedef struct {
  const struct aiMesh* shape;
  Affine pose;  ///< to metres
  int node;     ///< a node's instances follow each other
} Instance;

typedef struct {
  const struct aiScene* assimp;
  Inputs* inputs;              ///< has its textures
  const char* format;          ///< "obj", "glb", "ply" or "stl"
  const char* materials_path;  ///< the file that names the textures
  Instance* instances;
  int instance_count;
} MeshScene;

/// An OBJ's material library is read only `with_materials`, and may be missing or broken. The
/// error's message does not repeat the path.
bool mesh_scene_read(Inputs* inputs, Arena* arena, const char* path, double unit,
                     bool with_materials, MeshScene* scene, Error* error);

/// A triangle's placed corners, as columns.
Mat3 instance_corners(Instance instance, struct aiFace face);

/// Where to find the texture that the file at `origin` calls `name`.
const char* texture_path(Inputs* inputs, Arena* arena, const char* origin, const char* name);

/// Adds the material library and the textures that the mesh file names, without parsing its shapes.
void mesh_companions(Inputs* inputs, Arena* arena, const char* path, Paths* files);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_SCENE_H_
