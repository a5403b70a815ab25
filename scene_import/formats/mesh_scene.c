#include "scene_import/formats/mesh_scene.h"

#include <sys/stat.h>

#include "scene_import/formats/mesh_readers.h"
#include "scene_import/limits.h"

typedef struct {
  const char* extension;
  const char* mark;  // a start that tells the format whatever the file's name; may be NULL
  bool (*read)(MeshScene* scene, Bytes file);
  void (*add_companions)(MeshScene* scene, Bytes file, Paths* files);  // may be NULL
  int most_megabytes;  // 0 for the limit of any file
} Format;

static const Format kFormats[] = {
    {".glb", "glTF", gltf_read, gltf_companions, 0},
    {".ply", "ply", ply_read, ply_companions, 0},
    {".obj", NULL, obj_read, obj_companions, 0},
    {".stl", NULL, stl_read, NULL, 0},
    {".gltf", NULL, gltf_read, gltf_companions, MAX_GLTF_MEGABYTES},
    {".dae", NULL, dae_read, dae_companions, MAX_DAE_MEGABYTES},
    {".off", NULL, off_read, NULL, MAX_OFF_MEGABYTES},
};
enum { FORMATS = sizeof kFormats / sizeof *kFormats };

static const Format* format_by_name(const char* path) {
  for (const Format* format = kFormats; format < kFormats + FORMATS; format++)
    if (path_has_extension(path, format->extension)) return format;
  return NULL;
}

static const Format* format_by_content(Bytes file) {
  const Bytes word = take_word(&(Bytes){file.data, file.size});
  for (const Format* format = kFormats; format < kFormats + FORMATS; format++) {
    if (!format->mark) continue;
    const bool is_binary = format->read == gltf_read;
    if (is_binary ? bytes_start_with(file, format->mark) : is_word(word, format->mark))
      return format;
  }
  return NULL;
}

static bool check_size(const Format* format, size_t size, Error* error) {
  if (!format || !format->most_megabytes || size >> 20 < (size_t)format->most_megabytes)
    return true;
  return FAIL(error, ERROR_INPUT,
              "is larger than %d MB, the limit for a %s file; simplify it, or export it as GLB or "
              "PLY",
              format->most_megabytes, format->extension);
}

// A file on disk that is too large is refused unread.
static bool open_mesh(const MeshScene* scene, Bytes* file, const Format** format) {
  const Format* named = format_by_name(scene->path);
  struct stat status;
  if ((stat(scene->path, &status) == 0 &&
       !check_size(named, (size_t)status.st_size, scene->error)) ||
      !inputs_read(scene->inputs, scene->arena, scene->path, file, scene->error) ||
      !check_size(named, file->size, scene->error))
    return false;
  *file = bytes_skip_bom(*file);
  if (bytes_start_with(*file, "version https://git-lfs"))
    return FAIL(scene->error, ERROR_INPUT,
                "is a Git LFS pointer, not a mesh; run \"git lfs pull\"");
  *format = format_by_content(*file);
  if (!*format) *format = named;
  return *format ||
         FAIL(scene->error, ERROR_INPUT, "is no " MESH_FORMATS " file; export it as one of these");
}

bool mesh_scene_read(Inputs* inputs, Arena* arena, const char* path, double unit,
                     bool with_materials, MeshScene* scene, Error* error) {
  *scene = (MeshScene){inputs, arena, error, path, unit, .with_materials = with_materials};
  Bytes file;
  const Format* format;
  return open_mesh(scene, &file, &format) && format->read(scene, file);
}

void mesh_companions(Inputs* inputs, Arena* arena, const char* path, bool with_materials,
                     Paths* files) {
  // Only glTF keeps its shapes in other files.
  const Format* format = format_by_name(path);
  if (!with_materials && format && format->read != gltf_read) return;
  MeshScene scene = {inputs, arena_child(arena), &(Error){0}, path,
                     .with_materials = with_materials};
  Bytes file;
  Paths found = {0};
  if (open_mesh(&scene, &file, &format) && format->add_companions)
    format->add_companions(&scene, file, &found);
  for (int i = 0; i < found.count; i++)
    PUSH(arena, *files, arena_format(arena, "%s", found.items[i]));
  arena_release(scene.arena);
}
