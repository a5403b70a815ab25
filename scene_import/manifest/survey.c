#include "scene_import/manifest/survey.h"

#include "scene_import/formats/json_file.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/loading.h"

// A report has "atrest" too.
bool is_manifest(const void* text, size_t size) {
  Bytes bytes = bytes_skip_bom((Bytes){text, size});
  return json_text_has_key(bytes, "atrest") && !json_text_has_key(bytes, "versions");
}

static bool read_setting(Fields fields, const Setting* setting) {
  Range range = {setting->low, setting->high, setting->meaning};
  if (setting->text) {
    bool keep = true;
    if (!field_flag(fields, setting->name, &keep)) return false;
    if (!keep) *setting->text = NULL;
    return true;
  }
  if (setting->flag) return field_flag(fields, setting->name, setting->flag);
  if (setting->number) return field_number(fields, setting->name, range, setting->number);
  if (setting->words) return field_choice(fields, setting->name, setting->words, setting->integer);
  return field_integer(fields, setting->name, range, setting->integer);
}

static bool read_settings(Fields root, const Setting* settings, int count) {
  Fields fields = fields_child(root, "options");
  if (!fields.json || !count) return true;
  const char** known = NEW(root.arena, const char*, count + 1);
  for (int i = 0; i < count; i++) known[i] = settings[i].name;
  if (!fields_check(fields, known)) return false;
  for (int i = 0; i < count; i++) {
    if (!read_setting(fields, &settings[i])) return false;
  }
  return true;
}

bool survey_options(Arena* arena, const char* path, ImportOptions options, const Setting* settings,
                    int count, Error* error) {
  Fields root = {.where = path, .arena = arena_child(arena), .options = &options, .error = error};
  bool is_read = manifest_open(&root) && read_settings(root, settings, count);
  arena_release(root.arena);
  return is_read;
}

static void add_path(Arena* arena, const char* path, Paths* files) {
  if (path) PUSH(arena, *files, arena_format(arena, "%s", path));
}

static void add_sources(const Loading* load, Paths* files) {
  Arena* arena = load->arena;
  int view_count = load->frames->view_count;
  for (int v = 0; v < view_count; v++) {
    const ViewSource* view = &load->manifest.views[v];
    const char* paths[] = {view->depth.path,       view->mask.path, view->color.path,
                           view->ignore_mask.path, view->cloud,     view->intrinsics.path};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) add_path(arena, paths[i], files);
  }
  for (int i = 0; i < load->frames->object_count; i++) {
    const ObjectSource* object = &load->manifest.objects[i];
    for (int v = 0; object->masks && v < view_count; v++) add_path(arena, object->masks[v], files);
    for (int h = 0; h < object->hulls.count; h++) add_path(arena, object->hulls.items[h], files);
    add_path(arena, object->mesh, files);
    if (object->mesh && load->options.reads_colors)
      mesh_companions(load->options.inputs, arena, object->mesh, files);
  }
}

bool survey_files(Arena* arena, const char* path, ImportOptions options, Paths* files,
                  Error* error) {
  Frames frames;
  options.warn = NULL;
  Loading load = loading_start(arena, path, options, &frames, error);
  load.manifest.origin = path;
  Fields root = loading_fields(&load, NULL);
  bool is_read = manifest_open(&root) && loading_parse(&load, root.json);
  *files = (Paths){0};
  add_path(arena, path, files);
  if (is_read) add_sources(&load, files);
  arena_release(load.scratch);
  return is_read;
}
