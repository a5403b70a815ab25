#include "pipeline/store/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char kExtension[] = ".record";
enum { KEY_DIGITS = 32 };

const char* cache_default_folder(Arena* arena) {
  const char* chosen = getenv("ATREST_CACHE");
  if (chosen && *chosen) return strcmp(chosen, "off") == 0 ? NULL : chosen;
  const char* caches = getenv("XDG_CACHE_HOME");
  if (caches && *caches) return arena_format(arena, "%s/atrest", caches);
  const char* home = getenv("HOME");
  return home && *home ? arena_format(arena, "%s/.cache/atrest", home) : NULL;
}

static const char* entry_name(Arena* arena, Digest inputs) {
  return arena_format(arena, "%016" PRIx64 "%016" PRIx64 "%s", inputs.high, inputs.low, kExtension);
}

static bool is_entry_name(const char* name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
         strcmp(name + KEY_DIGITS, kExtension) == 0;
}

bool cache_read(Arena* scratch, const char* folder, Digest inputs, AtrestResult* result) {
  const char* name = entry_name(scratch, inputs);
  if (!record_read(folder, name, inputs, result)) return false;
  (void)utimensat(AT_FDCWD, arena_format(scratch, "%s/%s", folder, name), NULL, 0);
  return true;
}

typedef struct {
  const char* path;
  size_t size;
  double used;
} Entry;

static int newer_first(const void* a, const void* b) {
  double first = ((const Entry*)a)->used, second = ((const Entry*)b)->used;
  return (first < second) - (first > second);
}

void cache_trim(Arena* scratch, const char* folder, size_t most_bytes) {
  LIST(Entry) entries = {0};
  Paths names;
  (void)folder_list(scratch, folder, &names);
  for (int i = 0; i < names.count; i++) {
    const char* path = arena_format(scratch, "%s/%s", folder, names.items[i]);
    struct stat status;
    if (!is_entry_name(names.items[i]) || stat(path, &status) != 0) continue;
    double used = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    PUSH(scratch, entries, (Entry){path, (size_t)status.st_size, used});
  }
  if (entries.count) qsort(entries.items, (size_t)entries.count, sizeof(Entry), newer_first);
  size_t total = 0;
  for (int i = 0; i < entries.count; i++) {
    total += entries.items[i].size;
    if (total > most_bytes) (void)unlink(entries.items[i].path);
  }
}

bool cache_write(Arena* scratch, const char* folder, Digest inputs, const AtrestResult* result,
                 Error* error) {
  Arena* turn = arena_child(scratch);  // the folder is locked until it is released
  Output output = {0};
  AtrestFile entry = record_make(turn, entry_name(turn, inputs), result, inputs, true);
  PUSH(turn, output.files, entry);
  bool saved = save_output(turn, &output, folder, error);
  if (saved) cache_trim(turn, folder, kMostCachedBytes);
  arena_release(turn);
  return saved;
}

// ---- Blocks

// Behind a block's bytes. CRC-32 is several times as fast as the digest, and a large library has a
// hundred megabytes of blocks.
typedef struct {
  Digest key;
  uint64_t checksum;
} Seal;

static Seal seal_of(Digest key, Bytes block) {
  return (Seal){key, crc32_z(0, (const Bytef*)block.data, block.size)};
}

bool cache_read_block(Arena* arena, const char* folder, Digest key, Bytes* block) {
  const char* path = arena_format(arena, "%s/%s", folder, entry_name(arena, key));
  if (!file_read(arena, path, block, &(Error){0}) || block->size < sizeof(Seal)) return false;
  block->size -= sizeof(Seal);
  const Seal seal = seal_of(key, *block);
  if (memcmp(&seal, block->data + block->size, sizeof seal) != 0) return false;
  (void)utimensat(AT_FDCWD, path, NULL, 0);
  return true;
}

bool cache_write_block(Arena* scratch, const char* folder, Digest key, Bytes block, Error* error) {
  const Seal seal = seal_of(key, block);
  char* sealed = NEW(scratch, char, block.size + sizeof seal);
  memcpy(sealed, block.data, block.size);
  memcpy(sealed + block.size, &seal, sizeof seal);
  return folder_create(NULL, folder, NULL, error) &&
         file_replace(arena_format(scratch, "%s/%s", folder, entry_name(scratch, key)), sealed,
                      block.size + sizeof seal, error);
}
