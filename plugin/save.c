// Every file is first written to a hidden folder beside its place, and only then renamed. Assets
// go first, under names that no other content has, so scene.xml never meets the wrong meshes.
#include "plugin/save.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// No asset of ours is larger than this, in bytes, so a larger file need not be read.
static const off_t kLargestAsset = (off_t)1 << 30;

typedef struct {
  const char* text;
  const char *target, *staged, *displaced;  // paths
  bool placed, displaces;
} Entry;

typedef struct {
  Arena* arena;
  LIST(const char*) made;  // folders that did not exist before, parents first
  const char* stage;
  LIST(Entry) entries;
  int lock;
  bool committed;
} Save;

static bool fail_on(const char* path, Error* error) {
  char cause[256] = "unknown error";
  (void)strerror_r(errno, cause, sizeof cause);
  return FAIL(error, ERROR_OUTPUT, "%s: cannot write: %s", path, cause);
}

// Undoes an unfinished save, and clears the stage in any case.
static void clean_up(void* context) {
  Save* save = context;
  for (int i = save->entries.count - 1; i >= 0; i--) {
    const Entry* entry = &save->entries.items[i];
    if (save->committed) {
      if (entry->displaces) (void)unlink(entry->displaced);
      continue;
    }
    (void)unlink(entry->placed ? entry->target : entry->staged);
    if (entry->displaces) (void)rename(entry->displaced, entry->target);
  }
  if (save->stage) (void)rmdir(save->stage);
  for (int i = save->made.count - 1; i >= 0 && !save->committed; i--)
    (void)rmdir(save->made.items[i]);
  if (save->lock >= 0) (void)close(save->lock);
}

static bool make_folders(Save* save, const char* path, Error* error) {
  for (int end = 1; path[end - 1]; end++) {
    if (path[end] != '/' && path[end] != '\0') continue;
    const char* folder = arena_format(save->arena, "%.*s", end, path);
    struct stat status;
    if (mkdir(folder, 0777) == 0) {
      PUSH(save->arena, save->made, folder);
    } else if (errno != EEXIST || stat(folder, &status) != 0) {
      return fail_on(folder, error);
    } else if (!S_ISDIR(status.st_mode)) {
      return FAIL(error, ERROR_OUTPUT, "%s: is a file, but a folder is needed there", folder);
    }
  }
  return true;
}

static bool open_stage(Save* save, const char* folder, Error* error) {
  // Two saves into one folder take turns, where the file system has locks.
  save->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (save->lock >= 0) (void)flock(save->lock, LOCK_EX);
  save->stage = mkdtemp(arena_format(save->arena, "%s/.atrest-XXXXXX", folder));
  return save->stage || fail_on(folder, error);
}

static void add_entry(Save* save, const char* folder, const char* name, const char* text) {
  Entry entry = {
      .text = text,
      .target = arena_format(save->arena, "%s/%s", folder, name),
      .staged = arena_format(save->arena, "%s/new%d", save->stage, save->entries.count),
      .displaced = arena_format(save->arena, "%s/old%d", save->stage, save->entries.count)};
  PUSH(save->arena, save->entries, entry);
}

static bool write_entry(const Entry* entry, Error* error) {
  FILE* file = fopen(entry->staged, "wbe");
  if (!file) return fail_on(entry->target, error);
  bool written = fputs(entry->text, file) != EOF || fail_on(entry->target, error);
  if (fclose(file) != 0 && written) return fail_on(entry->target, error);
  return written;
}

static bool place_entry(Entry* entry, Error* error) {
  struct stat status;
  if (lstat(entry->target, &status) == 0) {
    if (S_ISDIR(status.st_mode))
      return FAIL(error, ERROR_OUTPUT, "%s: is a folder, but a file goes there", entry->target);
    // A second link keeps the old file in view until the new one takes its place.
    entry->displaces =
        link(entry->target, entry->displaced) == 0 || rename(entry->target, entry->displaced) == 0;
    if (!entry->displaces) return fail_on(entry->target, error);
  }
  entry->placed = rename(entry->staged, entry->target) == 0;
  return entry->placed || fail_on(entry->target, error);
}

static bool is_intact_asset(const char* path, const char* name) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > kLargestAsset)
    return false;
  size_t size = (size_t)status.st_size;
  char* text = malloc(size + 1);
  FILE* file = fopen(path, "rbe");
  bool intact =
      text && file && fread(text, 1, size, file) == size && asset_is_intact(name, text, size);
  if (file) (void)fclose(file);
  free(text);
  return intact;
}

static bool is_in_use(const Output* output, const char* name) {
  for (int i = 0; i < output->assets.count; i++) {
    if (strcmp(asset_name(output->assets.items[i]), name) == 0) return true;
  }
  return false;
}

// The result is complete by now, so this must not fail: a file that stays does no harm.
static void remove_earlier_assets(const Output* output, const char* folder) {
  struct dirent** names;
  int count = scandir(folder, &names, NULL, NULL);
  if (count < 0) return;
  for (int i = 0; i < count; i++) {
    const char* name = names[i]->d_name;
    char path[PATH_MAX];
    if (is_asset_name(name) && !is_in_use(output, name) &&
        snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX &&
        is_intact_asset(path, name))
      (void)unlink(path);
    free(names[i]);
  }
  free((void*)names);
}

bool save_output(Arena* scratch, const Output* output, const char* folder, Error* error) {
  if (!*folder) return FAIL(error, ERROR_OUTPUT, "the output folder's name is empty");
  // Deferred after its memory, so it runs while the paths still exist.
  Save* save = NEW(scratch, Save, 1);
  *save = (Save){.arena = arena_child(scratch), .lock = -1};
  arena_defer(scratch, clean_up, save);

  const char* assets = arena_format(save->arena, "%s/" ASSET_FOLDER, folder);
  if (!make_folders(save, assets, error) || !open_stage(save, folder, error)) return false;
  for (int i = 0; i < output->assets.count; i++)
    add_entry(save, folder, output->assets.items[i].path, output->assets.items[i].text);
  add_entry(save, folder, "scene.xml", output->model);
  add_entry(save, folder, "report.json", output->report);

  for (int i = 0; i < save->entries.count; i++) {
    if (!write_entry(&save->entries.items[i], error)) return false;
  }
  for (int i = 0; i < save->entries.count; i++) {
    if (!place_entry(&save->entries.items[i], error)) return false;
  }
  save->committed = true;
  remove_earlier_assets(output, assets);
  return true;
}
