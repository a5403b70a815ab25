#include "core/json.h"
#include "report/fields.h"
#include "report/report.h"
#include "report/validation_parts.h"

static json_t* with(json_t* object, const char* key, json_t* value) {
  if (json_object_set_new(object, key, value) == 0) return object;
  json_decref(object);
  return NULL;
}

static json_t* with_fields(json_t* object, const Field* fields, const void* record) {
  for (; fields && fields->key; fields++) {
    double value = field_value(fields, record);
    bool whole = fields->unit == &kCount && isfinite(value);
    object = with(object, fields->key, whole ? json_integer(llround(value)) : value_number(value));
  }
  return object;
}

static json_t* describe_check(Check check) {
  return OBJECT({"name", value_text(check.name)}, {"status", value_text(status_name(check.status))},
                {"cause", value_text(cause_name(check.cause))}, {"time", value_number(check.time)},
                {"detail", value_text(check.detail)},
                {"remedy", check.remedy ? json_integer(check.remedy->number - 1) : json_null()});
}

static json_t* describe_checks(Checks checks) {
  json_t* array = json_array();
  for (int i = 0; i < checks.count; i++)
    array = array_append(array, describe_check(checks.items[i]));
  return array;
}

static json_t* describe_cases(Cases cases, const Field* fields, bool is_settle) {
  json_t* array = json_array();
  for (int i = 0; i < cases.count; i++) {
    const Case* row = &cases.items[i];
    json_t* object = with_fields(describe_check(row->check), fields, row);
    if (is_settle)
      object = with_fields(with_fields(object, kSnapshotFields, row), kNudgeFields, row);
    array = array_append(array, object);
  }
  return array;
}

static json_t* with_spreads(Arena* scratch, json_t* object, const Field* fields, Cases cases) {
  for (; fields->key; fields++) {
    Spread spread = field_spread(scratch, fields, cases);
    object = with(object, fields->key,
                  OBJECT({"median", value_number(spread.median)}, {"p95", value_number(spread.p95)},
                         {"worst", value_number(spread.worst)},
                         {"worst_body", value_text(spread.worst_name)}));
  }
  return object;
}

static json_t* describe_suite(Arena* scratch, const Validation* validation, Suite which) {
  const SuiteResult* suite = &validation->suites[which];
  const Field* figures = suite_fields(which)->figures;
  // clang-format off
  json_t* object = OBJECT(
      {"status", value_text(status_name(suite->status))},
      {"note", value_text(suite->note)},
      {"seconds", value_number(suite->seconds)},
      {"failures", describe_checks(suite->failures)},
      {"gates", describe_checks(suite->gates)},
      {"cases", describe_cases(suite->cases, figures, which == SUITE_SETTLE)});
  // clang-format on
  if (which == SUITE_SETTLE) {
    json_t* spreads = with_spreads(scratch, json_object(), figures, suite->cases);
    spreads = with_spreads(scratch, spreads, kSnapshotFields, suite->cases);
    object = with(object, "spread", with_spreads(scratch, spreads, kNudgeFields, suite->cases));
  } else if (which == SUITE_STEP) {
    object = with(object, "largest_steps",
                  describe_cases(validation->largest_steps, kLargestStepFields, false));
    object = with(object, "travel", describe_cases(validation->travels, kTravelFields, false));
  }
  return object;
}

static json_t* describe_options(const Validation* validation) {
  const ValidateOptions* options = &validation->options;
  bool one_clock = validation->model != NULL;  // each reference case has its own
  // clang-format off
  json_t* object = OBJECT(
      {"dt", value_number(one_clock ? options->dt : NAN)},
      {"substeps", one_clock ? json_integer(options->substeps) : json_null()},
      {"timestep", value_number(one_clock ? options->dt / options->substeps : NAN)},
      {"integrator", value_text(validation->integrator)},
      {"keyframe", value_text(options->keyframe)},
      {"clearance_tolerance", value_number(kClearanceTolerance)},
      {"agreement_tolerance", value_number(kAgreementTolerance)});
  // clang-format on
  return with_fields(object, kThresholdFields, options);
}

const char* validation_json(Arena* arena, Arena* scratch, const Validation* validation,
                            const char* version) {
  json_t* suites = json_object();
  for (int s = 0; s < SUITE_COUNT; s++) {
    if (validation->suites[s].ran)
      suites = with(suites, suite_name(s), describe_suite(scratch, validation, s));
  }
  // clang-format off
  return value_dump(arena, OBJECT(
      {"atrest", json_integer(REPORT_FORMAT)},
      {"passed", json_boolean(validation->status == STATUS_PASS)},
      {"status", value_text(status_name(validation->status))},
      {"model", value_text(validation->model ? validation->title : NULL)},
      {"versions", OBJECT(
          {"atrest", value_text(version)},
          {"mujoco", value_text(mj_versionString())})},
      {"options", describe_options(validation)},
      {"warnings", value_texts(validation->warnings.items, validation->warnings.count)},
      {"proof", describe_proof(validation)},
      {"suites", suites}));
  // clang-format on
}
