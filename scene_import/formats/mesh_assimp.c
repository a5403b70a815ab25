// The formats that Assimp parses: binary STL, and OBJ once mesh_obj.c has tidied it.
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "scene_import/formats/mesh_readers.h"

static void release_scene(void* scene) {
  aiReleaseImport(scene);
}

static Corner corner_of(const struct aiMesh* mesh, unsigned vertex) {
  const struct aiVector3D p = mesh->mVertices[vertex];
  Corner corner = {.position = {p.x, p.y, p.z}};
  if (mesh->mTextureCoords[0])
    memcpy(corner.uv, &mesh->mTextureCoords[0][vertex], sizeof corner.uv);
  if (mesh->mColors[0]) memcpy(corner.color, &mesh->mColors[0][vertex], sizeof corner.color);
  return corner;
}

static bool read_shape(MeshScene* scene, const struct aiMesh* mesh, Shape* shape) {
  unsigned most_corners = 0;
  *shape = (Shape){.has_uvs = mesh->mTextureCoords[0], .has_colors = mesh->mColors[0]};
  for (const struct aiFace* face = mesh->mFaces; face != mesh->mFaces + mesh->mNumFaces; face++) {
    if (face->mNumIndices >= 3) shape->declared += face->mNumIndices - 2;
    if (face->mNumIndices > most_corners) most_corners = face->mNumIndices;
  }
  if (!check_triangle_count(shape->declared, scene->error)) return false;
  Corner* corners = NEW(scene->arena, Corner, most_corners);
  for (const struct aiFace* face = mesh->mFaces; face != mesh->mFaces + mesh->mNumFaces; face++) {
    for (unsigned i = 0; i < face->mNumIndices; i++) {
      if (face->mIndices[i] >= mesh->mNumVertices) return refuse_index(scene);
      corners[i] = corner_of(mesh, face->mIndices[i]);
    }
    if (!shape_add_polygon(scene, shape, corners, (int)face->mNumIndices)) return false;
  }
  return true;
}

static Material stl_material(const struct aiScene* parsed) {
  struct aiColor4D color;
  if (aiGetMaterialColor(parsed->mMaterials[0], AI_MATKEY_COLOR_DIFFUSE, &color) !=
      aiReturn_SUCCESS)
    return (Material){0};
  return material_of_color(vec3(color.r, color.g, color.b));
}

// Neither format has transforms or shows a shape twice, so Assimp's nodes are not needed.
static bool read_meshes(MeshScene* scene, const struct aiScene* parsed, const ObjPart* parts,
                        MeshNode* root) {
  MeshNode* group = NULL;
  for (unsigned m = 0; m < parsed->mNumMeshes; m++) {
    const struct aiMesh* mesh = parsed->mMeshes[m];
    const ObjPart part = parts ? parts[strtol(mesh->mName.data, NULL, 10)]
                               : (ObjPart){.material = stl_material(parsed)};
    if (!group || part.starts_shape) group = mesh_node_add(scene, root);
    MeshNode* node = group ? mesh_node_add(scene, group) : NULL;
    Shape* shape = NEW(scene->arena, Shape, 1);
    if (!node || !read_shape(scene, mesh, shape)) return false;
    group->is_group = true;
    node->shape = shape;
    node->material = part.material;
  }
  return true;
}

// Assimp keeps its reason for failing in one string for all threads, so it is not quoted.
bool assimp_read(MeshScene* scene, Bytes file, const ObjPart* parts) {
  Arena* while_parsed = arena_child(scene->arena);
  const struct aiScene* parsed =
      aiImportFileFromMemory(file.data, (unsigned)file.size, 0, parts ? "obj" : "stl");
  if (!parsed) return FAIL_DAMAGED(scene->error, "mesh", "Assimp cannot read it");
  arena_defer(while_parsed, release_scene, (void*)parsed);
  MeshNode root = {.pose = affine_identity()};
  const bool is_read = read_meshes(scene, parsed, parts, &root);
  arena_release(while_parsed);
  return is_read && mesh_scene_place(scene, &root);
}
