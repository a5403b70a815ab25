#include "validation/validate.h"

#include "validation/proof.h"
#include "validation/roles.h"
#include "validation/suites.h"
#include "validation/visuals.h"

// Samples of all bodies in one suite. This many take a gigabyte.
static const double kMostSamples = 1e7;

// As the reference experiments state them, in seconds, metres and metres per second.
static const double kReferenceDropSeconds = 1.5;
static const double kReferenceDropHeight = 0.235;
static const double kReferenceSpeed = 2;

static bool is_chosen(const ValidateOptions* options, int suite) {
  return options->suites == 0 || (options->suites >> suite & 1U);
}

static void plan_suites(Validation* validation) {
  const ValidateOptions* options = &validation->options;
  for (int s = 0; s < SUITE_COUNT; s++)
    validation->suites[s] =
        (SuiteResult){.ran = is_chosen(options, s), .seconds = suite_seconds(options, s)};
}

static Status overall_status(const Validation* validation) {
  int counts[STATUS_FAIL + 1] = {0};
  for (int s = 0; s < SUITE_COUNT; s++)
    counts[validation->suites[s].status] += validation->suites[s].ran;
  if (counts[STATUS_FAIL] > 0) return STATUS_FAIL;
  bool lacks_one = validation->options.suites != 0 && counts[STATUS_DOES_NOT_APPLY] > 0;
  return counts[STATUS_PASS] > 0 && !lacks_one ? STATUS_PASS : STATUS_DOES_NOT_APPLY;
}

static bool check_size(const Validation* validation, int body_count, double dt, Error* error) {
  for (int s = 0; s < SUITE_COUNT; s++) {
    const SuiteResult* suite = &validation->suites[s];
    double samples = body_count * suite->seconds / dt;
    if (!suite->ran || samples <= kMostSamples) continue;
    return FAIL(error, ERROR_INPUT,
                "%s would record %.3g samples, and the most is %.3g; raise dt or lower seconds",
                suite_name(s), samples, kMostSamples);
  }
  return true;
}

static void warn_of_start(Arena* arena, const mjModel* model, Validation* validation) {
  if (model->opt.enableflags & mjENBL_SLEEP)
    PUSH(arena, validation->warnings, "sleep is switched off for these runs, since it hides creep");
  const char* key = model->nkey > 0 ? mj_id2name(model, mjOBJ_KEY, 0) : NULL;
  if (key && !validation->options.keyframe && validation->status == STATUS_FAIL) {
    PUSH(arena, validation->warnings,
         arena_format(arena,
                      "the runs began at the initial state; to begin at \"%s\", name that "
                      "keyframe",
                      key));
  }
}

// Why no suite applies, or NULL.
static const char* find_obstacle(const TestedModel* tested) {
  int markers = 0;
  for (int i = 0; i < tested->body_count; i++) markers += tested->bodies[i].is_marker;
  if (tested->body_count == 0) return "the model has no free body";
  if (tested->gravity == 0) return "the model has no gravity";
  return markers == tested->body_count ? "no free body has a geom that collides" : NULL;
}

static bool run_suites(Arena* arena, const char* title, Loaded loaded, ValidateOptions options,
                       const Validation** result, Error* error) {
  bool (*const suites[SUITE_COUNT])(Arena*, const TestedModel*, Validation*, Error*) = {
      settle_suite, drop_suite, slide_suite, step_suite};
  TestedModel tested;
  if (!tested_model_with_roles(arena, loaded.model, options, &tested, &loaded.warnings, error) ||
      !visuals_compare(arena, &tested, &loaded.warnings, error))
    return false;
  Validation* validation = NEW(arena, Validation, 1);
  *validation = (Validation){.title = title,
                             .model = loaded.model,
                             .integrator = integrator_name(loaded.model->opt.integrator),
                             .options = tested.options};
  for (int i = 0; i < loaded.warnings.count; i++)
    PUSH(arena, validation->warnings, loaded.warnings.items[i]);
  plan_suites(validation);
  if (!check_size(validation, tested.body_count, tested.options.dt, error)) return false;
  const char* obstacle = find_obstacle(&tested);
  for (int s = 0; s < SUITE_COUNT; s++) {
    validation->suites[s].note = obstacle;
    if (!obstacle && validation->suites[s].ran && !suites[s](arena, &tested, validation, error))
      return false;
  }
  validation->status = overall_status(validation);
  if (validation->status == STATUS_FAIL &&
      !prove_causes(arena, (Subject){*loaded.model, options}, &tested, validation, error))
    return false;
  warn_of_start(arena, loaded.model, validation);
  *result = validation;
  return true;
}

bool validate_model(Arena* arena, const mjModel* model, const char* title, ValidateOptions options,
                    const Validation** result, Error* error) {
  Loaded loaded = {.model = model};
  return validate_check_options(&options, error) &&
         run_suites(arena, title, loaded, options, result, error);
}

bool validate_file(Arena* arena, const char* path, ValidateOptions options,
                   const Validation** result, Error* error) {
  if (!validate_check_options(&options, error)) return false;
  Loaded loaded;
  if (load_file(arena, path, &loaded, error) &&
      run_suites(arena, path, loaded, options, result, error))
    return true;
  if (error->kind == ERROR_INPUT) error_prefix(error, "%s: ", path);
  return false;
}

bool validate_text(Arena* arena, const ModelText* text, ValidateOptions options,
                   const Validation** result, Error* error) {
  Loaded loaded;
  // The model's own name is the first of its names.
  return validate_check_options(&options, error) && load_text(arena, text, &loaded, error) &&
         run_suites(arena, loaded.model->names, loaded, options, result, error);
}

static bool check_reference_options(const ValidateOptions* options, Error* error) {
  ValidateOptions usual = validate_default_options();
  const char* fixed = options->dt != 0                            ? "dt"
                      : options->substeps != 0                    ? "substeps"
                      : options->keyframe                         ? "the keyframe"
                      : options->drop_height != usual.drop_height ? "the drop height"
                      : options->slide_speed != usual.slide_speed ? "the slide speed"
                                                                  : NULL;
  if (fixed)
    return FAIL(error, ERROR_INPUT, "the reference experiments are fixed; leave out %s", fixed);
  if (options->suites & (1U << SUITE_SETTLE | 1U << SUITE_STEP))
    return FAIL(error, ERROR_INPUT,
                "the reference experiments are drop and slide; choose from those");
  return true;
}

bool validate_reference(Arena* arena, ValidateOptions options, const Validation** result,
                        Error* error) {
  if (!validate_check_options(&options, error) || !check_reference_options(&options, error))
    return false;
  options.drop_height = kReferenceDropHeight;
  options.slide_speed = kReferenceSpeed;
  Validation* validation = NEW(arena, Validation, 1);
  *validation = (Validation){.title = "reference experiments",
                             .integrator = integrator_name(mjINT_EULER),
                             .options = options};
  plan_suites(validation);
  SuiteResult* suites = validation->suites;
  suites[SUITE_SETTLE].ran = suites[SUITE_STEP].ran = false;
  suites[SUITE_DROP].seconds = kReferenceDropSeconds;
  if ((suites[SUITE_DROP].ran && !reference_drop(arena, validation, error)) ||
      (suites[SUITE_SLIDE].ran && !reference_slide(arena, validation, error)))
    return false;
  validation->status = overall_status(validation);
  *result = validation;
  return true;
}
