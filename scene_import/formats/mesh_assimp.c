// Binary STL, which Assimp parses with the colours that some writers add.
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <string.h>

#include "scene_import/formats/mesh_readers.h"

static void release_scene(void* scene) {
  aiReleaseImport(scene);
}

static Corner corner_of(const struct aiMesh* mesh, unsigned vertex) {
  const struct aiVector3D p = mesh->mVertices[vertex];
  Corner corner = {.position = {p.x, p.y, p.z}};
  if (mesh->mColors[0]) memcpy(corner.color, &mesh->mColors[0][vertex], sizeof corner.color);
  return corner;
}

static bool read_shape(MeshScene* scene, const struct aiMesh* mesh, Shape* shape) {
  unsigned most_corners = 0;
  *shape = (Shape){.has_colors = mesh->mColors[0]};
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

static bool read_meshes(MeshScene* scene, const struct aiScene* parsed, MeshNode* root) {
  for (unsigned m = 0; m < parsed->mNumMeshes; m++) {
    MeshNode* node = mesh_node_add(scene, root);
    Shape* shape = NEW(scene->arena, Shape, 1);
    if (!node || !read_shape(scene, parsed->mMeshes[m], shape)) return false;
    node->shape = shape;
    node->material = stl_material(parsed);
  }
  return true;
}

// Assimp keeps its reason for failing in one string for all threads, so it is not quoted.
bool assimp_read(MeshScene* scene, Bytes file) {
  Arena* while_parsed = arena_child(scene->arena);
  const struct aiScene* parsed = aiImportFileFromMemory(file.data, (unsigned)file.size, 0, "stl");
  if (!parsed) return FAIL_DAMAGED(scene->error, "mesh", "Assimp cannot read it");
  arena_defer(while_parsed, release_scene, (void*)parsed);
  MeshNode root = {.pose = affine_identity(), .is_group = true};
  const bool is_read = read_meshes(scene, parsed, &root);
  arena_release(while_parsed);
  return is_read && mesh_scene_place(scene, &root);
}
