#include "report/page.h"
#include "report/plot.h"
#include "report/validation_parts.h"

// Where the pictures are taken from, with z up.
static const Vec3 kViewDirection = {-0.45, 0.75, -0.5};

static const char* const kIntroductions[SUITE_COUNT] = {
    [SUITE_SETTLE] =
        "The scene runs from its start. Each figure is the largest of the run; jitter "
        "is the root mean square speed in its second half.",
    [SUITE_DROP] =
        "Each body falls alone onto the support. The penetration proxy is its greatest "
        "sampled depth; the tail is the last fifth of the run.",
    [SUITE_SLIDE] =
        "Each body settles alone on the support, and is then shoved along it. A body "
        "that rolls on is no failure.",
    [SUITE_STEP] =
        "The settle test, at several steps and with each integrator. Only the setting "
        "in use decides the result."};

static void add_cases(Text* page, const char* heading, Cases cases, const Field* fields) {
  bool has_notes = false;
  for (int i = 0; i < cases.count; i++) has_notes |= cases.items[i].check.detail != NULL;
  table_open(page, WORDS(heading, "Result"), fields, has_notes ? WORDS("Note") : NULL);
  for (int i = 0; i < cases.count; i++) {
    Check check = cases.items[i].check;
    table_row(page, check.name);
    table_status(page, check.status,
                 check.cause ? cause_name(check.cause) : status_name(check.status));
    table_fields(page, fields, &cases.items[i]);
    if (has_notes) page_element(page, "td", NULL, check.detail);
  }
  table_close(page);
}

static void add_gates(Text* page, const char* heading, Checks gates) {
  if (gates.count == 0) return;
  table_open(page, WORDS(heading, "Result", "Found"), NULL, NULL);
  for (int i = 0; i < gates.count; i++) {
    table_row(page, gates.items[i].name);
    table_status(page, gates.items[i].status, status_name(gates.items[i].status));
    page_element(page, "td", NULL, gates.items[i].detail);
  }
  table_close(page);
}

static void add_spreads(Text* page, Cases bodies, const Field* fields) {
  const char* const names[] = {"Median", "95th percentile", "Worst", "Worst body"};
  table_open(page, WORDS("Over the bodies"), fields, NULL);
  for (int row = 0; row < 4; row++) {
    table_row(page, names[row]);
    for (const Field* field = fields; field->key; field++) {
      Spread spread = field_spread(page->arena, field, bodies);
      if (row < 3) {
        table_number(page, (double[]){spread.median, spread.p95, spread.worst}[row], field->unit);
      } else {
        page_element(page, "td", "number", spread.worst_name);
      }
    }
  }
  table_close(page);
}

static void add_pictures(Text* page, const Validation* validation) {
  const mjModel* model = validation->model;
  const Cases bodies = validation->suites[SUITE_SETTLE].cases;
  double seconds = 0;
  for (const Case* body = bodies.items; body < bodies.items + bodies.count; body++)
    if (body->sample_count) seconds = body->samples[body->sample_count - 1].time;
  Shapes shapes = shapes_create(page->arena, model);
  bool* moves = NEW(page->arena, bool, model->nbody);
  for (int b = 0; b < model->nbody; b++) moves[b] = model->body_treeid[b] >= 0;
  const Framing before = {.framed = moves,
                          .poses = validation->before,
                          .direction = mat_apply(frame_around(shapes.up), kViewDirection)};
  page_before_and_after(page, &shapes, before, validation->after, validation->options.threads,
                        arena_format(page->arena, "After %g s of physics", seconds));
}

static void add_figures(Text* page, Cases bodies, const Field* fields) {
  table_open(page, WORDS("Body"), fields, NULL);
  for (int i = 0; i < bodies.count; i++) {
    table_row(page, bodies.items[i].check.name);
    table_fields(page, fields, &bodies.items[i]);
  }
  table_close(page);
}

static void add_settle(Text* page, const Validation* validation) {
  const SuiteResult* suite = &validation->suites[SUITE_SETTLE];
  const SuiteFields* fields = suite_fields(SUITE_SETTLE);
  add_pictures(page, validation);
  add_gates(page, "Gate", suite->gates);
  add_cases(page, "Body", suite->cases, fields->figures);
  add_spreads(page, suite->cases, fields->figures);
  page_plots(page, suite->cases, fields->series, &validation->options);
  page_element(page, "h3", NULL, "Before and after physics");
  page_element(page, "p", "note", "The residual is the net force and torque on a body.");
  add_figures(page, suite->cases, kSnapshotFields);
  add_spreads(page, suite->cases, kSnapshotFields);
  page_element(page, "h3", NULL, "After a nudge");
  page_element(page, "p", "note",
               "A nudge shifts and turns every body by about the drift limit. A body collapses if "
               "it then leaves its place. Only a scene at rest is nudged.");
  add_figures(page, suite->cases, kNudgeFields);
}

static void add_step(Text* page, const Validation* validation) {
  const SuiteResult* suite = &validation->suites[SUITE_STEP];
  const SuiteFields* fields = suite_fields(SUITE_STEP);
  add_cases(page, "Integrator", validation->largest_steps, kLargestStepFields);
  text_add(page, "<details><summary>Each setting that was tried</summary>");
  add_cases(page, "Setting", suite->cases, fields->figures);
  page_plots(page, suite->cases, fields->series, &validation->options);
  text_add(page, "</details>");
  page_element(page, "h3", NULL, "Travel in one step");
  page_element(page, "p", "note",
               "At the speed of the drop, or the body's fastest in the scene. More than its "
               "thinnest hull gives a warning.");
  add_cases(page, "Body", validation->travels, kTravelFields);
}

static void add_suite(Text* page, const Validation* validation, Suite which) {
  const SuiteResult* suite = &validation->suites[which];
  const SuiteFields* fields = suite_fields(which);
  page_section(page, suite_name(which), fields->title);
  if (suite->status == STATUS_DOES_NOT_APPLY) {
    page_element(page, "p", "none", arena_format(page->arena, "Does not apply: %s.", suite->note));
    return;
  }
  page_element(page, "p", "note", kIntroductions[which]);
  if (which == SUITE_SETTLE) {
    add_settle(page, validation);
  } else if (which == SUITE_STEP) {
    add_step(page, validation);
  } else {
    add_gates(page, "Expected", suite->gates);
    add_cases(page, validation->model ? "Body" : "Case", suite->cases, fields->figures);
    page_plots(page, suite->cases, fields->series, &validation->options);
  }
}

static void add_verdict(Text* page, const Validation* validation) {
  page_open(page, validation->title, validation->status,
            validation_verdict(page->arena, validation));
  table_open(page, NULL, NULL, NULL);
  for (int s = 0; s < SUITE_COUNT; s++) {
    const SuiteResult* suite = &validation->suites[s];
    if (!suite->ran) continue;
    text_format(page, "\n<tr><th><a href=\"#%s\">%s</a></th>", suite_name(s),
                suite_fields(s)->title);
    table_status(page, suite->status, status_name(suite->status));
    page_element(page, "td", NULL, suite->note);
  }
  table_close(page);
  for (int s = 0; s < SUITE_COUNT; s++) {
    Checks failures = validation->suites[s].failures;
    for (int i = 0; i < failures.count; i++) {
      page_element(page, "p", "fail",
                   arena_format(page->arena, "%s: %s", suite_fields(s)->title,
                                failure_sentence(page->arena, failures.items[i])));
    }
  }
  text_add(page, "</header>");
}

static void add_settings(Text* page, const Validation* validation, const char* version) {
  const ValidateOptions* options = &validation->options;
  page_section(page, "settings", "Settings");
  table_open(page, NULL, NULL, NULL);
  table_setting(page, "atrest", version);
  table_setting(page, "MuJoCo", mj_versionString());
  table_setting(page, "Integrator", validation->integrator);
  if (validation->model) {
    table_setting(page, "Start", options->keyframe ? options->keyframe : "the initial state");
    table_amount(page, "dt", options->dt, &kMilliseconds);
    table_amount(page, "Substeps", options->substeps, &kCount);
    table_amount(page, "MuJoCo's step", options->dt / options->substeps, &kMilliseconds);
  }
  for (int s = 0; s < SUITE_COUNT; s++) {
    if (!validation->suites[s].ran) continue;
    table_amount(page, arena_format(page->arena, "%s, each run", suite_fields(s)->title),
                 validation->suites[s].seconds, &kSeconds);
  }
  for (const Field* field = kThresholdFields; field->key; field++)
    table_amount(page, field->label, field_value(field, options), field->unit);
  table_amount(page, "Clearance tolerance", kClearanceTolerance, &kMillimetres);
  if (!validation->model)
    table_amount(page, "Agreement tolerance", kAgreementTolerance, &kMillimetres);
  table_close(page);
}

void validation_page(Text* page, const Validation* validation, const char* version) {
  add_verdict(page, validation);
  page_warnings(page, validation->warnings.items, validation->warnings.count);
  page_remedies(page, validation);
  for (int s = 0; s < SUITE_COUNT; s++)
    if (validation->suites[s].ran) add_suite(page, validation, s);
  add_settings(page, validation, version);
  page_close(page);
}
