#include "report/report.h"

#include "core/json.h"
#include "report/changes.h"
#include "report/doubts.h"
#include "report/matches.h"
#include "report/scenery.h"
#include "report/shape_groups.h"

// 4×4 by rows, as in the manifest.
static json_t* matrix(Affine pose) {
  double rows[16];
  affine_to_rows(pose, rows);
  return value_rows(rows, 4, 4);
}

static json_t* vector(Vec3 v) {
  return value_numbers((double[]){v.x, v.y, v.z}, 3);
}

static json_t* describe_object(Arena* arena, const FitReport* report, int index) {
  const ObjectReport* object = &report->objects[index];
  const EstimatedBody* body = object->body;
  const ObservedObject prior =
      report->observation ? report->observation->objects[index] : (ObservedObject){0};
  const TextList doubts = doubt_names(arena, body);
  // clang-format off
  return OBJECT(
      {"name", value_text(object->body->name)},
      {"status", value_text(object->status)},
      {"reason", value_text(object->reason)},
      {"static", json_boolean(object->body->is_static)},
      {"held", json_boolean(object->body->is_held)},
      {"pose", matrix(object->pose)},
      {"mass", value_number(body->mass.mass)},
      {"center_of_mass", vector(body->mass.center)},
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
      {"rests_on", value_texts(object->rests_on.items, object->rests_on.count)},
      {"shape_group", value_text(body->shape_group)},
      {"shape_note", value_text(shape_note(arena, body))},
      {"mesh_hash", value_text(report->mesh_hashes ? report->mesh_hashes[index] : NULL)},
      {"exact", json_boolean(prior.is_exact)},
      {"mass_given", json_boolean((prior.mass > 0 && !prior.is_mass_kept) || prior.density > 0)},
      {"change", change_json(report, index)},
      {"seen_share", value_number(body->confidence.seen_share)},
      {"invented_share", value_number(body->confidence.invented_share)},
      {"density_change", value_number(body->confidence.density_change)},
      {"least_friction", value_number(body->confidence.least_friction)},
      {"match", match_json(match_of(report, index))},
      {"doubtful", json_boolean(is_doubtful(body))},
      {"doubts", value_texts(doubts.items, doubts.count)},
      {"doubt_reason", value_text(doubt_reason(arena, body))});
  // clang-format on
}

static json_t* describe_up(const FitReport* report) {
  const Observation* observation = report->observation;
  // clang-format off
  return OBJECT(
      {"source", value_text(observation ? up_source_name(observation->up_source) : NULL)},
      {"reason", value_text(observation ? observation->up_reason : NULL)},
      {"direction", vector(up_direction(report))});
  // clang-format on
}

static json_t* describe_scenery(const FitReport* report) {
  json_t* pieces = json_array();
  for (int i = 0; i < piece_count(report); i++) {
    const PieceReport piece = describe_piece(report, i);
    // clang-format off
    pieces = array_append(pieces, OBJECT(
        {"name", value_text(piece.name)},
        {"kind", value_text(piece.kind)},
        {"geoms", json_integer(piece.geom_count)},
        {"pose", matrix(piece.pose)},
        {"size", vector(piece.size)}));
    // clang-format on
  }
  return pieces;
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

static json_t* describe(Arena* arena, const FitReport* report) {
  json_t* objects = json_array();
  for (int i = 0; i < report->estimate->object_count; i++)
    objects = array_append(objects, describe_object(arena, report, i));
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
          {"settle", value_number(report->seconds.settle)},
          {"variants", value_number(report->seconds.variants)})},
      {"method", value_text(report->method)},
      {"iterations", json_integer(report->estimate->iterations)},
      {"residual", value_number(report->estimate->residual)},
      {"noise", value_number(report->observation ? report->observation->noise : NAN)},
      {"clearance", value_number(report->estimate->clearance)},
      {"attempts", json_integer(report->attempts)},
      {"settle", OBJECT(
          {"timestep", value_number(report->settle.timestep)},
          {"duration", value_number(report->settle.seconds)},
          {"horizon", value_number(report->settle.horizon)},
          {"drift_limit", value_number(report->settle.drift_limit)},
          {"penetration_limit", value_number(report->settle.penetration_limit)},
          {"sinking", value_number(report->settle.sinking)})},
      {"capacity", OBJECT(
          {"contacts", json_integer(report->capacity.most.contacts)},
          {"elliptic_rows", json_integer(report->capacity.most.elliptic_rows)},
          {"pyramidal_rows", json_integer(report->capacity.most.pyramidal_rows)},
          {"pairs", json_integer(report->capacity.pairs)},
          {"nconmax", json_integer(report->capacity.nconmax)},
          {"njmax", json_integer(report->capacity.njmax)})},
      {"thinnest_hull", OBJECT(
          {"object", value_text(report->objects[report->thinnest.object].body->name)},
          {"hull", json_integer(report->thinnest.hull)},
          {"thickness", value_number(report->thinnest.thickness)},
          {"safe_timestep", value_number(report->thinnest.safe_step)})},
      {"world_to_model", matrix(report->estimate->world_to_model)},
      {"up", describe_up(report)},
      {"scenery", describe_scenery(report)},
      {"changes", changes_json(report)},
      {"warnings", value_texts(report->warnings.items, report->warnings.count)},
      {"objects", objects},
      {"variants", describe_variants(report->variants)});
  // clang-format on
}

const char* report_json(Arena* arena, const FitReport* report) {
  return value_dump(arena, describe(arena, report));
}
