// Makes seeds of the files that the import tests generate, so that a format with a test has seeds.
// The fuzz build links this into those tests, and --wrap routes their calls through it. Each file
// that is read goes to $ATREST_SEEDS/file, and the files of one import go to its target's folder.
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/hash.h"
#include "fuzz/bundle.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/library_folder.h"
#include "scene_import/tools/convert.h"

// Larger ones slow the search.
enum { MOST_SEED_BYTES = 48000 };

__typeof__(file_read) __real_file_read;
__typeof__(import_scene) __real_import_scene;
__typeof__(library_list) __real_library_list;
__typeof__(convert_to_manifest) __real_convert_to_manifest;
__typeof__(mesh_scene_read) __real_mesh_scene_read;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena memory;
static Bundle history;

// Saves `head`, if it has a path, and the files that were read from number `first` on.
static void save(const char* target, BundledFile head, int first) {
  const char* seeds = getenv("ATREST_SEEDS");
  Arena scratch = {0};
  Text text = {.arena = &scratch};
  if (head.path) bundle_add(&text, head);
  pthread_mutex_lock(&lock);
  for (int i = first; i < history.count; i++) {
    bool is_new = true;
    for (int k = first; k < i; k++)
      is_new &= !texts_match(history.items[k].path, history.items[i].path);
    if (is_new) bundle_add(&text, history.items[i]);
  }
  pthread_mutex_unlock(&lock);
  if (seeds && text.size && text.size <= MOST_SEED_BYTES) {
    const char* folder = arena_format(&scratch, "%s/%s", seeds, target);
    const uint64_t hash = digest_of(text.data, text.size).high;
    if (folder_create(NULL, folder, NULL, &(Error){0}))
      (void)file_create(arena_format(&scratch, "%s/%" PRIx64, folder, hash), text.data, text.size);
  }
  arena_release(&scratch);
}

static int files_so_far(void) {
  pthread_mutex_lock(&lock);
  const int count = history.count;
  pthread_mutex_unlock(&lock);
  return count;
}

// NOLINTBEGIN(misc-use-internal-linkage): the linker finds these by name.
bool __wrap_file_read(Arena* arena, const char* path, Bytes* bytes, Error* error) {
  if (!__real_file_read(arena, path, bytes, error)) return false;
  const char *whole = path_canonical(arena, path), *here = path_canonical(arena, ".");
  if (bytes->size > MOST_SEED_BYTES || strncmp(whole, here, strlen(here)) != 0) return true;
  pthread_mutex_lock(&lock);
  const BundledFile file = {arena_format(&memory, "%s", whole + strlen(here) + 1),
                            {COPY(&memory, char, bytes->data, bytes->size), bytes->size}};
  PUSH(&memory, history, file);
  pthread_mutex_unlock(&lock);
  save("file", file, INT32_MAX);
  return true;
}

bool __wrap_mesh_scene_read(Inputs* inputs, Arena* arena, const char* path, double unit,
                            bool with_materials, MeshScene* scene, Error* error) {
  const int first = files_so_far();
  const bool is_read =
      __real_mesh_scene_read(inputs, arena, path, unit, with_materials, scene, error);
  save("mesh", (BundledFile){0}, first);
  return is_read;
}

bool __wrap_import_scene(Arena* arena, const char* path, ImportOptions options, Frames* frames,
                         Error* error) {
  const int first = files_so_far();
  const bool is_read = __real_import_scene(arena, path, options, frames, error);
  save("manifest", (BundledFile){0}, first);
  return is_read;
}

bool __wrap_library_list(Arena* arena, const char* folder, const ImportOptions* options,
                         Manifest* listing, Error* error) {
  const int first = files_so_far();
  const bool is_read = __real_library_list(arena, folder, options, listing, error);
  save("manifest", (BundledFile){0}, first);
  return is_read;
}

static void add_arguments(Text* text, const char* key, const char* const* values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i]) text_format(text, "%s %s\n", key, values[i]);
}

// The first file of its seeds holds the arguments, as fuzz_importers.c reads them.
bool __wrap_convert_to_manifest(Arena* arena, const Conversion* conversion, ImportOptions options,
                                int* object_count, Error* error) {
  Text text = {.arena = arena};
  add_arguments(&text, "tool", &conversion->tool, 1);
  add_arguments(&text, "folder", conversion->folders, conversion->folder_count);
  add_arguments(&text, "mesh", conversion->meshes, conversion->mesh_count);
  add_arguments(&text, "poses", conversion->poses, conversion->pose_count);
  add_arguments(&text, "frame", &conversion->frame, 1);
  add_arguments(&text, "depth", &conversion->depth, 1);
  add_arguments(&text, "intrinsics", &conversion->intrinsics, 1);
  add_arguments(&text, "color", &conversion->color, 1);
  add_arguments(&text, "sensor", &conversion->sensor, 1);
  add_arguments(&text, "camera", &conversion->camera, 1);
  add_arguments(&text, "images", &conversion->images, 1);
  add_arguments(&text, "ignore_mask", &conversion->ignore_mask, 1);
  add_arguments(&text, "shape", &conversion->shape, 1);
  const int first = files_so_far();
  const bool is_read = __real_convert_to_manifest(arena, conversion, options, object_count, error);
  save("importers", (BundledFile){"arguments", {text.data, text.size}}, first);
  return is_read;
}
// NOLINTEND(misc-use-internal-linkage)
