#include "scene_import/inputs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Taken from malloc and not from an arena, since nothing may unwind while the lock is held.
typedef struct Record {
  struct Record* earlier;
  char path[];
} Record;

struct Inputs {
  Overlay overlay;
  pthread_mutex_t lock;
  Record* latest;
};

static void release(void* object) {
  Inputs* inputs = object;
  for (Record* record; (record = inputs->latest); free(record)) inputs->latest = record->earlier;
  pthread_mutex_destroy(&inputs->lock);
}

Inputs* inputs_create(Arena* arena, Overlay overlay) {
  Inputs* inputs = NEW(arena, Inputs, 1);
  inputs->overlay = overlay;
  if (pthread_mutex_init(&inputs->lock, NULL) != 0) out_of_memory();
  arena_defer(arena, release, inputs);
  return inputs;
}

void inputs_record(Inputs* inputs, const char* path) {
  if (!inputs) return;
  const size_t size = strlen(path) + 1;
  Record* record = malloc(sizeof *record + size);
  if (!record) out_of_memory();
  memcpy(record->path, path, size);
  pthread_mutex_lock(&inputs->lock);
  record->earlier = inputs->latest;
  inputs->latest = record;
  pthread_mutex_unlock(&inputs->lock);
}

// An overlay may itself go on to the disk, so it is not asked for what file_read refuses unread,
// such as a pipe, which would block.
static char* fetch(Inputs* inputs, const char* path, size_t* size) {
  struct stat status;
  if (!inputs || !inputs->overlay.fetch ||
      (stat(path, &status) == 0 &&
       (!S_ISREG(status.st_mode) || is_too_large((size_t)status.st_size))))
    return NULL;
  pthread_mutex_lock(&inputs->lock);
  char* data = inputs->overlay.fetch(inputs->overlay.user, path, size);
  pthread_mutex_unlock(&inputs->lock);
  return data;
}

bool inputs_read(Inputs* inputs, Arena* arena, const char* path, Bytes* bytes, Error* error) {
  inputs_record(inputs, path);
  size_t size;
  char* data = fetch(inputs, path, &size);
  if (!data) return file_read(arena, path, bytes, error);
  arena_defer(arena, free, data);
  *bytes = (Bytes){data, size};
  return check_file_size(size, error);
}

bool inputs_have(Inputs* inputs, const char* path) {
  if (file_exists(path)) return true;
  char* data = fetch(inputs, path, &(size_t){0});
  const bool found = data != NULL;
  free(data);
  return found;
}

bool inputs_have_overlay(const Inputs* inputs) {
  return inputs && inputs->overlay.fetch;
}

Paths inputs_on_disk(Inputs* inputs, Arena* arena) {
  Paths paths = {0};
  for (const Record* record = inputs->latest; record; record = record->earlier) {
    const char* path = path_canonical(arena, record->path);
    if (path) PUSH(arena, paths, path);
  }
  return paths;
}
