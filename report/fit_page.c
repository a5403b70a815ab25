#include "report/fit_page.h"

#include <string.h>

#include "core/parallel.h"
#include "core/statistics.h"
#include "report/changes.h"
#include "report/comparison.h"
#include "report/confidence_section.h"
#include "report/data_url.h"
#include "report/doubts.h"
#include "report/matches.h"
#include "report/page.h"
#include "report/perceived_sections.h"
#include "validation/outline.h"

// The scene is shown from beside the first camera, to reveal sides that were not seen: this many
// degrees around it, and this many lower, but no fewer than this many above the horizon.
static const double kOrbit = 35, kLowering = 20, kLeastElevation = 28;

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
  Arena* arena;
  const char *observed, *overlay, *error;  // addresses of its pictures
  Errors *before, *after;
} ViewFigures;

// What has pictures is made in parallel: the scene before and after physics, the scenery, the
// objects from each Side, the labels, and then each view.
enum {
  PHYSICS_TASK,
  SCENERY_TASK,
  FIRST_SIDE_TASK,
  LABELS_TASK = FIRST_SIDE_TASK + SIDE_COUNT,
  FIRST_VIEW_TASK
};

typedef struct {
  FitPage input;
  Shapes shapes;
  FittedScene scene;
  Framing framing;  // of the objects
  ViewFigures* views;
  Vec3 sight;  // from the first camera to the objects
  Arena* arenas[FIRST_VIEW_TASK];
  const char* parts[FIRST_VIEW_TASK];  // markup, or the address of a picture
  Row* rows;
  int count;
} Fit;

static void pose_scene(Arena* arena, Fit* fit) {
  const Model* model = fit->input.model;
  const Estimate* estimate = fit->input.report->estimate;
  Affine *before = NEW(arena, Affine, model->body_count),
         *after = NEW(arena, Affine, model->body_count);
  for (int b = 0; b < model->body_count; b++) {
    before[b] = b < fit->count ? estimate->bodies[b].pose : model->bodies[b].pose;
    after[b] = b < fit->count ? fit->input.after[b] : before[b];
  }
  fit->shapes = shapes_of_model(arena, model);
  fit->scene = (FittedScene){&fit->shapes, before, after, fit->count, estimate->world_to_model};
}

static void draw_view(const Fit* fit, int index, Arena* scratch) {
  Arena* arena = fit->views[index].arena;
  Comparison seen =
      compare_view(arena, scratch, &fit->scene, &fit->input.observation->views[index]);
  fit->views[index] = (ViewFigures){arena,
                                    picture_data_url(arena, scratch, seen.observed),
                                    picture_data_url(arena, scratch, seen.overlay),
                                    picture_data_url(arena, scratch, seen.error),
                                    seen.before,
                                    seen.after};
}

static void draw_figures(void* context, int task, Arena* scratch) {
  Fit* fit = context;
  if (task >= FIRST_VIEW_TASK) {
    draw_view(fit, task - FIRST_VIEW_TASK, scratch);
    return;
  }
  Text part = {.arena = fit->arenas[task]};
  Framing framing = fit->framing;
  if (task == PHYSICS_TASK) {
    page_before_and_after(&part, &fit->shapes, framing, fit->scene.after, fit->input.threads,
                          "After physics");
    fit->parts[task] = part.data;
  } else if (task == LABELS_TASK) {
    add_labels_section(&part, fit->input.observation);
    fit->parts[task] = part.data ? part.data : "";
  } else if (task == SCENERY_TASK) {
    fit->parts[task] = draw_scenery(part.arena, scratch, &fit->scene, framing);
  } else {
    framing.direction = fit->sight;
    fit->parts[task] = draw_seen_surface(part.arena, scratch, &fit->scene, fit->input.observation,
                                         framing, task - FIRST_SIDE_TASK);
  }
}

static double median_error(Arena* arena, const Fit* fit, int object, bool after) {
  Errors all = {0};
  for (int v = 0; v < fit->input.observation->view_count; v++) {
    Errors errors = (after ? fit->views[v].after : fit->views[v].before)[object];
    for (int i = 0; i < errors.count; i++) PUSH(arena, all, errors.items[i]);
  }
  return all.count > 0 ? quantile(all.items, all.count, 0.5) : NAN;
}

static Row measure(Arena* arena, const Fit* fit, int index) {
  const ObjectReport* object = &fit->input.report->objects[index];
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
    row.moved = greater(row.moved, outline_displacement(hull, body->pose, fit->input.after[index]));
  }
  return row;
}

static void add_verdict(Text* page, const Fit* fit) {
  const FitReport* report = fit->input.report;
  page_open(page, fit->input.title, report->at_rest ? STATUS_PASS : STATUS_FAIL,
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
    const ObjectReport* object = &fit->input.report->objects[i];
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
  const ViewFigures* view = &fit->views[index];
  bool has_color = fit->input.observation->views[index].color != NULL;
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

static Vec3 line_of_sight(const Fit* fit) {
  const Observation* observation = fit->input.observation;
  const Estimate* estimate = fit->input.report->estimate;
  Vec3 eye =
      observation->view_count ? observation->views[0].camera.pose.offset : observation->viewpoint;
  Vec3 toward = {0};
  for (int i = 0; i < fit->count; i++) {
    const EstimatedBody* body = &estimate->bodies[i];
    toward = add(toward, sub(transform(body->pose, body->mass.center),
                             transform(estimate->world_to_model, eye)));
  }
  return toward;
}

static Framing frame_objects(Arena* arena, const Fit* fit) {
  bool* framed = NEW(arena, bool, fit->input.model->body_count);
  for (int i = 0; i < fit->count; i++) framed[i] = true;
  Bearing bearing = bearing_of(fit->sight);
  bearing.heading += radians(kOrbit);
  bearing.elevation = greater(bearing.elevation - radians(kLowering), radians(kLeastElevation));
  return (Framing){
      .framed = framed, .poses = fit->scene.before, .direction = bearing_direction(bearing)};
}

static void add_physics(Text* page, const Fit* fit) {
  page_section(page, "physics", "Before and after physics");
  text_add(page, fit->parts[PHYSICS_TASK]);
  table_open(page, WORDS("Object"), kPhysicsFields, NULL);
  for (int i = 0; i < fit->count; i++) {
    table_row(page, fit->input.report->objects[i].body->name);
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

const char* report_fit_page(Arena* arena, FitPage page) {
  Arena* scratch = arena_child(arena);
  int view_count = page.observation->view_count, count = page.report->estimate->object_count;
  Fit fit = {.input = page,
             .views = NEW(scratch, ViewFigures, view_count),
             .rows = NEW(scratch, Row, count),
             .count = count};
  pose_scene(scratch, &fit);
  fit.sight = line_of_sight(&fit);
  fit.framing = frame_objects(scratch, &fit);
  for (int task = 0; task < FIRST_VIEW_TASK; task++) fit.arenas[task] = arena_child(scratch);
  for (int v = 0; v < view_count; v++) fit.views[v].arena = arena_child(scratch);
  parallel_for(page.threads, FIRST_VIEW_TASK + view_count, draw_figures, &fit);
  for (int i = 0; i < count; i++) fit.rows[i] = measure(scratch, &fit, i);

  Text text = {.arena = scratch};
  add_verdict(&text, &fit);
  page_warnings(&text, page.report->warnings.items, page.report->warnings.count);
  add_objects(&text, &fit);
  add_matches_section(&text, page.report);
  add_changes_section(&text, page.report);
  text_add(&text, fit.parts[LABELS_TASK]);
  for (int v = 0; v < view_count; v++) add_view(&text, &fit, v);
  add_confidence_section(&text, page.report, fit.parts + FIRST_SIDE_TASK);
  add_scenery_section(&text, page.report, fit.parts[SCENERY_TASK]);
  add_physics(&text, &fit);
  add_capacity(&text, &page.report->capacity);
  add_settings(&text, page.report);
  page_close(&text);
  const char* html = text_copy(arena, &text);
  arena_release(scratch);
  return html;
}
