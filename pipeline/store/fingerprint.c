#define _GNU_SOURCE  // for dl_iterate_phdr
#include "pipeline/store/fingerprint.h"

#include <link.h>
#include <mujoco/mujoco.h>
#include <string.h>
#include <xxhash.h>

static const char kVersion[] = ATREST_VERSION;

Digest digest_of(const void* bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (Digest){hash.high64, hash.low64};
}

// A file that cannot be read counts too: a texture may turn up later.
static Digest digest_of_file(Arena* scratch, Inputs* inputs, const char* path) {
  Arena mark = *scratch;
  Bytes bytes;
  bool found = inputs_read(inputs, scratch, path, &bytes, &(Error){0});
  Digest digest = found ? digest_of(bytes.data, bytes.size) : (Digest){0};
  arena_rewind(scratch, mark);
  return digest;
}

static bool holds_address(const struct dl_phdr_info* object, const void* address) {
  for (const ElfW(Phdr)* s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++) {
    if (s->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - s->p_vaddr < s->p_memsz)
      return true;
  }
  return false;
}

// The linker's build id, a hash of all that it linked, is one of the object's notes.
static int digest_own_notes(struct dl_phdr_info* object, size_t size, void* digest) {
  (void)size;
  if (!holds_address(object, kVersion)) return 0;
  for (const ElfW(Phdr)* s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++) {
    if (s->p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const void* notes = (const void*)(object->dlpi_addr + s->p_vaddr);
    const Digest both[2] = {*(Digest*)digest, digest_of(notes, s->p_memsz)};
    *(Digest*)digest = digest_of(both, sizeof both);
  }
  return 1;
}

// Two builds between releases have one version number. The build is read from memory, since the
// file on disk may have been replaced by a newer one.
static Digest digest_of_build(void) {
  Digest digest = {0};
  dl_iterate_phdr(digest_own_notes, &digest);
  return digest;
}

Digest fingerprint(Arena* scratch, Inputs* inputs, Paths files, const char* settings) {
  LIST(Digest) parts = {0};
  const char* text = arena_format(scratch, "%s %s %s", kVersion, mj_versionString(), settings);
  PUSH(scratch, parts, digest_of(text, strlen(text)));
  PUSH(scratch, parts, digest_of_build());
  for (int i = 0; i < files.count; i++)
    PUSH(scratch, parts, digest_of_file(scratch, inputs, files.items[i]));
  return digest_of(parts.items, (size_t)parts.count * sizeof(Digest));
}
