#define _GNU_SOURCE  // for dl_iterate_phdr
#include "pipeline/store/fingerprint.h"

#include <link.h>
#include <mujoco/mujoco.h>
#include <string.h>

static const char kVersion[] = ATREST_VERSION;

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
    *(Digest*)digest = digest_add(*(Digest*)digest, notes, s->p_memsz);
  }
  return 1;
}

Digest fingerprint(Arena* scratch, Inputs* inputs, Paths files, const char* settings) {
  const char* text = arena_format(scratch, "%s %s %s", kVersion, mj_versionString(), settings);
  Digest digest = digest_of(text, strlen(text) + 1);
  // Two builds between releases have the same version number, so the build id counts too. It is
  // read from memory, since the file on disk may have been replaced by a newer one.
  dl_iterate_phdr(digest_own_notes, &digest);
  for (int i = 0; i < files.count; i++) {
    Digest file = digest_of_file(scratch, inputs, files.items[i]);
    digest = digest_add(digest, &file, sizeof file);
  }
  return digest;
}
