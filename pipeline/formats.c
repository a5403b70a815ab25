#include "pipeline/formats.h"

#include "core/text.h"
#include "mjcf_export/urdf.h"
#include "mjcf_export/usd.h"
#include "pipeline/result.h"
#include "scene_import/formats/json_file.h"

static const struct {
  const char *name, *model_file;
} kFormats[] = {[ATREST_FORMAT_MJCF] = {"mjcf", SCENE_FILE},
                [ATREST_FORMAT_URDF] = {"urdf", POSES_FILE},
                [ATREST_FORMAT_USD] = {"usd", STAGE_FILE}};

const char* format_name(AtrestFormat format) {
  return kFormats[format].name;
}

const char* format_model_file(AtrestFormat format) {
  return kFormats[format].model_file;
}

// NULL unless the folder has the report of a fit or of an export.
static const char* reported_format(Arena* arena, const char* folder) {
  json_t* report;
  if (!json_file_read(NULL, arena, arena_format(arena, "%s/" REPORT_FILE, folder), &report,
                      &(Error){0}) ||
      !json_object_get(report, "at_rest"))
    return NULL;
  const json_t* entry = json_object_get(report, "export");
  return entry ? json_string_value(json_object_get(entry, "format"))
               : format_name(ATREST_FORMAT_MJCF);
}

bool holds_other_format(Arena* arena, const char* folder, AtrestFormat format,
                        AtrestFormat* other) {
  for (size_t i = 0; i < sizeof kFormats / sizeof *kFormats; i++) {
    *other = (AtrestFormat)i;
    if (*other != format &&
        file_exists(arena_format(arena, "%s/%s", folder, kFormats[i].model_file)) &&
        texts_match(reported_format(arena, folder), kFormats[i].name))
      return true;
  }
  return false;
}
