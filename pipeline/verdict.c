#include "pipeline/verdict.h"

static const double kMillimetres = 1000;

typedef struct {
  const char *status, *reason;  // NULL if nothing is wrong
} Finding;

const SettledBody* simulation_body(const Simulation* run, int body) {
  for (int i = 0; i < run->settled.body_count; i++) {
    if (run->settled.bodies[i].body == run->model.body_ids[body]) return &run->settled.bodies[i];
  }
  return NULL;
}

static Finding solver_finding(Arena* arena, const EstimatedBody* body) {
  switch (body->fault) {
    case FAULT_UNSUPPORTED:
      return (Finding){"unsupported",
                       "nothing is within reach that could carry it; add what holds it to the "
                       "scene, or set \"static\": true"};
    case FAULT_UNBALANCED:
      return (Finding){"unbalanced",
                       "its contacts cannot hold it, so it slips or tips; check the friction and "
                       "the direction of gravity, or set \"static\": true"};
    case FAULT_OVERLAPS:
      return (Finding){"overlaps",
                       "it could not be parted from a neighbour; check both masks and meshes"};
    case FAULT_MISFIT:
      return (Finding){"misfit",
                       arena_format(arena,
                                    "it is in balance only off its points (by %.1f mm) or in space "
                                    "that was seen empty; check its mask, its mesh and its pose",
                                    kMillimetres * body->fit)};
    case FAULT_NONE:
      break;
  }
  return (Finding){0};
}

static Finding overlap_finding(Arena* arena, const SceneParts* scene, const Simulation* run,
                               const SettledBody* body) {
  GeomSource own = run->model.sources[body->deepest_geoms[0]];
  GeomSource other = run->model.sources[body->deepest_geoms[1]];
  const char* where = is_scenery(scene->estimate, other.body)
                          ? "the support"
                          : arena_format(arena, "hull %d of \"%s\"", other.hull,
                                         scene->observation->objects[other.body].name);
  return (Finding){"overlaps", arena_format(arena, "its hull %d lies %.1f mm deep in %s", own.hull,
                                            kMillimetres * body->penetration, where)};
}

// Only a run from the settled state says anything about penetration and creep.
static Finding simulator_finding(Arena* arena, const SceneParts* scene, const Simulation* run,
                                 const SettledBody* body, bool from_settled) {
  if (run->settled.warning) {
    return (Finding){"diverges",
                     arena_format(arena, "the simulation broke down: %s", run->settled.warning)};
  }
  if (body->drift >= run->options.drift_limit) {
    return (Finding){"moves", arena_format(arena, "it moves %.1f mm and turns %.1f° in %.2f s",
                                           kMillimetres * body->drift, body->rotation / radians(1),
                                           run->settled.seconds)};
  }
  if (!from_settled) return (Finding){0};
  if (body->penetration > kPenetrationLimit) return overlap_finding(arena, scene, run, body);
  if (body->forecast >= run->options.drift_limit) {
    return (Finding){"creeps",
                     arena_format(arena, "it creeps at %.3f mm/s, which makes %.1f mm in %.0f s",
                                  kMillimetres * body->creep.rate, kMillimetres * body->forecast,
                                  run->options.horizon)};
  }
  return (Finding){0};
}

static void add_measurements(Arena* arena, const Simulation* run, const SettledBody* body,
                             ObjectReport* report) {
  report->drift = body->drift;
  report->rotation = body->rotation;
  report->creep = body->creep.rate;
  report->forecast = body->forecast;
  report->penetration = body->penetration;
  for (int i = 0; i < body->carrier_count; i++)
    PUSH(arena, report->rests_on, mj_id2name(run->model.model, mjOBJ_BODY, body->carriers[i]));
}

Verdict verdict_for(Arena* arena, const SceneParts* scene, int body, const Simulation* settling,
                    const Simulation* check) {
  const ObservedObject* object = &scene->observation->objects[body];
  const EstimatedBody* estimated = &scene->estimate->bodies[body];
  ObjectReport report = {.name = object->name,
                         .body = estimated,
                         .pose = estimated->pose,
                         .is_static = object->is_static,
                         .friction = object->friction,
                         .status = "static"};
  if (object->is_static) return (Verdict){report, .passes = true};

  const Simulation* last = check ? check : settling;
  const SettledBody* measured = simulation_body(last, body);
  add_measurements(arena, last, measured, &report);
  report.settling = simulation_body(settling, body)->drift;

  // The solver knows the cause, where MuJoCo shows only the effect.
  Finding cause = solver_finding(arena, estimated);
  Finding effect = simulator_finding(arena, scene, last, measured, check != NULL);
  Finding finding = cause.status ? cause : effect;
  bool tested = check && !check->settled.fell;
  report.status = finding.status ? finding.status : tested ? "rests" : "untested";
  report.reason = finding.reason;
  return (Verdict){report, .passes = tested && !finding.status, .moved = effect.status != NULL};
}
