// Every file is first written to a hidden folder beside its place, and only then renamed. Assets
// go first, under names that no other content has, so scene.xml never meets the wrong meshes.
#include "plugin/save.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mjcf_export/assets.h"
#include "plugin/folder.h"
#include "scene_import/file.h"

#define STAGE_PREFIX ".atrest-stage-"

// A leftover's mark is within this many bytes of its start.
enum { MARK_REACH = 512 };

typedef struct {
  AtrestFile file;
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

// A save that was killed leaves its stage. One that is running would hold the lock.
static void remove_dead_stages(Arena* arena, const char* folder) {
  Names names, files;
  (void)folder_list(arena, folder, &names);
  for (int i = 0; i < names.count; i++) {
    if (strncmp(names.items[i], STAGE_PREFIX, strlen(STAGE_PREFIX)) != 0) continue;
    const char* stage = arena_format(arena, "%s/%s", folder, names.items[i]);
    struct stat status;
    if (lstat(stage, &status) != 0 || !S_ISDIR(status.st_mode)) continue;
    (void)folder_list(arena, stage, &files);
    for (int k = 0; k < files.count; k++)
      (void)unlink(arena_format(arena, "%s/%s", stage, files.items[k]));
    (void)rmdir(stage);
  }
}

static bool open_stage(Save* save, const char* folder, Error* error) {
  // Two saves into one folder take turns, where the file system has locks.
  save->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (save->lock >= 0 && flock(save->lock, LOCK_EX) == 0) remove_dead_stages(save->arena, folder);
  save->stage = mkdtemp(arena_format(save->arena, "%s/" STAGE_PREFIX "XXXXXX", folder));
  return save->stage || fail_on(folder, error);
}

static bool add_entry(Save* save, const char* folder, AtrestFile file, Error* error) {
  Entry entry = {
      .file = file,
      .target = arena_format(save->arena, "%s/%s", folder, file.path),
      .staged = arena_format(save->arena, "%s/new%d", save->stage, save->entries.count),
      .displaced = arena_format(save->arena, "%s/old%d", save->stage, save->entries.count)};
  PUSH(save->arena, save->entries, entry);
  const char* slash = strchr(file.path, '/');
  if (!slash) return true;
  int length = (int)(slash - file.path);
  if (save->entries.count > 1 && strncmp(save->entries.items[save->entries.count - 2].file.path,
                                         file.path, (size_t)length + 1) == 0)
    return true;
  return make_folders(save, arena_format(save->arena, "%s/%.*s", folder, length, file.path), error);
}

static bool write_entry(const Entry* entry, Error* error) {
  FILE* file = fopen(entry->staged, "wbe");
  if (!file) return fail_on(entry->target, error);
  bool written = fwrite(entry->file.data, 1, entry->file.size, file) == entry->file.size ||
                 fail_on(entry->target, error);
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

static bool is_in_use(const Output* output, const char* path) {
  for (int i = 0; i < output->files.count; i++) {
    if (strcmp(output->files.items[i].path, path) == 0) return true;
  }
  return false;
}

// Reads a file that the new result does not have. A link is the user's.
static bool read_unused(Arena* arena, const Output* output, const char* folder, const char* name,
                        const char** path, Bytes* bytes) {
  struct stat status;
  if (is_in_use(output, name)) return false;
  *path = arena_format(arena, "%s/%s", folder, name);
  return lstat(*path, &status) == 0 && S_ISREG(status.st_mode) &&
         file_read(arena, *path, bytes, &(Error){0});
}

static void remove_earlier_assets(Arena* arena, const Output* output, const char* folder,
                                  const char* subfolder) {
  const char *place = arena_format(arena, "%s/%s", folder, subfolder), *path;
  Names names;
  bool removed = false;
  (void)folder_list(arena, place, &names);
  for (int i = 0; i < names.count; i++) {
    const char* name = names.items[i];
    Arena mark = *arena;
    Bytes bytes;
    if (is_asset_name(name) &&
        read_unused(arena, output, folder, arena_format(arena, "%s/%s", subfolder, name), &path,
                    &bytes) &&
        asset_is_intact(name, bytes.data, bytes.size))
      removed |= unlink(path) == 0;
    arena_rewind(arena, mark);
  }
  if (removed) (void)rmdir(place);  // if that left it empty
}

// The result is complete by now, so nothing here is a failure.
static void remove_earlier_files(Arena* arena, const Output* output, const char* folder) {
  if (output->has_assets) {
    remove_earlier_assets(arena, output, folder, ASSET_FOLDER);
    remove_earlier_assets(arena, output, folder, OBJECT_FOLDER);
  }
  for (const Leftover* file = output->leftovers; file && file->name; file++) {
    const char* path;
    Bytes bytes;
    if (read_unused(arena, output, folder, file->name, &path, &bytes) &&
        strstr(arena_format(arena, "%.*s", MARK_REACH, bytes.data), file->mark))
      (void)unlink(path);
  }
}

bool save_output(Arena* scratch, const Output* output, const char* folder, Error* error) {
  if (!*folder) return FAIL(error, ERROR_OUTPUT, "the output folder's name is empty");
  // Deferred after its memory, so it runs while the paths still exist.
  Save* save = NEW(scratch, Save, 1);
  *save = (Save){.arena = arena_child(scratch), .lock = -1};
  arena_defer(scratch, clean_up, save);

  if (!make_folders(save, folder, error) || !open_stage(save, folder, error)) return false;
  for (int i = 0; i < output->files.count; i++) {
    if (!add_entry(save, folder, output->files.items[i], error)) return false;
  }
  for (int i = 0; i < save->entries.count; i++) {
    if (!write_entry(&save->entries.items[i], error)) return false;
  }
  for (int i = 0; i < save->entries.count; i++) {
    if (!place_entry(&save->entries.items[i], error)) return false;
  }
  save->committed = true;
  remove_earlier_files(save->arena, output, folder);
  return true;
}
