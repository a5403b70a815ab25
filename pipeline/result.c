#include "pipeline/result.h"

#include <string.h>

#include "core/random.h"
#include "pipeline/formats.h"
#include "pipeline/host/combine.h"
#include "pipeline/store/record.h"
#include "report/changes.h"
#include "report/doubts.h"
#include "report/shape_groups.h"

// Enough of an object's points to show its surface.
enum { MOST_POINTS = 1000 };

static void release_result(void* result) {
  arena_release(&((AtrestResult*)result)->arena);
}

AtrestResult* result_create(Arena* owner) {
  AtrestResult* result = NEW(owner, AtrestResult, 1);
  arena_defer(owner, release_result, result);
  return result;
}

static const char* copy_text(Arena* arena, const char* text) {
  return text ? COPY(arena, char, text, strlen(text) + 1) : NULL;
}

static const char** copy_texts(Arena* arena, TextList list) {
  const char** copies = NEW(arena, const char*, list.count);
  for (int i = 0; i < list.count; i++) copies[i] = copy_text(arena, list.items[i]);
  return copies;
}

static void sample_points(Arena* arena, const Cloud* cloud, Affine to_model, AtrestObject* object) {
  int count = imin(cloud->count, MOST_POINTS);
  float* points = NEW(arena, float, 3 * count);
  Random random = {0};  // a fixed stride through an image's rows would draw stripes
  for (int i = 0; i < count; i++) {
    int first = (int)((int64_t)i * cloud->count / count);
    int end = (int)((int64_t)(i + 1) * cloud->count / count);
    Vec3 point = transform(to_model, cloud->points[first + random_below(&random, end - first)]);
    for (int k = 0; k < 3; k++) points[3 * i + k] = (float)component(point, k);
  }
  object->points = points;
  object->point_count = count;
}

static AtrestObject copy_object(Arena* arena, const ObjectReport* report) {
  const Confidence* confidence = &report->body->confidence;
  AtrestObject object = {.name = copy_text(arena, report->body->name),
                         .status = copy_text(arena, report->status),
                         .reason = copy_text(arena, report->reason),
                         .mass = report->body->mass.mass,
                         .fit = report->body->fit,
                         .drift = report->drift,
                         .rests_on = copy_texts(arena, report->rests_on),
                         .rests_on_count = report->rests_on.count,
                         .hull_count = report->body->hull_count,
                         .seen_share = confidence->seen_share,
                         .invented_share = confidence->invented_share,
                         .density_change = confidence->density_change,
                         .least_friction = confidence->least_friction,
                         .doubt_reason = doubt_reason(arena, report->body),
                         .shape_group = copy_text(arena, report->body->shape_group),
                         .shape_note = shape_note(arena, report->body)};
  affine_to_rows(report->pose, object.pose);
  affine_to_rows(report->body->pose, object.estimated_pose);
  return object;
}

static void copy_match(Arena* arena, Match match, AtrestObject* object) {
  object->match = copy_text(arena, match.name);
  object->runner_up = copy_text(arena, match.runner_up);
  object->match_score = match.score;
  object->runner_up_score = match.runner_up_score;
  object->is_match_ambiguous = match.is_ambiguous;
}

void result_describe(AtrestResult* result, const Observation* observation,
                     const FitReport* report) {
  Arena* arena = &result->arena;
  int warning_count = report->warnings.count;
  result->at_rest = report->at_rest;
  result->warnings = (TextList){copy_texts(arena, report->warnings), warning_count, warning_count};
  const TextList gone = report->changes ? report->changes->went : (TextList){0};
  result->gone = (TextList){copy_texts(arena, gone), gone.count, gone.count};
  result->object_count = report->estimate->object_count;
  result->objects = NEW(arena, AtrestObject, result->object_count);
  for (int b = 0; b < result->object_count; b++) {
    result->objects[b] = copy_object(arena, &report->objects[b]);
    copy_match(arena, observation->objects[b].match, &result->objects[b]);
    result->objects[b].change = change_name(report, b);
    sample_points(arena, &observation->objects[b].cloud, report->estimate->world_to_model,
                  &result->objects[b]);
  }
}

void result_add_text(AtrestResult* result, const char* path, const char* text) {
  AtrestFile file = {path, copy_text(&result->arena, text), strlen(text)};
  PUSH(&result->arena, result->files, file);
}

void result_add_assets(AtrestResult* result, Assets assets) {
  for (int i = 0; i < assets.count; i++) {
    Asset asset = assets.items[i];
    PUSH(&result->arena, result->files, (AtrestFile){asset.path, asset.text, asset.size});
  }
}

void result_add_model(AtrestResult* result, const SceneFiles* files) {
  result_add_assets(result, files->assets);
  result_add_assets(result, files->objects);
  for (int b = 0; b < result->object_count && files->objects.count; b++)
    result->objects[b].model_file = files->objects.items[b].path;
  PUSH(&result->arena, result->files, (AtrestFile){SCENE_FILE, files->xml, strlen(files->xml)});
}

void result_add_files(AtrestResult* result, Files files) {
  for (int i = 0; i < files.count; i++) PUSH(&result->arena, result->files, files.items[i]);
}

const char* result_text(const AtrestResult* result, const char* path) {
  for (int i = 0; i < result->files.count; i++)
    if (strcmp(result->files.items[i].path, path) == 0) return result->files.items[i].data;
  return NULL;
}

SceneFiles result_scene(Arena* scratch, const AtrestResult* result) {
  SceneFiles files = {.xml = result_text(result, SCENE_FILE)};
  for (int i = 0; i < result->files.count; i++) {
    AtrestFile file = result->files.items[i];
    if (strncmp(file.path, ASSET_FOLDER "/", sizeof ASSET_FOLDER) == 0)
      PUSH(scratch, files.assets, (Asset){file.path, file.data, file.size});
  }
  return files;
}

bool result_save(Arena* scratch, const AtrestResult* result, const AtrestFile* last,
                 const char* folder, Error* error) {
  static const Leftover leftovers[] = {{PAGE_FILE, "name=\"generator\" content=\"atrest"},
                                       {COMBINED_FILE, COMBINED_MARK},
                                       {RECORD_FILE, RECORD_MARK},
                                       {0}};
  AtrestFormat other;
  if (holds_other_format(scratch, folder, result->format, &other)) {
    return FAIL(
        error, ERROR_OUTPUT,
        "%s: holds a result in the format %s, and a folder has room for one; choose another "
        "output folder, such as %s/%s",
        folder, format_name(other), folder, format_name(result->format));
  }
  Output output = {.leftovers = leftovers,
                   .has_assets = true,
                   .main_file = format_model_file(result->format),
                   .inputs = result->inputs};
  for (int i = 0; i < result->files.count; i++) PUSH(scratch, output.files, result->files.items[i]);
  if (last) PUSH(scratch, output.files, *last);
  return save_output(scratch, &output, folder, error);
}
