#include "pipeline/export/export_report.h"

// What only the views could tell. A key that an older report lacks is left out.
static const char* const kOfViews[] = {"method", "noise", "world_to_model", "up", "changes", NULL};
static const char* const kOfObjectsViews[] = {
    "fit",          "mesh_hash",      "exact", "mass_given", "change",
    "seen_share",   "invented_share", "match", "doubtful",   "doubts",
    "doubt_reason", "density_change", NULL};
// What only the solver could tell.
static const char* const kOfSolver[] = {"least_friction", "shape_note", NULL};
// The options that an export sets. All others stay those of the fit.
static const char* const kOfExport[] = {"threads",   "contacts",      "shapes",
                                        "variants",  "support",       "host",
                                        "host_pose", "host_keyframe", NULL};

static void put(json_t* object, const char* key, json_t* owned) {
  if (json_object_set_new(object, key, owned) != 0) out_of_memory();
}

static void take_keys(json_t* to, const json_t* from, const char* const* keys) {
  for (; *keys; keys++) {
    json_t* value = json_object_get(from, *keys);
    if (value) {
      put(to, *keys, json_incref(value));
    } else {
      (void)json_object_del(to, *keys);
    }
  }
}

static json_t* describe_changes(const ExportReport* report) {
  json_t* objects = json_array();
  for (int b = 0; b < report->test->estimate->object_count; b++) {
    const BodyChange* change = &report->changes[b];
    // clang-format off
    objects = array_append(objects, OBJECT(
        {"name", value_text(report->test->estimate->bodies[b].name)},
        {"shape", value_text(change->is_lightened ? "light" : change->is_kept ? "kept" : "seated")},
        {"surface_mean", value_number(change->mean)},
        {"surface_max", value_number(change->largest)},
        {"distance", value_number(change->distance)},
        {"rotation", value_number(change->rotation)}));
    // clang-format on
  }
  return objects;
}

// If the stored result is an export itself, its entry has what the fit said.
static json_t* of_fit(const json_t* stored, const char* key, const char* key_in_export) {
  const json_t* entry = json_object_get(stored, "export");
  json_t* value = entry ? json_object_get(entry, key_in_export) : json_object_get(stored, key);
  return value ? json_incref(value) : json_null();
}

static json_t* describe_export(const ExportReport* report, const json_t* stored) {
  // clang-format off
  return OBJECT(
      {"format", value_text(report->format)},
      {"tested_in", value_text("mujoco")},
      {"feet", value_text(report->is_seated ? "rebuilt" : "kept")},
      {"objects", describe_changes(report)},
      {"fit_versions", of_fit(stored, "versions", "fit_versions")},
      {"fit_warnings", of_fit(stored, "warnings", "fit_warnings")});
  // clang-format on
}

const char* export_report_json(Arena* arena, const ExportReport* report) {
  const json_t* stored = stored_report_verbatim(arena, report->stored);
  json_t* root = json_owned(arena, json_loads(report_json(arena, report->test), 0, NULL));
  take_keys(root, stored, kOfViews);
  if (json_object_get(stored, "scenery")) take_keys(root, stored, (const char*[]){"scenery", NULL});
  for (size_t b = 0; b < (size_t)report->test->estimate->object_count; b++) {
    json_t* object = json_array_get(json_object_get(root, "objects"), b);
    const json_t* was = json_array_get(json_object_get(stored, "objects"), b);
    take_keys(object, was, kOfObjectsViews);
    if (!report->is_seated) take_keys(object, was, kOfSolver);
  }
  json_t* options = json_owned(arena, json_deep_copy(json_object_get(stored, "options")));
  take_keys(options, json_object_get(root, "options"), kOfExport);
  put(root, "options", json_incref(options));
  put(root, "export", describe_export(report, stored));
  return value_dump(arena, json_incref(root));
}
