#define _GNU_SOURCE  // for memmem
#include "fuzz/bundle.h"

#include <string.h>

static const char kBefore[] = "\n==> ", kAfter[] = " <==\n";

static const char* find(const char* from, const char* end, const char* mark) {
  const char* found = memmem(from, (size_t)(end - from), mark, strlen(mark));
  return found ? found : end;
}

Bundle bundle_split(Arena* arena, Bytes bytes) {
  Bundle bundle = {0};
  if (!bytes_start_with(bytes, kBefore + 1)) return bundle;
  const char* end = bytes.data + bytes.size;
  for (const char* name = bytes.data + strlen(kBefore + 1);;) {
    const char* name_end = find(name, end, kAfter);
    if (name_end == end) return bundle;
    const char *content = name_end + strlen(kAfter), *next = find(content, end, kBefore);
    const char* path = arena_format(arena, "%.*s", (int)(name_end - name), name);
    if (*path && *path != '/' && !strstr(path, ".."))
      PUSH(arena, bundle, (BundledFile){path, {content, (size_t)(next - content)}});
    if (next == end) return bundle;
    name = next + strlen(kBefore);
  }
}

void bundle_add(Text* text, BundledFile file) {
  text_format(text, "%s%s%s", text->size ? kBefore : kBefore + 1, file.path, kAfter);
  text_add_bytes(text, file.content.data, file.content.size);
}
