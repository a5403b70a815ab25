#include "scene_import/manifest/survey.h"

#include "scene_import/formats/json_file.h"
#include "scene_import/manifest/read.h"

// A report has "atrest" too.
bool is_manifest(const void* text, size_t size) {
  Bytes bytes = bytes_skip_bom((Bytes){text, size});
  return json_text_has_key(bytes, "atrest") && !json_text_has_key(bytes, "versions");
}

static bool read_setting(Fields fields, const Setting* setting) {
  Range range = {setting->low, setting->high, setting->meaning};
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
