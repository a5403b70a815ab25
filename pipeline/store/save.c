// A folder cannot be replaced in one step, since it may hold the user's files too. So a save has
// three steps: write every new file to a hidden stage, withdraw the earlier result's files to that
// stage, and rename the new ones into place. Assets go first, under names that no other content
// has, so scene.xml never meets the wrong meshes.
#include "pipeline/store/save.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mjcf_export/files.h"
#include "mjcf_export/urdf.h"
#include "pipeline/store/label_files.h"

#define STAGE_PREFIX ".atrest-stage-"

// A leftover's mark is within this many bytes of its start.
enum { MARK_REACH = 512 };

typedef struct {
  AtrestFile file;                          // without data if an earlier file is only withdrawn
  const char *target, *staged, *displaced;  // paths
  bool is_withdrawn;                        // the earlier file was moved to `displaced`
  bool replaces;  // the earlier file stayed in view, and `displaced` is a second link to it
  bool placed;
} Entry;

typedef struct {
  Arena* arena;
  const Output* output;
  const char* folder;
  Paths made;  // folders that did not exist before, parents first
  const char* stage;
  const AtrestFile** by_path;  // the output's files, sorted
  LIST(Entry) entries;         // those files in their order, and then what is only withdrawn
  int lock;
  bool committed;
} Save;

// Undoes an unfinished save in the reverse order, and clears the stage in any case.
static void clean_up(void* context) {
  Save* save = context;
  for (int i = save->entries.count - 1; i >= 0 && !save->committed; i--) {
    Entry* entry = &save->entries.items[i];
    if (entry->placed && entry->replaces) {
      (void)rename(entry->displaced, entry->target);
    } else {
      (void)unlink(entry->placed ? entry->target : entry->staged);
    }
  }
  for (int i = 0; i < save->entries.count; i++) {
    const Entry* entry = &save->entries.items[i];
    if (entry->is_withdrawn && !save->committed) {
      (void)rename(entry->displaced, entry->target);
    } else if (entry->is_withdrawn || entry->replaces) {
      (void)unlink(entry->displaced);
    }
  }
  if (save->stage) (void)rmdir(save->stage);
  for (int i = save->made.count - 1; i >= 0 && !save->committed; i--)
    (void)rmdir(save->made.items[i]);
  if (save->lock >= 0) (void)close(save->lock);
}

// A save that was killed leaves its stage. One that is running would hold the lock.
static void remove_dead_stages(Arena* arena, const char* folder) {
  Paths names, files;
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

static bool open_stage(Save* save, Error* error) {
  const char* folder = save->folder;
  // Two saves into one folder take turns, where the file system has locks.
  save->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (save->lock >= 0 && flock(save->lock, LOCK_EX) == 0) remove_dead_stages(save->arena, folder);
  save->stage = mkdtemp(arena_format(save->arena, "%s/" STAGE_PREFIX "XXXXXX", folder));
  return save->stage || file_write_error(folder, error);
}

static const char* path_of(const Save* save, const char* name) {
  return arena_format(save->arena, "%s/%s", save->folder, name);
}

static int compare_paths(const void* a, const void* b) {
  return strcmp((*(const AtrestFile* const*)a)->path, (*(const AtrestFile* const*)b)->path);
}

static void sort_files(Save* save) {
  const Files files = save->output->files;
  save->by_path = NEW(save->arena, const AtrestFile*, files.count);
  for (int i = 0; i < files.count; i++) save->by_path[i] = &files.items[i];
  qsort((void*)save->by_path, (size_t)files.count, sizeof *save->by_path, compare_paths);
}

// The index of one of the output's files, or -1.
static int find_file(const Save* save, const char* path) {
  const Files files = save->output->files;
  const AtrestFile* key = &(AtrestFile){.path = path};
  const AtrestFile* const* found =
      (const AtrestFile* const*)bsearch((const void*)&key, (const void*)save->by_path,
                                        (size_t)files.count, sizeof *save->by_path, compare_paths);
  return found ? (int)(*found - files.items) : -1;
}

static bool is_input(const Save* save, const char* path) {
  const Paths inputs = save->output->inputs;
  const char* canonical = inputs.count ? path_canonical(save->arena, path) : NULL;
  for (int i = 0; canonical && i < inputs.count; i++)
    if (strcmp(inputs.items[i], canonical) == 0) return true;
  return false;
}

static bool holds_our_labels(const Save* save, const char* path) {
  Bytes bytes;
  return file_read(save->arena, path, &bytes, &(Error){0}) && label_file_is_intact(bytes);
}

static bool check_target(const Save* save, const Entry* entry, Error* error) {
  const char* path = entry->target;
  struct stat status;
  if (lstat(path, &status) != 0) return true;
  if (S_ISDIR(status.st_mode))
    return FAIL(error, ERROR_OUTPUT, "%s: is a folder, but a file goes there", path);
  if (is_input(save, path)) {
    return FAIL(error, ERROR_OUTPUT,
                "%s: is one of the inputs, and a result would overwrite it; choose another output "
                "folder",
                path);
  }
  return !is_label_file_name(entry->file.path) || holds_our_labels(save, path) ||
         FAIL(error, ERROR_OUTPUT,
              "%s: has been edited, and new labels would overwrite it; give it as the mask or the "
              "cloud to fit with it, or else move it or choose another output folder",
              path);
}

static void add_entry(Save* save, AtrestFile file) {
  Entry entry = {
      .file = file,
      .target = path_of(save, file.path),
      .staged = arena_format(save->arena, "%s/new%d", save->stage, save->entries.count),
      .displaced = arena_format(save->arena, "%s/old%d", save->stage, save->entries.count)};
  PUSH(save->arena, save->entries, entry);
}

// Makes the subfolder of a file, unless the file before it has the same.
static bool make_subfolder(Save* save, const char* path, const char* previous, Error* error) {
  const char* slash = strrchr(path, '/');
  if (!slash || strncmp(previous, path, (size_t)(slash + 1 - path)) == 0) return true;
  const char* subfolder = arena_format(save->arena, "%.*s", (int)(slash - path), path);
  return folder_create(save->arena, path_of(save, subfolder), &save->made, error);
}

static bool add_files(Save* save, Error* error) {
  const Files files = save->output->files;
  for (int i = 0; i < files.count; i++) {
    add_entry(save, files.items[i]);
    if (!make_subfolder(save, files.items[i].path, i ? files.items[i - 1].path : "", error) ||
        !check_target(save, &save->entries.items[i], error))
      return false;
  }
  return true;
}

// Reads a file that the new result does not have. A link or an input is the user's.
static bool read_unused(const Save* save, const char* name, Bytes* bytes) {
  if (find_file(save, name) >= 0) return false;
  const char* path = path_of(save, name);
  struct stat status;
  return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && !is_input(save, path) &&
         file_read(save->arena, path, bytes, &(Error){0});
}

static void add_leftovers(Save* save) {
  for (const Leftover* file = save->output->leftovers; file && file->name; file++) {
    Bytes bytes;
    if (read_unused(save, file->name, &bytes) &&
        strstr(arena_format(save->arena, "%.*s", MARK_REACH, bytes.data), file->mark))
      add_entry(save, (AtrestFile){.path = file->name});
  }
}

static void add_earlier_labels(Save* save) {
  Paths names;
  (void)folder_list(save->arena, save->folder, &names);
  for (int i = 0; i < names.count; i++) {
    Bytes bytes;
    if (is_label_file_name(names.items[i]) && read_unused(save, names.items[i], &bytes) &&
        label_file_is_intact(bytes))
      add_entry(save, (AtrestFile){.path = names.items[i]});
  }
}

// The numbered folders of variants that are there now. A link to a folder is the user's.
static Paths list_variants(const Save* save) {
  Paths names, folders = {0};
  struct stat status;
  const char* top = path_of(save, VARIANT_FOLDER);
  if (lstat(top, &status) != 0 || !S_ISDIR(status.st_mode)) return folders;
  (void)folder_list(save->arena, top, &names);
  for (int i = 0; i < names.count; i++) {
    const char* folder = arena_format(save->arena, VARIANT_FOLDER "/%s", names.items[i]);
    if (!names.items[i][strspn(names.items[i], "0123456789")] &&
        lstat(path_of(save, folder), &status) == 0 && S_ISDIR(status.st_mode))
      PUSH(save->arena, folders, folder);
  }
  return folders;
}

static const char* variant_model(const Save* save, const char* folder) {
  return arena_format(save->arena, "%s/" SCENE_FILE, folder);
}

static void add_earlier_variants(Save* save, Paths folders) {
  for (int i = 0; i < folders.count; i++) {
    const char* name = variant_model(save, folders.items[i]);
    const Arena mark = *save->arena;
    Bytes bytes;
    const bool is_stale =
        read_unused(save, name, &bytes) && asset_is_intact(SCENE_FILE, bytes.data, bytes.size);
    arena_rewind(save->arena, mark);
    if (is_stale) add_entry(save, (AtrestFile){.path = name});
  }
}

// Stages a variant's asset as a second link to the main model's, if that is the same.
static bool link_to_main(const Save* save, const Entry* entry) {
  const char* asset = strstr(entry->file.path, "/" ASSET_FOLDER "/");
  const int index = asset ? find_file(save, asset + 1) : -1;
  if (index < 0) return false;
  const Entry* twin = &save->entries.items[index];
  return twin->file.size == entry->file.size &&
         memcmp(twin->file.data, entry->file.data, twin->file.size) == 0 &&
         link(twin->staged, entry->staged) == 0;
}

static bool write_entry(const Save* save, const Entry* entry, Error* error) {
  return !entry->file.data || link_to_main(save, entry) ||
         file_create(entry->staged, entry->file.data, entry->file.size) ||
         file_write_error(entry->target, error);
}

// The main file stays in view, and so do its assets, whose replacements have the same content.
static bool stays_in_view(const Save* save, const Entry* entry) {
  const char *path = entry->file.path, *main_file = save->output->main_file;
  return (main_file ? strcmp(path, main_file) == 0 : entry == save->entries.items) ||
         strncmp(path, ASSET_FOLDER "/", sizeof ASSET_FOLDER) == 0;
}

static bool withdraw_entry(const Save* save, Entry* entry, Error* error) {
  struct stat status;
  if (lstat(entry->target, &status) != 0) return true;
  entry->replaces = stays_in_view(save, entry) && link(entry->target, entry->displaced) == 0;
  entry->is_withdrawn = !entry->replaces && rename(entry->target, entry->displaced) == 0;
  return entry->replaces || entry->is_withdrawn || file_write_error(entry->target, error);
}

static bool place_entry(Entry* entry, Error* error) {
  if (!entry->file.data) return true;
  entry->placed = rename(entry->staged, entry->target) == 0;
  return entry->placed || file_write_error(entry->target, error);
}

// The result is complete by now, so nothing here is a failure. Returns whether it removed any.
static bool remove_earlier_assets(const Save* save, const char* subfolder) {
  Paths names;
  bool removed = false;
  (void)folder_list(save->arena, path_of(save, subfolder), &names);
  for (int i = 0; i < names.count; i++) {
    Arena mark = *save->arena;
    const char* name = arena_format(save->arena, "%s/%s", subfolder, names.items[i]);
    Bytes bytes;
    if (is_asset_name(names.items[i]) && read_unused(save, name, &bytes) &&
        asset_is_intact(names.items[i], bytes.data, bytes.size))
      removed |= unlink(path_of(save, name)) == 0;
    arena_rewind(save->arena, mark);
  }
  if (removed) (void)rmdir(path_of(save, subfolder));  // if that left it empty
  return removed;
}

// A model that the user has edited stays, and so do the assets beside it.
static void remove_earlier_variants(const Save* save, Paths folders) {
  bool removed = false;
  for (int i = 0; i < folders.count; i++) {
    const char *folder = folders.items[i], *model = variant_model(save, folder);
    if (find_file(save, model) < 0 && file_exists(path_of(save, model))) continue;
    const char* assets = arena_format(save->arena, "%s/" ASSET_FOLDER, folder);
    if (remove_earlier_assets(save, assets)) removed |= rmdir(path_of(save, folder)) == 0;
  }
  if (removed) (void)rmdir(path_of(save, VARIANT_FOLDER));
}

bool save_output(Arena* scratch, const Output* output, const char* folder, Error* error) {
  if (!*folder) return FAIL(error, ERROR_OUTPUT, "the output folder's name is empty");
  // Deferred after its memory, so it runs while the paths still exist.
  Save* save = NEW(scratch, Save, 1);
  *save = (Save){.arena = arena_child(scratch), .output = output, .folder = folder, .lock = -1};
  arena_defer(scratch, clean_up, save);
  sort_files(save);

  if (!folder_create(save->arena, folder, &save->made, error) || !open_stage(save, error) ||
      !add_files(save, error))
    return false;
  add_leftovers(save);
  const Paths variants = output->has_assets ? list_variants(save) : (Paths){0};
  add_earlier_variants(save, variants);
  if (output->has_assets) add_earlier_labels(save);
  Entry* entries = save->entries.items;
  for (int i = 0; i < save->entries.count; i++)
    if (!write_entry(save, &entries[i], error)) return false;
  for (int i = save->entries.count - 1; i >= 0; i--)
    if (!withdraw_entry(save, &entries[i], error)) return false;
  for (int i = 0; i < save->entries.count; i++)
    if (!place_entry(&entries[i], error)) return false;
  save->committed = true;
  if (!output->has_assets) return true;
  (void)remove_earlier_assets(save, ASSET_FOLDER);
  (void)remove_earlier_assets(save, OBJECT_FOLDER);
  (void)remove_earlier_assets(save, URDF_FOLDER);
  (void)remove_earlier_assets(save, EXACT_URDF_FOLDER);
  remove_earlier_variants(save, variants);
  return true;
}
