#include "pipeline/export/export.h"

#include "mjcf_export/urdf.h"
#include "mjcf_export/usd.h"
#include "pipeline/delivery.h"
#include "pipeline/estimation.h"
#include "pipeline/export/export_report.h"
#include "pipeline/export/reseat.h"
#include "pipeline/formats.h"
#include "pipeline/options.h"
#include "pipeline/store/memory_file.h"
#include "solver/tracking/memory.h"

static const double kMillimetres = 1000;
// A stored model that settles by less than this many clearances is in its settled state already.
static const double kSettledAlready = 1.0 / 12;

typedef struct {
  Job job;  // with the stored result's options, but for those that the caller gave
  Pipeline run;
  Stored stored;
  StoredScene scene;
  AtrestFormat format;
  bool is_lightened;  // the stored hulls are to become light shapes
  Trial trial;
  bool is_seated;       // `trial` is of the solver's estimate, and not of the stored model
  bool* is_light;       // per object: this export has made it so
  BodyChange* changes;  // per object
} Export;

// ---- Reading

static bool choose_options(Export* self, const AtrestExportOptions* given, Error* error) {
  AtrestOptions* options = &self->job.options;
  *options = atrest_default_options();
  if (!options_from_report(self->run.arena, self->stored.report, options, error)) return false;
  if (options->shapes == ATREST_SHAPES_LIGHT && given->shapes == ATREST_SHAPES_HULLS) {
    return FAIL(error, ERROR_INPUT,
                "it has light shapes, whose detail cannot be had back; leave the option shapes "
                "out, export a result that has hulls, or fit the scene again");
  }
  const bool has_scenery = self->stored.model.body_count > self->stored.model.object_count;
  if (options->support && !has_scenery) {
    return FAIL(error, ERROR_INPUT,
                "its scenery was removed from " SCENE_FILE
                "; for a model without any, fit the scene again with --no-support");
  }
  self->is_lightened = given->shapes != ATREST_AS_STORED && given->shapes != options->shapes;
  if (given->contacts != ATREST_AS_STORED) options->contacts = given->contacts;
  if (self->is_lightened) options->shapes = given->shapes;
  options->support = has_scenery;
  options->variants = 0;
  options->threads = given->threads;
  options->progress = given->progress;
  options->warning = given->warning;
  options->user = given->user;
  return true;
}

static bool read_result(Export* self, const char* path, const AtrestExportOptions* given,
                        Error* error) {
  Pipeline* run = &self->run;
  if (!progress_report(run->progress, "read", 0, error) ||
      !stored_read(run->arena, path, &self->stored, error))
    return false;
  if (!choose_options(self, given, error) ||
      !stored_scene_create(run->arena, &self->stored, &self->scene, error)) {
    error_prefix(error, "%s: ", path);
    return false;
  }
  run->observation = &self->scene.observation;
  run->stopwatch.seconds.import = stopwatch_lap(&run->stopwatch);
  return true;
}

static bool was_at_rest(const Stored* stored) {
  bool rested = json_is_true(json_object_get(stored->report, "at_rest"));
  for (int b = 0; b < stored->objects.count; b++)
    rested &= stored->objects.items[b].body.fault == FAULT_NONE;
  return rested;
}

// ---- Testing

static bool test_as_stored(Export* self, Error* error) {
  Pipeline* run = &self->run;
  Trial* trial = &self->trial;
  const Model* model = &self->scene.model;
  TrialOptions options = run_trial_options(run);
  options.model = model;
  run->attempts++;
  if (!trial_run(run->arena, &self->scene.estimate, options, &run->stopwatch, trial, error))
    return false;
  for (int b = 0; b < model->object_count; b++)
    if (trial->objects[b].settling > kSettledAlready * model->clearance) return true;
  for (int b = 0; b < model->object_count; b++)
    trial->objects[b].pose = trial->model.bodies[b].pose = model->bodies[b].pose;
  return true;
}

// Stored shapes were fitted to the pictures, so they are given up only for a scene that rests. What
// failed in the fit, seating cannot mend without those pictures.
static bool test(Export* self, Error* error) {
  self->is_light = NEW(self->run.arena, bool, self->scene.model.object_count);
  if (!self->is_lightened) {
    if (!test_as_stored(self, error)) return false;
    if (self->trial.at_rest || !was_at_rest(&self->stored)) return true;
  }
  Trial seated;
  if (!(self->is_lightened ? seat_light(&self->run, &self->scene, &seated, self->is_light, error)
                           : seat_frozen(&self->run, &self->scene, &seated, error)))
    return false;
  self->is_seated = self->is_lightened || seated.at_rest;
  if (self->is_seated) self->trial = seated;
  return true;
}

// The views are gone, so what they told of each object stays, and so does a failure in the fit.
static void keep_findings(Export* self) {
  Arena* arena = self->run.arena;
  Trial* trial = &self->trial;
  Estimate* estimate = COPY(arena, Estimate, trial->estimate, 1);
  estimate->bodies = COPY(arena, EstimatedBody, estimate->bodies, estimate->body_count);
  trial->estimate = estimate;
  trial->at_rest &= was_at_rest(&self->stored);
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* was = &self->stored.objects.items[b].body;
    EstimatedBody* body = &estimate->bodies[b];
    const double least_friction = body->confidence.least_friction;
    body->fit = was->fit;
    body->confidence = was->confidence;
    body->confidence.least_friction = least_friction;
    trial->objects[b].body = body;
    if (was->fault == FAULT_NONE) continue;
    const json_t* entry =
        json_array_get(json_object_get(self->stored.report, "objects"), (size_t)b);
    const char *status = json_string_value(json_object_get(entry, "status")),
               *reason = json_string_value(json_object_get(entry, "reason"));
    trial->objects[b].status = status ? status : "untested";
    trial->objects[b].reason = reason ? reason : "the stored report does not say that it rests";
  }
}

static void measure_changes(Export* self) {
  const Estimate* estimate = self->trial.estimate;
  self->changes = NEW(self->run.arena, BodyChange, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++) {
    self->changes[b] =
        body_change(self->run.arena, &self->scene.estimate.bodies[b], &estimate->bodies[b],
                    self->trial.objects[b].pose, estimate->clearance);
    self->changes[b].is_lightened = self->is_light[b];
  }
}

static void warn(Export* self) {
  Pipeline* run = &self->run;
  const Trial* trial = &self->trial;
  const json_t* report = self->stored.report;
  if (!was_at_rest(&self->stored))
    run_warn(run, "the stored result is not at rest, which no export mends; fit the scene again");
  if (json_array_size(json_object_get(report, "variants")))
    run_warn(run, "the variants are not exported; fit the scene again for those");
  if (json_is_string(json_object_get(json_object_get(report, "options"), "host"))) {
    run_warn(run,
             "the scene is tested without the host that it was fitted beside, and combined.xml is "
             "not written; attach the export to the host");
  }
  for (int b = 0; b < trial->estimate->object_count; b++) {
    if (self->is_lightened && !self->is_light[b]) {
      run_warn(run, arena_format(
                        run->arena,
                        "\"%s\" keeps its hulls, since its pile does not rest with light shapes",
                        trial->estimate->bodies[b].name));
    }
    if (self->is_lightened || self->changes[b].is_kept) continue;
    run_warn(run, arena_format(run->arena,
                               "\"%s\" is seated again, since the stored scene does not rest; "
                               "its surface moves by up to %.2f mm",
                               trial->estimate->bodies[b].name,
                               kMillimetres * self->changes[b].largest));
  }
  for (int i = 0; i < trial->warnings.count; i++) run_warn(run, trial->warnings.items[i]);
  for (int i = 0; i < trial->compiler_warnings.count; i++)
    run_warn(run, trial->compiler_warnings.items[i]);
  warn_of_doubts(run, trial->estimate);
}

// ---- Writing

// The tested objects with their stored looks, among the stored scenery, cameras and light.
static Model finished_model(const Export* self) {
  Arena* arena = self->run.arena;
  Model model = self->stored.model;
  model.clearance = self->trial.model.clearance;
  model.bodies = COPY(arena, ModelBody, model.bodies, model.body_count);
  for (int b = 0; b < model.object_count; b++) {
    const Visual* look = &self->stored.model.bodies[b].visual;
    model.bodies[b] = self->trial.model.bodies[b];
    model.bodies[b].visual = self->changes[b].is_kept && !self->is_lightened
                                 ? *look
                                 : visual_moved(arena, look, &self->trial.estimate->bodies[b]);
  }
  return model;
}

// The points that were seen stay where they were, so they move within a body that was seated.
static void add_seen_points(const Export* self, AtrestResult* result) {
  Arena* arena = self->run.arena;
  const EarlierObjects objects = self->stored.objects;
  Memory* memories = NEW(arena, Memory, objects.count);
  for (int b = 0; b < objects.count; b++) {
    const Affine across =
        compose(affine_inverse(self->trial.estimate->bodies[b].pose), objects.items[b].body.pose);
    memories[b] = self->is_seated ? memory_transform(arena, objects.items[b].memory, across)
                                  : objects.items[b].memory;
  }
  PUSH(&result->arena, result->files, memory_file_make(&result->arena, memories, objects.count));
}

// As the run's, with the points that were seen as each object's cloud, if they were stored.
static const Observation* with_clouds(const Export* self) {
  Arena* arena = self->run.arena;
  Observation* seen = COPY(arena, Observation, self->run.observation, 1);
  seen->objects = COPY(arena, ObservedObject, seen->objects, seen->object_count);
  for (int b = 0; b < seen->object_count && self->stored.has_memory_file; b++) {
    const EarlierObject* object = &self->stored.objects.items[b];
    const SeenPoints points = object->memory.points;
    Cloud* cloud = &seen->objects[b].cloud;
    *cloud = (Cloud){NEW(arena, Vec3, points.count), NULL, points.count};
    for (int i = 0; i < points.count; i++)
      cloud->points[i] = transform(object->body.pose, points.items[i].position);
  }
  return seen;
}

static void add_model(const Export* self, AtrestResult* result) {
  const AtrestOptions* options = self->run.options;
  const Model model = finished_model(self);
  const bool is_soft = options->contacts == ATREST_CONTACTS_SOFT;
  if (self->format != ATREST_FORMAT_MJCF) {
    result_add_assets(result, (self->format == ATREST_FORMAT_URDF ? urdf_files : usd_files)(
                                  &result->arena, &model, is_soft));
    return;
  }
  const SceneFiles files =
      export_files(&result->arena, &model, run_contact_profile(&self->run),
                   (ExportOptions){options->threads, .add_sensors = options->sensors});
  result_add_model(result, &files);
  if (self->stored.has_memory_file) add_seen_points(self, result);
}

static void write_result(Export* self, AtrestResult* result) {
  Pipeline* run = &self->run;
  FitReport test = summarize_run(run, &self->trial);
  result_describe(result, with_clouds(self), &test);
  add_model(self, result);
  test.seconds.export += stopwatch_lap(&run->stopwatch);
  const ExportReport report = {&self->stored, &test, self->changes, format_name(self->format),
                               self->is_seated};
  result_add_text(result, REPORT_FILE, export_report_json(run->arena, &report));
}

bool pipeline_export(Arena* scratch, const char* path, const AtrestExportOptions* options,
                     AtrestResult* result, Error* error) {
  Export self = {.format = (AtrestFormat)options->format};
  self.run = (Pipeline){.arena = scratch,
                        .job = &self.job,
                        .options = &self.job.options,
                        .progress = {options->progress, options->user},
                        .warning_arena = arena_child(scratch)};
  stopwatch_start(&self.run.stopwatch);
  if (!read_result(&self, path, options, error) || !test(&self, error) ||
      !progress_report(self.run.progress, "write", 0, error))
    return false;
  keep_findings(&self);
  measure_changes(&self);
  warn(&self);
  write_result(&self, result);
  result->format = self.format;
  result->inputs = stored_files(&result->arena, path);
  return true;
}
