#define _GNU_SOURCE  // for dladdr
#include "plugin/fingerprint.h"

#include <dlfcn.h>
#include <mujoco/mujoco.h>
#include <string.h>
#include <xxhash.h>

#include "scene_import/file.h"

static const char kVersion[] = ATREST_VERSION;

Digest digest_of(const void* bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (Digest){hash.high64, hash.low64};
}

// A file that cannot be read counts too: a texture may turn up later.
static Digest digest_of_file(Arena* scratch, const char* path) {
  Arena mark = *scratch;
  Bytes bytes;
  bool found = file_read(scratch, path, &bytes, &(Error){0});
  Digest digest = found ? digest_of(bytes.data, bytes.size) : (Digest){0};
  arena_rewind(scratch, mark);
  return digest;
}

Digest fingerprint(Arena* scratch, Paths files, const char* settings) {
  LIST(Digest) parts = {0};
  const char* text = arena_format(scratch, "%s %s %s", kVersion, mj_versionString(), settings);
  PUSH(scratch, parts, digest_of(text, strlen(text)));
  // Two builds between releases have one version number.
  Dl_info library;
  if (dladdr(kVersion, &library)) PUSH(scratch, parts, digest_of_file(scratch, library.dli_fname));
  for (int i = 0; i < files.count; i++)
    PUSH(scratch, parts, digest_of_file(scratch, files.items[i]));
  return digest_of(parts.items, (size_t)parts.count * sizeof(Digest));
}
