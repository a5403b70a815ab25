// The folders of BOP, FoundationPose and SAM 3D. The first file has a line for each argument.
#include <string.h>

#include "fuzz/target.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"
#include "scene_import/tools/convert.h"

// An image of four channels of doubles.
const size_t kMostMegabytes = 32 * MAX_MEGAPIXELS + 1;

// The rest of each line that starts with `key`. None leads out of the current folder.
static Paths values_of(Arena* arena, Bytes text, const char* key) {
  Paths values = {0};
  while (text.size) {
    Bytes line = take_line(&text);
    if (!is_word(take_word(&line), key)) continue;
    const char* value = bytes_text(arena, trim(line));
    if (*value != '/' && !strstr(value, "..")) PUSH(arena, values, value);
  }
  return values;
}

static const char* value_of(Arena* arena, Bytes text, const char* key) {
  const Paths values = values_of(arena, text, key);
  return values.count ? values.items[0] : NULL;
}

void fuzz_read(Arena* arena, Bundle files) {
  const Bytes text = files.items->content;
  const Paths folders = values_of(arena, text, "folder"), meshes = values_of(arena, text, "mesh"),
              poses = values_of(arena, text, "poses");
  const Conversion conversion = {.tool = value_of(arena, text, "tool"),
                                 .folders = folders.items,
                                 .folder_count = folders.count,
                                 .output = "imported.json",
                                 .frame = value_of(arena, text, "frame"),
                                 .meshes = meshes.items,
                                 .mesh_count = meshes.count,
                                 .poses = poses.items,
                                 .pose_count = poses.count,
                                 .depth = value_of(arena, text, "depth"),
                                 .intrinsics = value_of(arena, text, "intrinsics"),
                                 .color = value_of(arena, text, "color"),
                                 .sensor = value_of(arena, text, "sensor"),
                                 .camera = value_of(arena, text, "camera"),
                                 .images = value_of(arena, text, "images"),
                                 .ignore_mask = value_of(arena, text, "ignore_mask"),
                                 .shape = value_of(arena, text, "shape")};
  if (!conversion.tool) return;
  Error error = {0};
  const bool is_written = is_accepted(
      convert_to_manifest(arena, &conversion, (ImportOptions){.threads = 1}, &(int){0}, &error),
      &error);
  expect(!is_written || file_exists(conversion.output), "a manifest");
}
