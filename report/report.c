#include "report/report.h"

#include "core/json.h"

// 4×4 by rows, as in the manifest.
static json_t* matrix(Affine pose) {
  double rows[16];
  affine_to_rows(pose, rows);
  return value_rows(rows, 4, 4);
}

static json_t* describe_object(const ObjectReport* object) {
  const EstimatedBody* body = object->body;
  Vec3 center = body->mass.center;
  // clang-format off
  return OBJECT(
      {"name", value_text(object->body->name)},
      {"status", value_text(object->status)},
      {"reason", value_text(object->reason)},
      {"static", json_boolean(object->body->is_static)},
      {"pose", matrix(object->pose)},
      {"mass", value_number(body->mass.mass)},
      {"center_of_mass", value_numbers((double[]){center.x, center.y, center.z}, 3)},
      {"friction", value_number(object->body->friction)},
      {"hull_densities", value_numbers(body->densities, body->hull_count)},
      {"fit", value_number(body->fit)},
      {"residual", value_number(body->residual)},
      {"settling", value_number(object->settling)},
      {"drift", value_number(object->drift)},
      {"rotation", value_number(object->rotation)},
      {"creep", value_number(object->creep)},
      {"drift_forecast", value_number(object->forecast)},
      {"penetration", value_number(object->penetration)},
      {"rests_on", value_texts(object->rests_on.items, object->rests_on.count)});
  // clang-format on
}

static json_t* describe_options(const ReportedOptions* options) {
  Member members[MOST_REPORTED_OPTIONS + 1] = {0};
  for (int i = 0; i < options->count; i++) {
    const ReportedOption* option = &options->items[i];
    members[i] =
        (Member){option->name, option->numbers ? value_numbers(option->numbers, option->count)
                               : option->kind == REPORTED_TEXT ? value_text(option->text)
                               : option->kind == REPORTED_BOOL ? json_boolean(option->number != 0)
                               : option->kind == REPORTED_INT  ? json_integer((int)option->number)
                                                               : value_number(option->number)};
  }
  return value_object(members);
}

static json_t* describe(const FitReport* report) {
  json_t* objects = json_array();
  for (int i = 0; i < report->estimate->object_count; i++)
    objects = array_append(objects, describe_object(&report->objects[i]));
  // clang-format off
  return OBJECT(
      {"atrest", json_integer(REPORT_FORMAT)},
      {"at_rest", json_boolean(report->at_rest)},
      {"versions", OBJECT(
          {"atrest", value_text(report->version)},
          {"mujoco", value_text(report->mujoco_version)})},
      {"options", describe_options(&report->options)},
      {"seconds", OBJECT(
          {"import", value_number(report->seconds.import)},
          {"perceive", value_number(report->seconds.perceive)},
          {"estimate", value_number(report->seconds.estimate)},
          {"export", value_number(report->seconds.export)},
          {"settle", value_number(report->seconds.settle)})},
      {"method", value_text(report->method)},
      {"iterations", json_integer(report->estimate->iterations)},
      {"residual", value_number(report->estimate->residual)},
      {"attempts", json_integer(report->attempts)},
      {"settle", OBJECT(
          {"timestep", value_number(report->settle.timestep)},
          {"duration", value_number(report->settle.seconds)},
          {"horizon", value_number(report->settle.horizon)},
          {"drift_limit", value_number(report->settle.drift_limit)},
          {"penetration_limit", value_number(report->settle.penetration_limit)})},
      {"thinnest_hull", OBJECT(
          {"object", value_text(report->objects[report->thinnest.object].body->name)},
          {"hull", json_integer(report->thinnest.hull)},
          {"thickness", value_number(report->thinnest.thickness)},
          {"safe_timestep", value_number(report->thinnest.safe_step)})},
      {"world_to_model", matrix(report->estimate->world_to_model)},
      {"warnings", value_texts(report->warnings.items, report->warnings.count)},
      {"objects", objects});
  // clang-format on
}

const char* report_json(Arena* arena, const FitReport* report) {
  return value_dump(arena, describe(report));
}
