#include "harness/sandbox.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  Sandbox box;
  Arena arena;
} Owner;

int sandbox_open(void** state) {
  Owner* owner = calloc(1, sizeof *owner);
  if (!owner) return -1;
  *state = owner;
  const char* parent = getenv("TMPDIR");
  owner->box.arena = &owner->arena;
  owner->box.folder =
      mkdtemp(arena_format(&owner->arena, "%s/atrest-test-XXXXXX", parent ? parent : "/tmp"));
  return owner->box.folder ? chdir(owner->box.folder) : -1;
}

static int remove_one(const char* path, const struct stat* status, int type, struct FTW* walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

int sandbox_close(void** state) {
  Owner* owner = *state;
  // The arena goes first: what it owns, such as a browser, may still be writing to the folder.
  char* folder = strdup(owner->box.folder);
  arena_release(&owner->arena);
  free(owner);
  int failed = !folder || chdir("/") || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
  free(folder);
  return -failed;
}

void assert_contains_at(const char* text, const char* part, const char* file, int line) {
  if (!text || !strstr(text, part))
    fail_msg("%s:%d: \"%s\" is not in \"%s\"", file, line, part, text ? text : "(null)");
}

void write_text(const char* path, const char* text) {
  FILE* file = fopen(path, "wb");
  assert_non_null(file);
  assert_true(fputs(text, file) >= 0);
  assert_int_equal(fclose(file), 0);
}

const char* read_text(Arena* arena, const char* path) {
  struct stat status;
  assert_int_equal(stat(path, &status), 0);
  char* text = NEW(arena, char, status.st_size + 1);
  FILE* file = fopen(path, "rb");
  assert_non_null(file);
  assert_int_equal(fread(text, 1, (size_t)status.st_size, file), status.st_size);
  assert_int_equal(fclose(file), 0);
  return text;
}

bool path_exists(const char* path) {
  return access(path, F_OK) == 0;
}

typedef LIST(const char*) Paths;

static Paths list_folder(Arena* arena, const char* folder) {
  struct dirent** names;
  Paths paths = {0};
  int count = scandir(folder, &names, NULL, alphasort);
  assert_true(count >= 0);
  for (int i = 0; i < count; i++) {
    const char* name = names[i]->d_name;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      PUSH(arena, paths, arena_format(arena, "%s/%s", folder, name));
    free(names[i]);
  }
  free(names);
  return paths;
}

// A zero byte would hide the rest of a picture.
static const char* read_printable(Arena* arena, const char* path, off_t size) {
  char* text = (char*)read_text(arena, path);
  for (off_t i = 0; i < size; i++) {
    if (!text[i]) text[i] = '0';
  }
  return text;
}

const char* folder_snapshot(Arena* arena, const char* folder) {
  Paths paths = list_folder(arena, folder);
  const char* snapshot = "";
  for (int i = 0; i < paths.count; i++) {
    struct stat status;
    const char* path = paths.items[i];
    assert_int_equal(stat(path, &status), 0);
    const char* content = S_ISDIR(status.st_mode) ? folder_snapshot(arena, path)
                                                  : read_printable(arena, path, status.st_size);
    snapshot = arena_format(arena, "%s%s {%s}\n", snapshot, path + strlen(folder), content);
  }
  return snapshot;
}

int folder_size(const char* folder) {
  Arena arena = {0};
  int count = list_folder(&arena, folder).count;
  arena_release(&arena);
  return count;
}
