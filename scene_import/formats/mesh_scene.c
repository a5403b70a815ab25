#include "scene_import/formats/mesh_scene.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <string.h>

#include "scene_import/formats/mesh_format.h"
#include "scene_import/formats/text.h"

// ---- The files that a mesh names

// The rest of the next line that starts with `keyword`; empty if there is none.
static Bytes take_statement(Bytes* text, const char* keyword) {
  while (text->size) {
    Bytes line = take_line(text);
    if (is_word(take_word(&line), keyword)) return trim(line);
  }
  return *text;
}

// NULL if the OBJ names none.
static const char* library_path(Inputs* inputs, Arena* arena, const char* path, Bytes obj) {
  Bytes name = take_statement(&obj, "mtllib");
  return name.size ? texture_path(inputs, arena, path, bytes_text(arena, name)) : NULL;
}

// Exporters write the path that it had on their machine; people then copy it beside the mesh.
const char* texture_path(Inputs* inputs, Arena* arena, const char* origin, const char* name) {
  const char* path = path_beside(arena, origin, name);
  return inputs_have(inputs, path) ? path : path_beside(arena, origin, path_name(path));
}

// Options such as "-s 1 1 1" come before the name.
static Bytes skip_options(Bytes statement) {
  for (double number = 0;;) {
    Bytes rest = statement, word = take_word(&rest);
    bool is_option = bytes_start_with(word, "-") || word_number(word, &number) ||
                     is_word(word, "on") || is_word(word, "off");
    if (!is_option || !rest.size) return trim(statement);
    statement = rest;
  }
}

static void add_texture(Inputs* inputs, Arena* arena, const char* origin, Bytes name,
                        Paths* files) {
  if (name.size) PUSH(arena, *files, texture_path(inputs, arena, origin, bytes_text(arena, name)));
}

// Its JSON comes first, and ends before the first zero byte of the next chunk's header.
static void add_glb_textures(Inputs* inputs, Arena* arena, const char* path, Bytes glb,
                             Paths* files) {
  enum { JSON_AT = 20 };
  if (glb.size < JSON_AT) return;
  for (const char* at = strstr(glb.data + JSON_AT, "\"uri\""); at; at = strstr(at + 1, "\"uri\"")) {
    Bytes rest = {at, glb.size - (size_t)(at - glb.data)};
    for (int quote = 0; quote < 3; quote++) take_until(&rest, '"');
    Bytes name = take_until(&rest, '"');
    if (!bytes_start_with(name, "data:")) add_texture(inputs, arena, path, name, files);
  }
}

void mesh_companions(Inputs* inputs, Arena* arena, const char* path, Paths* files) {
  Arena* scratch = arena_child(arena);
  Bytes text;
  Error ignored;
  if (!inputs_read(inputs, scratch, path, &text, &ignored)) return;
  text = bytes_skip_bom(text);
  if (bytes_start_with(text, "glTF")) {
    add_glb_textures(inputs, arena, path, text, files);
  } else if (bytes_start_with(text, "ply")) {
    const char* end = strstr(text.data, "end_header");
    for (text.size = end ? (size_t)(end - text.data) : 0; text.size;) {
      Bytes comment = take_statement(&text, "comment");
      if (is_word(take_word(&comment), "TextureFile"))
        add_texture(inputs, arena, path, trim(comment), files);
    }
  } else if (path_has_extension(path, ".obj")) {
    const char* library = library_path(inputs, arena, path, text);
    if (library) PUSH(arena, *files, library);
    if (!library || !text_read(inputs, scratch, library, &text, &ignored)) text.size = 0;
    while (text.size)
      add_texture(inputs, arena, library, skip_options(take_statement(&text, "map_Kd")), files);
  }
  arena_release(scratch);
}

// ---- Assimp's view of the disk: the mesh, and its materials under any other name

// Assimp holds the mesh and its materials open at once, and may open each twice.
enum { MAX_OPEN = 8 };

typedef struct {
  struct aiFile file;
  Bytes bytes;
  size_t at;
  bool is_open;
} OpenFile;

typedef struct {
  const char* name;
  Bytes mesh, materials;
  OpenFile files[MAX_OPEN];
} Disk;

static size_t disk_read(struct aiFile* file, char* target, size_t size, size_t count) {
  OpenFile* open = (OpenFile*)file;
  size_t left = size ? (open->bytes.size - open->at) / size : 0,
         taken = count < left ? count : left;
  if (taken) memcpy(target, open->bytes.data + open->at, taken * size);
  open->at += taken * size;
  return taken;
}

static size_t disk_tell(struct aiFile* file) {
  return ((OpenFile*)file)->at;
}

static size_t disk_size(struct aiFile* file) {
  return ((OpenFile*)file)->bytes.size;
}

static enum aiReturn disk_seek(struct aiFile* file, size_t offset, enum aiOrigin origin) {
  OpenFile* open = (OpenFile*)file;
  size_t at = origin == aiOrigin_SET   ? offset
              : origin == aiOrigin_CUR ? open->at + offset
                                       : open->bytes.size - offset;
  if (at > open->bytes.size) return aiReturn_FAILURE;
  open->at = at;
  return aiReturn_SUCCESS;
}

static struct aiFile* disk_open(struct aiFileIO* io, const char* name, const char* mode) {
  (void)mode;
  Disk* disk = (Disk*)io->UserData;
  Bytes bytes = strcmp(name, disk->name) == 0 ? disk->mesh : disk->materials;
  for (int i = 0; bytes.size && i < MAX_OPEN; i++) {
    if (disk->files[i].is_open) continue;
    struct aiFile file = {.ReadProc = disk_read,
                          .TellProc = disk_tell,
                          .FileSizeProc = disk_size,
                          .SeekProc = disk_seek};
    disk->files[i] = (OpenFile){file, bytes, .is_open = true};
    return &disk->files[i].file;
  }
  return NULL;
}

static void disk_close(struct aiFileIO* io, struct aiFile* file) {
  (void)io;
  ((OpenFile*)file)->is_open = false;
}

static const struct aiScene* assimp_import(const char* name, Bytes mesh, Bytes materials) {
  Disk disk = {.name = name, .mesh = mesh, .materials = materials};
  struct aiFileIO io = {disk_open, disk_close, (char*)&disk};
  return aiImportFileEx(name, 0, &io);
}

// ---- Parsing

static void release_scene(void* scene) {
  aiReleaseImport(scene);
}

static bool indices_are_valid(const struct aiMesh* shape) {
  if (shape->mNumFaces && !(shape->mFaces && shape->mVertices)) return false;
  for (unsigned f = 0; f < shape->mNumFaces; f++) {
    for (unsigned i = 0; i < shape->mFaces[f].mNumIndices; i++)
      if (shape->mFaces[f].mIndices[i] >= shape->mNumVertices) return false;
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
    if (!indices_are_valid(scene->mMeshes[m]))
      return FAIL(error, ERROR_INPUT, "a face names a vertex that is not there; export it again");
    if (!vertices_are_finite(scene->mMeshes[m]))
      return FAIL(error, ERROR_INPUT, "a vertex is NaN or infinite; remove it in a mesh editor");
  }
  return true;
}

// Assimp keeps its reason for failing in one string for all threads, so it is not quoted.
static bool parse(Arena* arena, Bytes bytes, Bytes materials, const char* format,
                  const struct aiScene** parsed, Error* error) {
  const char* name = arena_format(arena, "mesh.%s", format);
  const struct aiScene* scene = assimp_import(name, bytes, materials);
  if (!scene && materials.size) scene = assimp_import(name, bytes, bytes_of(""));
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

static void find_instances(Arena* arena, double unit, MeshScene* scene) {
  const struct aiScene* assimp = scene->assimp;
  Affine to_metres = {mat_scale(mat_identity(), unit), {0, 0, 0}};
  LIST(Instance) instances = {0};
  LIST(const struct aiNode*) nodes = {0};
  if (assimp->mRootNode) PUSH(arena, nodes, assimp->mRootNode);
  for (int n = 0; n < nodes.count; n++) {
    const struct aiNode* node = nodes.items[n];
    for (unsigned i = 0; i < node->mNumChildren; i++) PUSH(arena, nodes, node->mChildren[i]);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
      if (node->mMeshes[i] >= assimp->mNumMeshes) continue;
      Affine pose = compose(to_metres, node_pose(node));
      PUSH(arena, instances, (Instance){assimp->mMeshes[node->mMeshes[i]], pose, n});
    }
  }
  scene->instances = instances.items;
  scene->instance_count = instances.count;
}

Mat3 instance_corners(Instance instance, struct aiFace face) {
  Vec3 corners[3];
  for (int i = 0; i < 3; i++) {
    struct aiVector3D p = instance.shape->mVertices[face.mIndices[i]];
    corners[i] = transform(instance.pose, vec3(p.x, p.y, p.z));
  }
  return (Mat3){corners[0], corners[1], corners[2]};
}

bool mesh_scene_read(Inputs* inputs, Arena* arena, const char* path, double unit,
                     bool with_materials, MeshScene* scene, Error* error) {
  Bytes bytes, materials = bytes_of("");
  *scene = (MeshScene){.inputs = inputs, .materials_path = path};
  if (!inputs_read(inputs, arena, path, &bytes, error) ||
      !mesh_format_check(arena, path, &bytes, &scene->format, error)) {
    return false;
  }
  bool has_library = with_materials && strcmp(scene->format, "obj") == 0;
  const char* library = has_library ? library_path(inputs, arena, path, bytes) : NULL;
  Error ignored;
  if (library && text_read(inputs, arena, library, &materials, &ignored)) {
    scene->materials_path = library;
  } else {
    materials.size = 0;
  }
  if (!parse(arena, bytes, materials, scene->format, &scene->assimp, error)) return false;
  find_instances(arena, unit, scene);
  // Nodes may show a shape many times, so the file's size is no bound.
  uint64_t faces = 0;
  for (int i = 0; i < scene->instance_count; i++) faces += scene->instances[i].shape->mNumFaces;
  return check_triangle_count(faces, error);
}
