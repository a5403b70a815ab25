#include "report/report.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// Jansson takes a NULL part as a failure of the whole, so only the root needs a check.

enum { REPORT_FORMAT = 1, REPORT_DIGITS = 9 };

static json_t* number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

// A warning may quote a path that is not UTF-8. JSON cannot hold that, so such bytes become '?'.
static json_t* text(const char* value) {
  if (!value) return json_null();
  json_t* string = json_string(value);
  char* ascii = string ? NULL : strdup(value);
  if (!ascii) return string;
  for (char* c = ascii; *c; c++) {
    if ((unsigned char)*c > 127) *c = '?';
  }
  string = json_string(ascii);
  free(ascii);
  return string;
}

static json_t* append(json_t* array, json_t* item) {
  if (json_array_append_new(array, item) == 0) return array;
  json_decref(array);
  return NULL;
}

static json_t* numbers(const double* values, int count) {
  json_t* array = json_array();
  for (int i = 0; i < count; i++) array = append(array, number(values[i]));
  return array;
}

static json_t* texts(TextList list) {
  json_t* array = json_array();
  for (int i = 0; i < list.count; i++) array = append(array, text(list.items[i]));
  return array;
}

// 4×4 by rows, as in the manifest.
static json_t* matrix(Affine pose) {
  json_t* rows = json_array();
  for (int r = 0; r < 3; r++) {
    Vec3 row = column(transpose(pose.linear), r);
    rows = append(rows, numbers((double[]){row.x, row.y, row.z, component(pose.offset, r)}, 4));
  }
  return append(rows, numbers((double[]){0, 0, 0, 1}, 4));
}

typedef struct {
  const char* key;  // NULL ends a list
  json_t* value;
} Member;

static json_t* object_of(const Member* members) {
  json_t* object = json_object();
  int failures = 0;
  for (; members->key; members++)
    failures += json_object_set_new(object, members->key, members->value) != 0;
  if (failures == 0) return object;
  json_decref(object);
  return NULL;
}

#define OBJECT(...) object_of((Member[]){__VA_ARGS__, {NULL, NULL}})

static json_t* describe_object(const ObjectReport* object) {
  const EstimatedBody* body = object->body;
  Vec3 center = body->mass.center;
  // clang-format off
  return OBJECT(
      {"name", text(object->name)},
      {"status", text(object->status)},
      {"reason", text(object->reason)},
      {"static", json_boolean(object->is_static)},
      {"pose", matrix(object->pose)},
      {"mass", number(body->mass.mass)},
      {"center_of_mass", numbers((double[]){center.x, center.y, center.z}, 3)},
      {"friction", number(object->friction)},
      {"hull_densities", numbers(body->densities, body->hull_count)},
      {"fit", number(body->fit)},
      {"residual", number(body->residual)},
      {"settling", number(object->settling)},
      {"drift", number(object->drift)},
      {"rotation", number(object->rotation)},
      {"creep", number(object->creep)},
      {"drift_forecast", number(object->forecast)},
      {"penetration", number(object->penetration)},
      {"rests_on", texts(object->rests_on)});
  // clang-format on
}

static json_t* describe(const FitReport* report) {
  json_t* objects = json_array();
  for (int i = 0; i < report->estimate->body_count; i++)
    objects = append(objects, describe_object(&report->objects[i]));
  // clang-format off
  return OBJECT(
      {"atrest", json_integer(REPORT_FORMAT)},
      {"at_rest", json_boolean(report->at_rest)},
      {"versions", OBJECT(
          {"atrest", text(report->version)},
          {"mujoco", text(report->mujoco_version)})},
      {"options", OBJECT(
          {"threads", json_integer(report->options.threads)},
          {"max_hulls", json_integer(report->options.max_hulls)},
          {"cone_share", number(report->options.cone_share)},
          {"tilt", number(report->options.tilt)},
          {"retries", json_integer(report->options.retries)})},
      {"seconds", OBJECT(
          {"import", number(report->seconds.import)},
          {"estimate", number(report->seconds.estimate)},
          {"export", number(report->seconds.export)},
          {"settle", number(report->seconds.settle)})},
      {"method", text("seat")},
      {"iterations", json_integer(report->estimate->iterations)},
      {"residual", number(report->estimate->residual)},
      {"attempts", json_integer(report->attempts)},
      {"settle", OBJECT(
          {"timestep", number(report->settle.timestep)},
          {"duration", number(report->settle.seconds)},
          {"horizon", number(report->settle.horizon)},
          {"drift_limit", number(report->settle.drift_limit)},
          {"penetration_limit", number(report->settle.penetration_limit)})},
      {"thinnest_hull", OBJECT(
          {"object", text(report->objects[report->thinnest.object].name)},
          {"hull", json_integer(report->thinnest.hull)},
          {"thickness", number(report->thinnest.thickness)},
          {"safe_timestep", number(report->thinnest.safe_step)})},
      {"world_to_model", matrix(report->estimate->world_to_model)},
      {"warnings", texts(report->warnings)},
      {"objects", objects});
  // clang-format on
}

static void release_json(void* json) {
  json_decref(json);
}

const char* report_json(Arena* arena, const FitReport* report) {
  const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(REPORT_DIGITS);
  json_t* root = describe(report);
  if (!root) out_of_memory();
  arena_defer(arena, release_json, root);
  size_t size = json_dumpb(root, NULL, 0, flags);
  char* json = NEW(arena, char, size + 2);
  if (size == 0 || json_dumpb(root, json, size, flags) != size) out_of_memory();
  json[size] = '\n';
  return json;
}
