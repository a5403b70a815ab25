// A manifest with its options and all the files that it names, or a library's index.
#include "fuzz/target.h"
#include "pipeline/options.h"
#include "scene_import/library_folder.h"
#include "scene_import/limits.h"
#include "scene_import/manifest/read.h"

// An image of four channels of doubles.
const size_t kMostMegabytes = 32 * MAX_MEGAPIXELS + 1;

static const ImportOptions kOptions = {.threads = 1};

static void read_library(Arena* arena, const char* index) {
  Manifest listing;
  Error error = {0};
  const char* folder = path_beside(arena, index, ".");
  if (!is_accepted(library_list(arena, folder, &kOptions, &listing, &error), &error)) return;
  for (int i = 0; i < listing.objects.count; i++)
    entry_files(NULL, arena, &listing.objects.items[i], &(Paths){0});
}

static void read_scene(Arena* arena, BundledFile file) {
  Frames frames;
  AtrestOptions options;
  Error error = {0};
  (void)is_manifest(file.content.data, file.content.size);
  if (options_read(NULL, &options, &error))
    (void)is_accepted(options_from_manifest(arena, file.path, kOptions, &options, &error), &error);
  if (!is_accepted(import_files(arena, file.path, kOptions, &(Paths){0}, &error), &error) ||
      !is_accepted(import_scene(arena, file.path, kOptions, &frames, &error), &error))
    return;
  for (int i = 0; i < frames.object_count; i++) {
    const Cloud cloud = frames.objects[i].cloud;
    for (int p = 0; p < cloud.count; p++) expect(isfinite(norm2(cloud.points[p])), "finite points");
  }
}

void fuzz_read(Arena* arena, Bundle files) {
  if (texts_match(path_name(files.items->path), LIBRARY_INDEX)) {
    read_library(arena, files.items->path);
  } else {
    read_scene(arena, *files.items);
  }
}
