#include "scene_import/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdint.h>
#include <string.h>

#include "core/random.h"
#include "scene_import/file.h"
#include "scene_import/mesh_format.h"

// Ten times a raw scan. Nodes may show a shape many times, so the file's size is no bound.
enum { MAX_TRIANGLES = 10000000 };

// A shape of the file, where one of its nodes puts it.
typedef struct {
  const struct aiMesh* shape;
  Affine pose;
} Instance;

typedef LIST(Instance) Instances;

// A growing mesh, with a hash table from a position to its vertex.
typedef struct {
  Mesh mesh;
  int* slots;  // a vertex's index plus one; 0 is free
  size_t slot_mask;
} Welder;

static void release_scene(void* scene) {
  aiReleaseImport(scene);
}

static bool indices_are_valid(const struct aiMesh* shape) {
  if (shape->mNumFaces && !(shape->mFaces && shape->mVertices)) return false;
  for (unsigned f = 0; f < shape->mNumFaces; f++) {
    for (unsigned i = 0; i < shape->mFaces[f].mNumIndices; i++) {
      if (shape->mFaces[f].mIndices[i] >= shape->mNumVertices) return false;
    }
  }
  return true;
}

static bool vertices_are_finite(const struct aiMesh* shape) {
  for (unsigned i = 0; shape->mVertices && i < shape->mNumVertices; i++) {
    struct aiVector3D p = shape->mVertices[i];
    if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z)) return false;
  }
  return true;
}

// Assimp's own validation also refuses flaws in materials and textures, which do not matter here.
static bool check_shapes(const struct aiScene* scene, Error* error) {
  for (unsigned m = 0; m < scene->mNumMeshes; m++) {
    if (!indices_are_valid(scene->mMeshes[m])) {
      return FAIL(error, ERROR_INPUT, "a face names a vertex that is not there; export it again");
    }
    if (!vertices_are_finite(scene->mMeshes[m])) {
      return FAIL(error, ERROR_INPUT, "a vertex is NaN or infinite; remove it in a mesh editor");
    }
  }
  return true;
}

// Assimp keeps its reason for failing in one string for all threads, so it is not quoted.
static bool parse(Arena* arena, Bytes bytes, const char* format, const struct aiScene** parsed,
                  Error* error) {
  const struct aiScene* scene = aiImportFileFromMemory(bytes.data, (unsigned)bytes.size, 0, format);
  if (scene && !check_shapes(scene, error)) {
    aiReleaseImport(scene);
    return false;
  }
  if (scene) scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
  if (!scene) {
    return FAIL(error, ERROR_INPUT,
                "cannot be read as a mesh in the %s format: it is truncated, damaged or has no "
                "faces; copy or export it again",
                format);
  }
  arena_defer(arena, release_scene, (void*)scene);
  *parsed = scene;
  return true;
}

static Affine node_pose(const struct aiNode* node) {
  Affine pose = affine_identity();
  for (; node; node = node->mParent) {
    struct aiMatrix4x4 m = node->mTransformation;
    Mat3 linear = {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}};
    pose = compose((Affine){linear, {m.a4, m.b4, m.c4}}, pose);
  }
  return pose;
}

static Instances find_instances(Arena* arena, const struct aiScene* scene) {
  Instances instances = {0};
  LIST(const struct aiNode*) nodes = {0};
  if (scene->mRootNode) PUSH(arena, nodes, scene->mRootNode);
  for (int n = 0; n < nodes.count; n++) {
    const struct aiNode* node = nodes.items[n];
    for (unsigned i = 0; i < node->mNumChildren; i++) PUSH(arena, nodes, node->mChildren[i]);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
      if (node->mMeshes[i] >= scene->mNumMeshes) continue;
      PUSH(arena, instances, (Instance){scene->mMeshes[node->mMeshes[i]], node_pose(node)});
    }
  }
  return instances;
}

static uint64_t hash_position(Vec3 p) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; axis++) {
    double value = component(p, axis) + 0.0;  // the sum turns -0 into 0
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    hash = random_bits(&(Random){hash ^ bits});
  }
  return hash;
}

static int weld(Welder* welder, Vec3 p) {
  size_t slot = hash_position(p) & welder->slot_mask;
  for (; welder->slots[slot]; slot = (slot + 1) & welder->slot_mask) {
    Vec3 known = welder->mesh.vertices[welder->slots[slot] - 1];
    if (known.x == p.x && known.y == p.y && known.z == p.z) return welder->slots[slot] - 1;
  }
  welder->mesh.vertices[welder->mesh.vertex_count++] = p;
  welder->slots[slot] = welder->mesh.vertex_count;
  return welder->mesh.vertex_count - 1;
}

static void add_instance(Welder* welder, Instance instance, double unit) {
  bool mirrors = determinant(instance.pose.linear) < 0;
  for (unsigned f = 0; f < instance.shape->mNumFaces; f++) {
    struct aiFace face = instance.shape->mFaces[f];
    if (face.mNumIndices != 3) continue;
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) {
      struct aiVector3D p = instance.shape->mVertices[face.mIndices[mirrors ? 2 - i : i]];
      corners[i] = scale(transform(instance.pose, vec3(p.x, p.y, p.z)), unit);
    }
    double area2 = norm2(triangle_cross(corners, (Triangle){{0, 1, 2}}));
    if (area2 == 0 || !isfinite(area2)) continue;
    Triangle* triangle = &welder->mesh.triangles[welder->mesh.triangle_count++];
    for (int i = 0; i < 3; i++) triangle->v[i] = weld(welder, corners[i]);
  }
}

static bool merge(Arena* arena, Instances instances, double unit, Mesh* mesh, Error* error) {
  size_t faces = 0, vertices = 0, slots = 1;
  for (int i = 0; i < instances.count; i++) {
    size_t own_faces = instances.items[i].shape->mNumFaces;
    size_t own_vertices = instances.items[i].shape->mNumVertices;
    faces += own_faces;
    vertices += own_vertices < 3 * own_faces ? own_vertices : 3 * own_faces;
  }
  if (faces > MAX_TRIANGLES) {
    return FAIL(error, ERROR_INPUT, "has %zu triangles, over the limit of %d; simplify it", faces,
                MAX_TRIANGLES);
  }
  while (slots <= 2 * vertices) slots *= 2;
  Welder welder = {.slots = NEW(arena, int, slots), .slot_mask = slots - 1};
  welder.mesh.vertices = NEW(arena, Vec3, vertices);
  welder.mesh.triangles = NEW(arena, Triangle, faces);
  for (int i = 0; i < instances.count; i++) add_instance(&welder, instances.items[i], unit);
  *mesh = welder.mesh;
  if (mesh->triangle_count) return true;
  return FAIL(error, ERROR_INPUT,
              "has no triangles: it is truncated, or a point cloud; export a surface mesh");
}

bool mesh_read(Arena* arena, Arena* scratch, const char* path, double unit, Mesh* mesh,
               Error* error) {
  Bytes bytes;
  const char* format = NULL;
  const struct aiScene* scene = NULL;
  if (!file_read(scratch, path, &bytes, error) ||
      !mesh_format_check(scratch, path, &bytes, &format, error) ||
      !parse(scratch, bytes, format, &scene, error) ||
      !merge(scratch, find_instances(scratch, scene), unit, mesh, error)) {
    return false;
  }
  mesh->vertices = COPY(arena, Vec3, mesh->vertices, mesh->vertex_count);
  mesh->triangles = COPY(arena, Triangle, mesh->triangles, mesh->triangle_count);
  return true;
}
