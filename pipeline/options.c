#include "pipeline/options.h"

#include "pipeline/api/call.h"
#include "scene_import/manifest/survey.h"

enum { DEFAULT_RETRIES = 3, MOST_RETRIES = 100, MOST_THREADS = 1024, MOST_HULLS = 256 };
static const double kMostTilt = 0.5;
static const char* const kMethodNames[] = {"seat", "sparcs", "both", NULL};

_Static_assert((int)METHOD_SEAT == ATREST_METHOD_SEAT &&
                   (int)METHOD_SPARCS == ATREST_METHOD_SPARCS &&
                   (int)METHOD_BOTH == ATREST_METHOD_BOTH,
               "the solver's methods are numbered as the public ones");

AtrestOptions options_default(void) {
  SolverOptions solver = solver_default_options();
  return (AtrestOptions){.size = sizeof(AtrestOptions),
                         .max_hulls = solver.max_hulls,
                         .cone_share = solver.cone_share,
                         .tilt = solver.tilt,
                         .retries = DEFAULT_RETRIES,
                         .method = (int)solver.method,
                         .texture = true,
                         .support = true,
                         .object_models = true,
                         .html = true,
                         .manifest_options = true};
}

static bool check_range(const char* name, double value, double low, double high, Error* error) {
  if (value >= low && value <= high) return true;
  return FAIL(error, ERROR_INPUT, "option %s is %g; give a value from %g to %g", name, value, low,
              high);
}

bool options_read(const AtrestOptions* given, AtrestOptions* options, Error* error) {
  *options = options_default();
  if (given && !read_sized(given, options, sizeof *options, "atrest_default_options()", error))
    return false;
  if (options->cache && !*options->cache)
    return FAIL(error, ERROR_INPUT, "option cache is empty; give a folder, or leave it out");
  if (!(options->cone_share > 0 && options->cone_share <= 1)) {
    return FAIL(error, ERROR_INPUT, "option cone_share is %g; give a value above 0, up to 1",
                options->cone_share);
  }
  return check_range("threads", options->threads, 0, MOST_THREADS, error) &&
         check_range("max_hulls", options->max_hulls, 1, MOST_HULLS, error) &&
         check_range("tilt", options->tilt, 0, kMostTilt, error) &&
         check_range("retries", options->retries, 0, MOST_RETRIES, error) &&
         check_range("method", options->method, ATREST_METHOD_SEAT, ATREST_METHOD_BOTH, error);
}

bool options_from_manifest(Arena* arena, const char* path, ImportOptions import,
                           AtrestOptions* options, Error* error) {
  const double least_share = 1e-6;  // stands for "above 0"
  bool cache = true;
  // clang-format off
  const Setting settings[] = {
      {"method", .integer = &options->method, .words = kMethodNames},
      {"max_hulls", .integer = &options->max_hulls, .low = 1, .high = MOST_HULLS,
       .meaning = "the most hulls in one object"},
      {"cone_share", .number = &options->cone_share, .low = least_share, .high = 1,
       .meaning = "a share of the friction cone"},
      {"tilt", .number = &options->tilt, .high = kMostTilt, .meaning = "an angle in radians"},
      {"retries", .integer = &options->retries, .high = MOST_RETRIES, .meaning = "a count"},
      {"threads", .integer = &options->threads, .high = MOST_THREADS,
       .meaning = "a count, or 0 for one per core"},
      {"texture", .flag = &options->texture},
      {"sensors", .flag = &options->sensors},
      {"support", .flag = &options->support},
      {"cache", .flag = &cache}};
  // clang-format on
  if (!survey_options(arena, path, import, settings, sizeof settings / sizeof *settings, error))
    return false;
  if (!cache) options->cache = NULL;
  return true;
}

AtrestOptions options_merge(const AtrestOptions* chosen, const AtrestOptions* wished) {
  AtrestOptions defaults = options_default(), merged = *wished;
#define KEEP_IF_CHOSEN(field) \
  if (chosen->field != defaults.field) merged.field = chosen->field
  KEEP_IF_CHOSEN(method);
  KEEP_IF_CHOSEN(max_hulls);
  KEEP_IF_CHOSEN(cone_share);
  KEEP_IF_CHOSEN(tilt);
  KEEP_IF_CHOSEN(retries);
  KEEP_IF_CHOSEN(threads);
  KEEP_IF_CHOSEN(texture);
  KEEP_IF_CHOSEN(sensors);
  KEEP_IF_CHOSEN(support);
#undef KEEP_IF_CHOSEN
  return merged;
}

const char* options_summary(Arena* arena, const AtrestOptions* options) {
  return arena_format(arena, "%d %d %a %a %d %d%d%d%d%d %s", options->method, options->max_hulls,
                      options->cone_share, options->tilt, options->retries, options->texture,
                      options->sensors, options->support, options->object_models, options->html,
                      options->prefix);
}

SolverOptions options_for_solver(const AtrestOptions* options) {
  SolverOptions solver = solver_default_options();
  solver.method = (Method)options->method;
  solver.threads = options->threads;
  solver.max_hulls = options->max_hulls;
  solver.cone_share = options->cone_share;
  solver.tilt = options->tilt;
  solver.progress = (Progress){options->progress, options->user};
  return solver;
}

ReportedOptions options_for_report(const AtrestOptions* options) {
  return (ReportedOptions){options->threads,    options->max_hulls, options->retries,
                           options->cone_share, options->tilt,      options->texture,
                           options->sensors,    options->support,   options->host};
}

const char* options_method_name(const AtrestOptions* options) {
  return kMethodNames[options->method];
}
