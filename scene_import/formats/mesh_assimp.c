// The formats that Assimp parses: binary STL, and OBJ once mesh_obj.c has tidied it.
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <ctype.h>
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

typedef struct {
  MeshScene* scene;
  const struct aiScene* parsed;
  const Material* materials;
  int material_count;
} Adapter;

static Material read_material(const Adapter* adapter, const struct aiMesh* mesh) {
  const struct aiMaterial* material = adapter->parsed->mMaterials[mesh->mMaterialIndex];
  struct aiString name;
  struct aiColor4D color;
  if (aiGetMaterialString(material, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS &&
      isdigit((unsigned char)*name.data)) {
    const long index = strtol(name.data, NULL, 10);
    if (index < adapter->material_count) return adapter->materials[index];
  }
  if (aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) != aiReturn_SUCCESS)
    return (Material){0};
  return material_of_color(vec3(color.r, color.g, color.b));
}

// Neither format has transforms, or shows a shape twice.
static bool read_node(const Adapter* adapter, const struct aiNode* given, MeshNode* root) {
  MeshScene* scene = adapter->scene;
  MeshNode* group = mesh_node_add(scene, root);
  if (!group) return false;
  group->is_group = true;
  for (unsigned i = 0; i < given->mNumMeshes; i++) {
    const struct aiMesh* mesh = adapter->parsed->mMeshes[given->mMeshes[i]];
    MeshNode* node = mesh_node_add(scene, group);
    Shape* shape = NEW(scene->arena, Shape, 1);
    if (!node || !read_shape(scene, mesh, shape)) return false;
    node->shape = shape;
    node->material = read_material(adapter, mesh);
  }
  for (unsigned i = 0; i < given->mNumChildren; i++)
    if (!read_node(adapter, given->mChildren[i], root)) return false;
  return true;
}

// Assimp keeps its reason for failing in one string for all threads, so it is not quoted.
bool assimp_read(MeshScene* scene, Bytes file, const char* format, const Material* materials,
                 int material_count) {
  Arena* while_parsed = arena_child(scene->arena);
  const struct aiScene* parsed = aiImportFileFromMemory(file.data, (unsigned)file.size, 0, format);
  if (!parsed) {
    return FAIL(scene->error, ERROR_INPUT,
                "cannot be read as a mesh in the %s format: it is truncated, damaged or has no "
                "faces; copy or export it again",
                format);
  }
  arena_defer(while_parsed, release_scene, (void*)parsed);
  MeshNode root = {.pose = affine_identity()};
  const Adapter adapter = {scene, parsed, materials, material_count};
  const bool is_read = read_node(&adapter, parsed->mRootNode, &root);
  arena_release(while_parsed);
  return is_read && mesh_scene_place(scene, &root);
}
