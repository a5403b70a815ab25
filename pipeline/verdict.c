#include "pipeline/verdict.h"

#include "mjcf_export/feet.h"

static const double kMillimetres = 1000;
// A body that settles farther than this many clearances has left its feet.
static const double kOffItsFeet = 1.25;
// MuJoCo scales a contact's stiffness to the lighter of its bodies, so a body that carries this
// many times its own weight may be pressed into its neighbours.
static const double kSuspectLoad = 100;

typedef struct {
  const char *status, *reason;  // NULL if nothing is wrong
} Finding;

static const Finding kHeld = {"unsupported",
                              "nothing in view could carry it, so it is held fixed in the model; "
                              "if a gripper or a wall holds it, declare it with \"static\": true"};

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
      return (Finding){
          "misfit",
          arena_format(arena,
                       "it is in balance only off its points (by %.1f mm), off its fixed shape or "
                       "in space that was seen empty; check its mask, its mesh and its pose",
                       kMillimetres * body->fit)};
    case FAULT_NONE:
      break;
  }
  return (Finding){0};
}

static const char* depth_text(Arena* arena, const TrialRuns* runs, int slot) {
  const Overlap overlap = runs->last.evidence[slot].deepest;
  const mjModel* model = &runs->tested.model;
  return arena_format(arena, "its geom \"%s\" lies %.1f mm deep in \"%s\"",
                      mj_id2name(model, mjOBJ_GEOM, overlap.own_geom), kMillimetres * overlap.depth,
                      mj_id2name(model, mjOBJ_GEOM, overlap.geom));
}

static Finding simulator_finding(Arena* arena, const TrialRuns* runs, int slot) {
  const Settled* run = &runs->last;
  const SettledBody* body = &run->bodies[slot];
  if (run->breakdown.cause == CAUSE_DIVERGES) {
    return (Finding){"diverges",
                     arena_format(arena, "the simulation broke down: %s", run->breakdown.detail)};
  }
  // In the run from the estimate, bodies are still settling, so only their drift counts.
  if (!runs->is_checked && body->violation != VIOLATION_DRIFT) return (Finding){0};
  switch (body->violation) {
    case VIOLATION_DRIFT:
      return (Finding){"moves", arena_format(arena, "it moves %.1f mm and turns %.1f° in %.2f s",
                                             kMillimetres * body->figures.drift,
                                             body->figures.rotation / radians(1), run->seconds)};
    case VIOLATION_PENETRATION:
      return (Finding){"overlaps", depth_text(arena, runs, slot)};
    case VIOLATION_JITTER:
      return (Finding){"moves", arena_format(arena, "it shakes in place at %.3g mm/s",
                                             kMillimetres * body->figures.jitter)};
    case VIOLATION_CREEP:
      return (Finding){"creeps",
                       arena_format(arena, "it creeps at %.3f mm/s, which makes %.1f mm in %d s",
                                    kMillimetres * body->creep.rate, kMillimetres * body->forecast,
                                    REST_SECONDS)};
    case VIOLATION_NONE:
      break;
  }
  return (Finding){0};
}

// Completes the report of the free body in `slot`.
static Outcome judge_body(Arena* arena, const TrialRuns* runs, int slot, double clearance,
                          ObjectReport* report) {
  const SettledBody* body = &runs->last.bodies[slot];
  report->settling = runs->settling.bodies[slot].figures.drift;
  report->drift = body->figures.drift;
  report->rotation = body->figures.rotation;
  report->creep = body->creep.rate;
  report->forecast = body->forecast;
  report->penetration = body->figures.penetration;
  for (int i = 0; i < body->carriers.count; i++)
    PUSH(arena, report->rests_on,
         mj_id2name(&runs->tested.model, mjOBJ_BODY, body->carriers.items[i]));

  // The solver's finding comes first: it names the cause, where MuJoCo shows only the effect.
  const Finding cause = solver_finding(arena, report->body);
  const Finding effect = simulator_finding(arena, runs, slot);
  const Finding finding = cause.status ? cause : effect;
  const bool rests = !finding.status && runs->is_checked && !runs->last.is_cut_short;
  report->status = finding.status ? finding.status : rests ? "rests" : "untested";
  report->reason = finding.reason;

  const bool shifted = report->settling > kOffItsFeet * clearance;
  if (rests) return shifted ? OUTCOME_SHIFTED : OUTCOME_RESTS;
  return effect.status || shifted ? OUTCOME_MOVED : OUTCOME_UNPROVEN;
}

static void warn_of_mass_ratios(Arena* arena, Trial* trial) {
  const Estimate* estimate = trial->estimate;
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    const double ratio = body->burden / (body->mass.mass * estimate->gravity);
    if (ratio < kSuspectLoad) continue;
    PUSH(arena, trial->warnings,
         arena_format(arena,
                      "\"%s\" carries %.0f times its own weight, and MuJoCo's contacts give way "
                      "under such a ratio; check the masses",
                      body->name, ratio));
  }
}

bool verdict_on_rest(Arena* arena, const TrialRuns* runs, Trial* trial) {
  const Estimate* estimate = trial->estimate;
  trial->outcomes = NEW(arena, Outcome, estimate->object_count);
  trial->objects = NEW(arena, ObjectReport, estimate->object_count);
  trial->after = NEW(arena, Affine, estimate->object_count);
  trial->seconds = runs->last.seconds;
  bool free_bodies_rest = true, any_is_held = false;
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    const int id = trial->compiled.body_ids[b];
    trial->after[b] = runs->last.after[id];
    trial->objects[b] = (ObjectReport){.body = body, .pose = body->pose, .status = "static"};
    if (body->is_held) {
      trial->outcomes[b] = OUTCOME_UNPROVEN;
      trial->objects[b].status = kHeld.status;
      trial->objects[b].reason = kHeld.reason;
      any_is_held = true;
    }
    if (body->is_static) continue;
    trial->outcomes[b] =
        judge_body(arena, runs, runs->tested.slots[id], estimate->clearance, &trial->objects[b]);
    free_bodies_rest &= trial->outcomes[b] < OUTCOME_UNPROVEN;
  }
  trial->at_rest = free_bodies_rest && !any_is_held;
  if (!free_bodies_rest) warn_of_mass_ratios(arena, trial);
  return free_bodies_rest;
}

void verdict_on_margin(Arena* arena, const TrialRuns* runs, const Condition* const* failed,
                       Trial* trial) {
  for (int b = 0; b < trial->estimate->object_count; b++) {
    const ObjectReport* object = &trial->objects[b];
    if (object->body->is_static) continue;
    const int slot = runs->tested.slots[trial->compiled.body_ids[b]];
    const bool is_sunk = object->penetration > kTallestFoot * trial->estimate->clearance;
    if (!is_sunk && !failed[slot]) continue;
    trial->outcomes[b] = OUTCOME_NO_MARGIN;
    PUSH(arena, trial->warnings,
         is_sunk ? arena_format(arena, "\"%s\" rests, but %s; check the masses and the masks",
                                object->body->name, depth_text(arena, runs, slot))
                 : arena_format(
                       arena,
                       "\"%s\" rests, but moves %s; add a view, or give it a mesh if it has none",
                       object->body->name, failed[slot]->phrase));
  }
}
