#include "pipeline/options.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "pipeline/api/call.h"
#include "pipeline/option_table.h"
#include "scene_import/manifest/read.h"

_Static_assert((int)METHOD_SEAT == ATREST_METHOD_SEAT &&
                   (int)METHOD_SPARCS == ATREST_METHOD_SPARCS &&
                   (int)METHOD_BOTH == ATREST_METHOD_BOTH,
               "the solver's methods are numbered as the public ones");

// These let a quaternion through that was written with two digits, and a tilt in radians that is
// only rounding.
static const double kUnitTolerance = 0.02, kUprightTolerance = 1e-3;

// Text and lists of numbers are pointers, which may be NULL.
static bool is_pointer(const AtrestOption* option) {
  return option->type >= ATREST_OPTION_TEXT;
}

static void* field_of(const AtrestOption* option, const void* options) {
  return (char*)options + option->offset;
}

// The value of an option that is no pointer.
static double number_of(const AtrestOption* option, const void* options) {
  const void* field = field_of(option, options);
  if (option->type == ATREST_OPTION_BOOL) return *(const bool*)field;
  return option->type == ATREST_OPTION_NUMBER ? *(const double*)field : *(const int*)field;
}

// The value of a text, or the word of a choice.
static const char* text_of(const AtrestOption* option, const void* options) {
  if (option->words) return option->words[(int)number_of(option, options)];
  return *(const char**)field_of(option, options);
}

// NULL unless the option is a list of numbers, and is given.
static const double* numbers_of(const AtrestOption* option, const void* options) {
  return option->count ? *(const double**)field_of(option, options) : NULL;
}

// As text_of, and a list of numbers with `digits` digits each.
static const char* spell(Arena* arena, const AtrestOption* option, const void* options,
                         int digits) {
  if (!option->count) return text_of(option, options);
  const double* numbers = numbers_of(option, options);
  Text text = {.arena = arena};
  for (int i = 0; numbers && i < option->count; i++)
    text_format(&text, "%s%.*g", i ? ", " : "", digits, numbers[i]);
  return text.data;
}

static bool check_option(const AtrestOption* option, const void* options, Error* error) {
  const double* numbers = numbers_of(option, options);
  for (int i = 0; numbers && i < option->count; i++) {
    if (!isfinite(numbers[i]))
      return FAIL(error, ERROR_INPUT, "option %s holds %g; give finite numbers for %s",
                  option->name, numbers[i], option->parts);
  }
  if (option->type == ATREST_OPTION_PATH && text_of(option, options) && !*text_of(option, options))
    return FAIL(error, ERROR_INPUT, "option %s is empty; give a path, or leave it out",
                option->name);
  if (option->type == ATREST_OPTION_BOOL || is_pointer(option)) return true;

  double value = number_of(option, options), high = option->high;
  for (int i = 0; option->words && option->words[i]; i++) high = i;
  if (value <= high && (option->above_low ? value > option->low : value >= option->low))
    return true;
  // The command takes angles in degrees and all else in radians, so the message gives both.
  char degrees[64] = "";
  if (option->unit && strcmp(option->unit, "rad") == 0)
    (void)snprintf(degrees, sizeof degrees, " (%g° is given, and %g° is the most)",
                   value / radians(1), high / radians(1));
  return FAIL(error, ERROR_INPUT, "option %s is %g; give a value %s %g up to %g%s%s%s",
              option->name, value, option->above_low ? "above" : "from", option->low, high,
              option->unit ? " " : "", option->unit ? option->unit : "", degrees);
}

static bool check_options(const AtrestOption* table, const void* options, Error* error) {
  while (table->name && check_option(table, options, error)) table++;
  return !table->name;
}

static bool check_region(const double* corners, Error* error) {
  for (int k = 0; corners && k < 3; k++) {
    if (corners[k] < corners[k + 3]) continue;
    return FAIL(error, ERROR_INPUT,
                "option region runs from %g to %g in %c; give its low corner, then its high one",
                corners[k], corners[k + 3], "xyz"[k]);
  }
  return true;
}

static bool check_host(const AtrestOptions* options, Error* error) {
  const double* pose = options->host_pose;
  if (!options->host && (pose || options->host_keyframe)) {
    return FAIL(error, ERROR_INPUT, "option %s needs the option host",
                pose ? "host_pose" : "host_keyframe");
  }
  if (!pose) return true;
  const double about_z = hypot(pose[3], pose[6]), aside = hypot(pose[4], pose[5]);
  if (fabs(hypot(about_z, aside) - 1) > kUnitTolerance) {
    return FAIL(error, ERROR_INPUT,
                "option host_pose has a quaternion of length %g; give x,y,z,qw,qx,qy,qz, where no "
                "turn is 1,0,0,0",
                hypot(about_z, aside));
  }
  const double tilt = 2 * atan2(aside, about_z);
  return tilt <= kUprightTolerance ||
         FAIL(error, ERROR_INPUT,
              "option host_pose tilts the scene by %.3g°, but gravity must stay along -z; give "
              "x,y,z,qw,qx,qy,qz with qx and qy at 0",
              tilt / radians(1));
}

bool options_read(const AtrestOptions* given, AtrestOptions* options, Error* error) {
  *options = atrest_default_options();
  if (given && !read_sized(given, options, sizeof *options, "atrest_default_options()", error))
    return false;
  return check_options(kFitOptions, options, error) && check_region(options->region, error) &&
         check_host(options, error);
}

static bool read_option(Fields fields, const AtrestOption* option, void* field) {
  const char* name = option->name;
  Range range = {option->low, option->high, option->help};
  if (option->unit)
    range.meaning = arena_format(fields.arena, "%s, in %s", option->help, option->unit);
  if (option->type == ATREST_OPTION_BOOL) return field_flag(fields, name, field);
  if (option->type == ATREST_OPTION_INT) return field_integer(fields, name, range, field);
  if (option->type == ATREST_OPTION_NUMBER) return field_number(fields, name, range, field);
  if (option->words) return field_choice(fields, name, option->words, field);
  // A manifest may come from anyone, so it can clear text, such as the cache's path, but give none.
  bool keep = true;
  if (!field_flag(fields, name, &keep)) return false;
  if (!keep) *(const char**)field = NULL;
  return true;
}

bool options_from_manifest(Arena* arena, const char* path, ImportOptions import,
                           AtrestOptions* options, Error* error) {
  Fields root = {.where = path, .arena = arena, .options = &import, .error = error};
  if (!manifest_open(&root)) return false;
  const Fields fields = fields_child(root, "options");
  LIST(const char*) known = {0};
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    if (option->omit & ATREST_IN_MANIFEST) continue;
    if (!read_option(fields, option, field_of(option, options))) return false;
    // A Range includes both of its ends, whereas an option's range may not.
    if (!check_option(option, options, error)) {
      error_prefix(error, "%s: ", fields.where);
      return false;
    }
    PUSH(arena, known, option->name);
  }
  PUSH(arena, known, NULL);
  return !fields.json || fields_check(fields, known.items);
}

bool options_from_report(Arena* arena, const json_t* report, AtrestOptions* options, Error* error) {
  const Fields fields = {json_object_get(report, "options"), "report.json: \"options\"", arena,
                         .error = error};
  if (!json_is_object(fields.json))
    return FIELDS_FAIL(fields, "is missing, so the file is damaged");
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    if (!is_pointer(option) && (!read_option(fields, option, field_of(option, options)) ||
                                !(check_option(option, options, error) || fail_in(fields))))
      return false;
  }
  return true;
}

void options_prefer_caller(const AtrestOptions* caller, AtrestOptions* merged) {
  const AtrestOptions defaults = atrest_default_options();
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    if (!is_pointer(option) && number_of(option, caller) != number_of(option, &defaults))
      memcpy(field_of(option, merged), field_of(option, caller), option->size);
  }
}

const char* options_cache_key(Arena* arena, const AtrestOptions* options) {
  Text key = {.arena = arena};
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    if (option->omit & ATREST_IN_CACHE_KEY) continue;
    if (!is_pointer(option))
      text_format(&key, "%a", number_of(option, options));
    else
      text_add_markup(&key, spell(arena, option, options, DBL_DECIMAL_DIG));
    text_add(&key, "\n");  // which no text holds, once it is escaped
  }
  return key.data;
}

SolverOptions options_for_solver(const AtrestOptions* options) {
  return (SolverOptions){.method = (Method)options->method,
                         .threads = options->threads,
                         .max_hulls = options->max_hulls,
                         .tolerance = options->tolerance,
                         .cone_share = options->cone_share,
                         .tilt = options->tilt,
                         .progress = {options->progress, options->user},
                         .share_shapes = options->share_shapes,
                         .is_light = options->shapes == ATREST_SHAPES_LIGHT};
}

Host options_for_host(const AtrestOptions* options) {
  Host host = {.path = options->host,
               .keyframe = options->host_keyframe,
               .prefix = options->prefix,
               .pose = affine_identity()};
  const double* pose = options->host_pose;
  if (pose) {
    host.pose = (Affine){rotation_from_vector(vec3(0, 0, 2 * atan2(pose[6], pose[3]))),
                         vec3(pose[0], pose[1], pose[2])};
  }
  return host;
}

ReportedOptions options_for_report(Arena* arena, const AtrestOptions* options) {
  _Static_assert(sizeof(AtrestOptions) / 8 + 8 <= MOST_REPORTED_OPTIONS,
                 "there is room for an option in every 8 bytes, and for the packed ones");
  ReportedOptions reported = {0};
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    if (option->omit & ATREST_IN_REPORT) continue;
    ReportedOption* item = &reported.items[reported.count++];
    *item = (ReportedOption){option->name, option->unit, .kind = REPORTED_TEXT};
    if (is_pointer(option) || option->words) {
      item->text = spell(arena, option, options, FLT_DIG);
      item->numbers = numbers_of(option, options);
      item->count = option->count;
    } else {
      item->number = number_of(option, options);
      item->kind = option->type == ATREST_OPTION_BOOL  ? REPORTED_BOOL
                   : option->type == ATREST_OPTION_INT ? REPORTED_INT
                                                       : REPORTED_NUMBER;
    }
  }
  return reported;
}

const char* options_method_name(const AtrestOptions* options) {
  const AtrestOption* option = kFitOptions;
  while (option->offset != offsetof(AtrestOptions, method)) option++;
  return text_of(option, options);
}

bool options_for_export(const AtrestExportOptions* given, AtrestExportOptions* options,
                        Error* error) {
  *options = atrest_default_export_options();
  return (!given ||
          read_sized(given, options, sizeof *options, "atrest_default_export_options()", error)) &&
         check_options(kExportOptions, options, error);
}

bool options_for_validation(const AtrestValidateOptions* given, ValidateOptions* options,
                            Error* error) {
  AtrestValidateOptions all = atrest_default_validate_options();
  if (given && !read_sized(given, &all, sizeof all, "atrest_default_validate_options()", error))
    return false;
  *options = validate_default_options();
  options->keyframe = all.keyframe;
  options->dt = all.dt;
  options->substeps = all.substeps;
  options->seconds = all.seconds;
  options->drift_limit = all.drift_limit;
  options->penetration_limit = all.penetration_limit;
  options->energy_limit = all.energy_limit;
  options->tilt_limit = all.tilt_limit;
  options->drop_height = all.drop_height;
  options->slide_speed = all.slide_speed;
  options->stop_speed = all.stop_speed;
  options->stop_window = all.stop_window;
  options->threads = all.threads;
  options->progress = (Progress){all.progress, all.user};
  return check_options(kValidateOptions, &all, error) &&
         (!all.suites || suites_parse(all.suites, &options->suites, error));
}
