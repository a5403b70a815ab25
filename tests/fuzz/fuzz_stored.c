// A result's folder: its model, assets, report, labels, seen points and record. Checksums guard
// three of these against damage, so the readers behind them are also given files whose checksums
// are mended.
#include <inttypes.h>
#include <string.h>

#include "fuzz/target.h"
#include "mjcf_export/assets.h"
#include "pipeline/export/stored_scene.h"
#include "pipeline/options.h"
#include "pipeline/store/label_files.h"
#include "pipeline/store/memory_file.h"
#include "pipeline/store/record.h"
#include "scene_import/formats/text.h"
#include "scene_import/library_folder.h"

const size_t kMostMegabytes = 200;

// As many as the results that run.sh makes seeds of.
enum { OBJECTS = 2 };

static void read_memory_file(Arena* arena, Bytes content) {
  static const char kHash[] = "hash ", kEnd[] = "end_header\n";
  char *text = bytes_text(arena, content), *hash = strstr(text, kHash), *body = strstr(text, kEnd);
  if (!hash || !body || body < hash + strlen("hash 12345678")) return;
  body += strlen(kEnd);
  const Digest digest = digest_of(body, content.size - (size_t)(body - text));
  memcpy(hash + strlen(kHash), arena_format(arena, "%08" PRIx32, digest_short(digest)), 8);
  Memory memories[OBJECTS];
  Error error = {0};
  (void)is_accepted(memory_file_read(arena, (Bytes){text, content.size}, memories, OBJECTS, &error),
                    &error);
}

static void release_result(void* result) {
  arena_release(&((AtrestResult*)result)->arena);
}

// The digest of the inputs follows the mark, and the checksum comes last.
static void read_record(Arena* arena, Bytes content) {
  enum { INPUTS_AT = 16 };
  if (content.size < INPUTS_AT + 2 * sizeof(Digest)) return;
  char* bytes = bytes_text(arena, content);
  Digest inputs, checksum = digest_of(bytes, content.size - sizeof checksum);
  memcpy(&inputs, bytes + INPUTS_AT, sizeof inputs);
  memcpy(bytes + content.size - sizeof checksum, &checksum, sizeof checksum);
  AtrestResult* result = NEW(arena, AtrestResult, 1);
  arena_defer(arena, release_result, result);
  if (file_create("mended", bytes, content.size)) (void)record_read(".", "mended", inputs, result);
}

static void read_folder(Arena* arena) {
  Stored stored;
  AtrestOptions options;
  Error error = {0};
  model_companions(NULL, arena, SCENE_FILE, &(Paths){0});
  if (!is_accepted(stored_read(arena, ".", &stored, &error), &error)) return;
  (void)stored_report_verbatim(arena, &stored);
  if (options_read(NULL, &options, &error))
    (void)is_accepted(options_from_report(arena, stored.report, &options, &error), &error);
  (void)is_accepted(stored_scene_create(arena, &stored, &(StoredScene){0}, &error), &error);
}

void fuzz_read(Arena* arena, Bundle files) {
  const BundledFile file = *files.items;
  (void)label_file_is_intact(file.content);
  (void)asset_is_intact(path_name(file.path), file.content.data, file.content.size);
  if (texts_match(file.path, MEMORY_FILE)) {
    read_memory_file(arena, file.content);
  } else if (texts_match(file.path, RECORD_FILE)) {
    read_record(arena, file.content);
  } else if (path_has_extension(file.path, ".obj")) {
    const Asset asset = {file.path, bytes_text(arena, file.content), file.content.size};
    (void)asset_to_mesh(arena, asset);
  } else {
    read_folder(arena);
  }
}
