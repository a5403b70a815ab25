#include "pipeline/library/stamps.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "core/text.h"
#include "pipeline/store/cache.h"

// The coarsest file systems keep times to two seconds, so a file that is this young may change
// again without getting another time.
enum { SETTLED_SECONDS = 3 };

// The paths of its files follow, each with a zero byte.
typedef struct {
  Digest status, content;
} Stamp;

bool files_status(Paths files, Digest* status) {
  *status = digest_of("", 0);
  for (int i = 0; i < files.count; i++) {
    struct stat file;
    if (stat(files.items[i], &file) != 0 || time(NULL) - file.st_ctim.tv_sec < SETTLED_SECONDS)
      return false;
    const int64_t facts[] = {(int64_t)file.st_dev, (int64_t)file.st_ino, file.st_size,
                             file.st_mtim.tv_sec,  file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                             file.st_ctim.tv_nsec};
    *status = digest_add(*status, facts, sizeof facts);
  }
  return true;
}

bool stamp_read(Arena* scratch, Inputs* inputs, const char* cache, Digest key, Digest* content) {
  Bytes block;
  Stamp stamp;
  if (!cache_read_block(scratch, cache, key, &block) || block.size <= sizeof stamp ||
      block.data[block.size - 1])
    return false;
  memcpy(&stamp, block.data, sizeof stamp);
  Paths files = {0};
  for (size_t at = sizeof stamp; at < block.size; at += strlen(block.data + at) + 1)
    PUSH(scratch, files, block.data + at);
  Digest status;
  if (!files_status(files, &status) || !digests_match(status, stamp.status)) return false;
  for (int i = 0; i < files.count; i++) inputs_record(inputs, files.items[i]);
  *content = stamp.content;
  return true;
}

void stamp_write(Arena* scratch, const char* cache, Digest key, Paths files, Digest status,
                 Digest content) {
  Text block = {.arena = scratch};
  text_add_bytes(&block, (const char*)&(Stamp){status, content}, sizeof(Stamp));
  for (int i = 0; i < files.count; i++)
    text_add_bytes(&block, files.items[i], strlen(files.items[i]) + 1);
  (void)cache_write_block(scratch, cache, key, (Bytes){block.data, block.size}, &(Error){0});
}
