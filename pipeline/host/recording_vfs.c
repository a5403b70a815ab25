#include "pipeline/host/recording_vfs.h"

#include "core/file.h"
#include "simulator/simulator.h"

typedef struct {
  Arena* arena;
  Inputs* inputs;
} Reader;

static int open_file(mjResource* resource) {
  const Reader* reader = resource->provider->data;
  Bytes* bytes = NEW(reader->arena, Bytes, 1);
  if (!inputs_read(reader->inputs, reader->arena, resource->name, bytes, &(Error){0})) return 0;
  resource->data = bytes;
  return 1;
}

static int read_file(mjResource* resource, const void** data) {
  const Bytes* bytes = resource->data;
  *data = bytes->data;
  return (int)bytes->size;
}

static void close_file(mjResource* resource) {
  resource->data = NULL;
}

static int succeed(mjResource* resource) {
  (void)resource;
  return 1;
}

mjVFS* recording_vfs(Arena* arena, Inputs* inputs) {
  Reader* reader = NEW(arena, Reader, 1);
  *reader = (Reader){arena_child(arena), inputs};
  mjpResourceProvider* provider = NEW(arena, mjpResourceProvider, 1);
  *provider = (mjpResourceProvider){.prefix = "atrest",
                                    .open = open_file,
                                    .read = read_file,
                                    .close = close_file,
                                    .mount = succeed,
                                    .unmount = succeed,
                                    .data = reader};
  // No path matches a mount at the root itself, so each of its entries gets one.
  Paths top;
  (void)folder_list(arena, "/", &top);
  mjVFS* vfs = new_vfs(arena);
  for (int i = 0; i < top.count; i++)
    (void)mj_mountVFS(vfs, arena_format(arena, "/%s", top.items[i]), provider);
  return vfs;
}
