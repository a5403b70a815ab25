// The reader of each mesh format, and what they share. Each fills the scene from a whole file, and
// a `*_companions` adds the paths of the other files that its reader may open.
//
// Assimp parses binary STL. It is not given the other formats: it follows their references
// and trusts their counts, so that a damaged file makes it crash, or make up faces.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_READERS_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_READERS_H_

#include "scene_import/formats/mesh_shapes.h"
#include "scene_import/formats/text.h"

bool obj_read(MeshScene* scene, Bytes file);
bool stl_read(MeshScene* scene, Bytes file);
bool ply_read(MeshScene* scene, Bytes file);
bool off_read(MeshScene* scene, Bytes file);
bool gltf_read(MeshScene* scene, Bytes file);
bool dae_read(MeshScene* scene, Bytes file);

void obj_companions(MeshScene* scene, Bytes file, Paths* files);
void ply_companions(MeshScene* scene, Bytes file, Paths* files);
void gltf_companions(MeshScene* scene, Bytes file, Paths* files);
void dae_companions(MeshScene* scene, Bytes file, Paths* files);

/// Reads a binary STL that is known to be whole.
bool assimp_read(MeshScene* scene, Bytes file);

/// Where to find the file that the one at `origin` calls `name`.
const char* companion_path(const MeshScene* scene, const char* origin, const char* name);

/// The same for a URI in the mesh file itself.
const char* companion_at_uri(const MeshScene* scene, const char* uri);

/// The next line that holds a word, without its comment after '#'; empty at the end of the text.
Bytes take_statement(Bytes* text);

/// False unless `number` is a whole number from 0 to under `count`.
static inline bool is_index(double number, double count) {
  return number >= 0 && number < count && number == floor(number);
}

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_READERS_H_
