#include "report/fit_page.h"

#include <string.h>

#include "core/statistics.h"
#include "report/changes.h"
#include "report/comparison.h"
#include "report/confidence_section.h"
#include "report/doubts.h"
#include "report/matches.h"
#include "report/page.h"
#include "report/perceived_sections.h"
#include "validation/outline.h"

typedef struct {
  double hulls, mass, fit, residual, drift, forecast, penetration;
  double moved, error_before, error_after;
} Row;

// clang-format off
#define COLUMN(key, label, unit) {#key, label, &(unit), offsetof(Row, key)}

static const Field kObjectFields[] = {
    COLUMN(hulls, "Hulls", kCount),
    COLUMN(mass, "Mass", kKilograms),
    COLUMN(fit, "Fit", kMillimetres),
    COLUMN(residual, "Residual", kWeights),
    COLUMN(penetration, "Penetration", kMillimetres),
    COLUMN(drift, "Drift", kMillimetres),
    COLUMN(forecast, "Drift forecast", kMillimetres),
    {0}};

static const Field kPhysicsFields[] = {
    COLUMN(moved, "Surface moved", kMillimetres),
    COLUMN(error_before, "Median depth error before", kMillimetres),
    COLUMN(error_after, "Median depth error after", kMillimetres),
    {0}};
// clang-format on

typedef struct {
  const char* title;
  const FitReport* report;
  const FitFigures* figures;
  const Observation* observation;
  Row* rows;
  int count;
} Fit;

static double median_error(Arena* arena, const Fit* fit, int object, bool after) {
  Errors all = {0};
  for (int v = 0; v < fit->observation->view_count; v++) {
    Errors errors = (after ? fit->figures->views[v].after : fit->figures->views[v].before)[object];
    for (int i = 0; i < errors.count; i++) PUSH(arena, all, errors.items[i]);
  }
  return all.count > 0 ? quantile(all.items, all.count, 0.5) : NAN;
}

static Row measure(Arena* arena, const Fit* fit, int index) {
  const ObjectReport* object = &fit->report->objects[index];
  const EstimatedBody* body = object->body;
  Row row = {body->hull_count,
             body->mass.mass,
             body->fit,
             body->residual,
             object->drift,
             object->forecast,
             object->penetration,
             .error_before = median_error(arena, fit, index, false),
             .error_after = median_error(arena, fit, index, true)};
  for (int h = 0; h < body->hull_count; h++) {
    Outline hull = {body->hulls[h].vertices, body->hulls[h].vertex_count};
    row.moved = greater(row.moved,
                        outline_displacement(hull, body->pose, fit->figures->states.after[index]));
  }
  return row;
}

static void add_verdict(Text* page, const Fit* fit) {
  const FitReport* report = fit->report;
  page_open(page, fit->title, report->at_rest ? STATUS_PASS : STATUS_FAIL,
            report->at_rest ? "At rest" : "Not at rest");
  double forecast = 0, misfit = 0;
  int doubtful = 0;
  for (int i = 0; i < fit->count; i++) {
    const ObjectReport* object = &report->objects[i];
    forecast = greater(forecast, object->forecast);
    misfit = greater(misfit, object->body->fit);
    doubtful += is_doubtful(object->body);
    if (!object->reason) continue;
    page_element(page, "p", "fail",
                 arena_format(page->arena, "%s: %s", object->body->name, object->reason));
  }
  if (report->at_rest) {
    page_element(page, "p", NULL,
                 arena_format(page->arena,
                              "The largest drift forecast for %g s is %.2g mm, against a limit of "
                              "%g mm. The worst fit to the observed points is %.2g mm.",
                              report->settle.horizon, 1000 * forecast,
                              1000 * report->settle.drift_limit, 1000 * misfit));
  }
  if (doubtful) {
    text_format(page,
                "<p class=\"none\"><a href=\"#confidence\">Doubtful</a>: %d of %d object%s.</p>",
                doubtful, fit->count, fit->count > 1 ? "s" : "");
  }
  text_add(page, "</header>");
}

static void add_objects(Text* page, const Fit* fit) {
  page_section(page, "objects", "Objects");
  table_open(page, WORDS("Object", "Status"), kObjectFields, WORDS("Rests on"));
  for (int i = 0; i < fit->count; i++) {
    const ObjectReport* object = &fit->report->objects[i];
    bool rests = strcmp(object->status, "rests") == 0;
    table_row(page, object->body->name);
    table_status(page,
                 object->reason ? STATUS_FAIL
                 : rests        ? STATUS_PASS
                                : STATUS_DOES_NOT_APPLY,
                 object->status);
    table_fields(page, kObjectFields, &fit->rows[i]);
    text_add(page, "<td>");
    for (int k = 0; k < object->rests_on.count; k++) {
      const char* name = object->rests_on.items[k];
      text_add(page, k > 0 ? ", " : "");
      text_add_markup(page, name && strcmp(name, "world") != 0 ? name : "(scenery)");
    }
    text_add(page, "</td>");
  }
  table_close(page);
}

static void add_error_scale(Text* page) {
  text_add(page, "<div class=\"scale\" style=\"background:linear-gradient(to right");
  for (int i = 0; i < 3; i++)
    text_format(page, ",rgb(%d,%d,%d)", kErrorColors[i][0], kErrorColors[i][1], kErrorColors[i][2]);
  text_format(page,
              ")\"></div><div class=\"ticks note\"><span>model %g mm nearer</span>"
              "<span>%g mm farther</span></div>",
              1000 * kErrorRange, 1000 * kErrorRange);
}

static void add_view(Text* page, const Fit* fit, int index) {
  const ViewFigures* view = &fit->figures->views[index];
  bool has_color = fit->observation->views[index].color != NULL;
  page_section(page, arena_format(page->arena, "view%d", index),
               arena_format(page->arena, "View %d", index));
  text_add(page, "<div class=\"figures\">");
  page_figure(page, view->observed, has_color ? "Observation" : "Observed depth");
  page_figure(page, view->overlay, "The model over it, after physics");
  text_add(page, "<div>");
  page_figure(page, view->error, "Depth error on the objects");
  add_error_scale(page);
  text_add(page, "</div></div>");
}

static void add_physics(Text* page, const Fit* fit) {
  page_section(page, "physics", "Before and after physics");
  text_add(page, fit->figures->physics);
  table_open(page, WORDS("Object"), kPhysicsFields, NULL);
  for (int i = 0; i < fit->count; i++) {
    table_row(page, fit->report->objects[i].body->name);
    table_fields(page, kPhysicsFields, &fit->rows[i]);
  }
  table_close(page);
}

static void add_count(Text* page, const char* name, int count) {
  table_setting(page, name, arena_format(page->arena, "%d", count));
}

static void add_capacity(Text* page, const Capacity* capacity) {
  page_section(page, "capacity", "Contacts and constraints");
  table_open(page, NULL, NULL, NULL);
  add_count(page, "Most contacts in the test", capacity->most.contacts);
  add_count(page, "Most constraint rows, elliptic cone", capacity->most.elliptic_rows);
  add_count(page, "Most constraint rows, pyramidal cone", capacity->most.pyramidal_rows);
  add_count(page, "Pairs of geoms in the broad phase", capacity->pairs);
  add_count(page, "nconmax for MuJoCo Warp, per world", capacity->nconmax);
  add_count(page, "njmax for MuJoCo Warp, per world", capacity->njmax);
  table_close(page);
}

static void add_option(Text* page, const ReportedOption* option) {
  if (option->kind == REPORTED_TEXT) {
    table_setting(page, option->name, option->text ? option->text : "none");
  } else if (option->kind == REPORTED_BOOL) {
    table_setting(page, option->name, option->number != 0 ? "yes" : "no");
  } else {
    const bool is_angle = option->unit && strcmp(option->unit, "rad") == 0;
    table_amount(page, option->name, option->number,
                 is_angle ? &kDegrees : &(Unit){option->unit, 1, ""});
  }
}

static void add_settings(Text* page, const FitReport* report) {
  page_section(page, "settings", "Settings");
  table_open(page, NULL, NULL, NULL);
  table_setting(page, "atrest", report->version);
  table_setting(page, "MuJoCo", report->mujoco_version);
  for (int i = 0; i < report->options.count; i++) add_option(page, &report->options.items[i]);
  table_amount(page, "Attempts made", report->attempts, &kCount);
  table_amount(page, "MuJoCo's step", report->settle.timestep, &kMilliseconds);
  table_amount(page, "Simulated", report->settle.seconds, &kSeconds);
  table_amount(page, "Drift forecast for", report->settle.horizon, &kSeconds);
  table_amount(page, "Drift limit", report->settle.drift_limit, &kMillimetres);
  table_amount(page, "Penetration limit", report->settle.penetration_limit, &kMillimetres);
  if (report->settle.sinking > 0)
    table_amount(page, "Sinking allowed", report->settle.sinking, &kMillimetres);
  table_setting(page, "Thinnest hull, of", report->objects[report->thinnest.object].body->name);
  table_amount(page, "Its thickness", report->thinnest.thickness, &kMillimetres);
  table_amount(page, "Its safe step", report->thinnest.safe_step, &kMilliseconds);
  table_close(page);
}

const char* report_fit_page(Arena* arena, const char* title, const FitReport* report,
                            const FitFigures* figures) {
  Arena* scratch = arena_child(arena);
  const int count = report->estimate->object_count;
  const Fit fit = {title, report, figures, figures->states.observation, NEW(scratch, Row, count),
                   count};
  for (int i = 0; i < count; i++) fit.rows[i] = measure(scratch, &fit, i);

  Text text = {.arena = scratch};
  add_verdict(&text, &fit);
  page_warnings(&text, report->warnings.items, report->warnings.count);
  add_objects(&text, &fit);
  add_matches_section(&text, report);
  add_changes_section(&text, report);
  text_add(&text, figures->labels);
  for (int v = 0; v < fit.observation->view_count; v++) add_view(&text, &fit, v);
  add_confidence_section(&text, report, figures->sides);
  add_scenery_section(&text, report, figures->scenery);
  add_physics(&text, &fit);
  add_capacity(&text, &report->capacity);
  add_settings(&text, report);
  page_close(&text);
  const char* html = text_copy(arena, &text);
  arena_release(scratch);
  return html;
}
