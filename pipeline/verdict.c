#include "pipeline/verdict.h"

#include "mjcf_export/feet.h"
#include "pipeline/host/combine.h"
#include "validation/geoms.h"

static const double kMillimetres = 1000;
// A body that settles farther than this many clearances has left its feet.
static const double kOffItsFeet = 1.25;
// MuJoCo scales a contact's stiffness to the lighter of its bodies, so a body that carries this
// many times its own weight may be pressed into its neighbours; sooner if they are soft.
static const double kSuspectLoad = 100, kSuspectSoftLoad = 30;
// A real pile may also give way under the odd nudge, so this many collapses call for no retry.
static const int kRareCollapses = 1;

typedef struct {
  const char *status, *reason;  // NULL if nothing is wrong
} Finding;

// `lead` goes before the manifest's field.
static const char* fixing_advice(Arena* arena, const TrialRuns* runs, const char* lead) {
  return runs->is_from_flags ? "make it scenery: give its label in --mask to --background"
                             : arena_format(arena, "%s \"static\": true", lead);
}

static Finding held_finding(Arena* arena, const TrialRuns* runs) {
  return (Finding){"unsupported",
                   arena_format(arena,
                                "nothing in view could carry it, so it is held fixed in the model; "
                                "if a gripper or a wall holds it, %s",
                                fixing_advice(arena, runs, "declare it with"))};
}

static Finding solver_finding(Arena* arena, const TrialRuns* runs, const EstimatedBody* body) {
  switch (body->fault) {
    case FAULT_UNSUPPORTED:
      return (Finding){
          "unsupported",
          arena_format(arena,
                       "nothing is within reach that could carry it; add what holds it to the "
                       "scene, or %s",
                       fixing_advice(arena, runs, "set"))};
    case FAULT_UNBALANCED:
      return (Finding){
          "unbalanced",
          arena_format(
              arena,
              "its contacts cannot hold it, so it slips, tips or rolls; check the friction and "
              "the direction of gravity, or %s",
              fixing_advice(arena, runs, "set"))};
    case FAULT_OVERLAPS:
      return (Finding){"overlaps",
                       "it could not be parted from a neighbour; check both masks and meshes"};
    case FAULT_MISFIT:
      return (Finding){
          "misfit",
          arena_format(arena,
                       "it misses its points (by %.1f mm on average) or its silhouette, is far "
                       "from its mesh, is torn or crushed, or lies in space that was seen empty; "
                       "check its mask, its mesh and its pose",
                       kMillimetres * body->fit)};
    case FAULT_NONE:
      break;
  }
  return (Finding){0};
}

static bool is_hosts(const TrialRuns* runs, int geom) {
  return combined_geom_is_hosts(runs->host, &runs->tested.model, geom);
}

// Ours are named as in the scene, without the prefix that they have beside a host.
static const char* own_name(const TrialRuns* runs, mjtObj type, int id) {
  return mj_id2name(&runs->tested.model, type, id) + (runs->host ? strlen(runs->host->prefix) : 0);
}

static const char* body_name(Arena* arena, const TrialRuns* runs, int body) {
  return body == 0 || body < runs->tested.options.first_judged_body
             ? body_label(arena, &runs->tested.model, body)
             : own_name(runs, mjOBJ_BODY, body);
}

static const char* geom_text(Arena* arena, const TrialRuns* runs, int geom) {
  return is_hosts(runs, geom)
             ? arena_format(arena, "the host's %s", geom_label(arena, &runs->tested.model, geom))
             : arena_format(arena, "\"%s\"", own_name(runs, mjOBJ_GEOM, geom));
}

static const char* depth_text(Arena* arena, const TrialRuns* runs, int slot) {
  const Overlap overlap = runs->last.evidence[slot].deepest;
  return arena_format(arena, "its geom %s lies %.1f mm deep in %s",
                      geom_text(arena, runs, overlap.own_geom), kMillimetres * overlap.depth,
                      geom_text(arena, runs, overlap.geom));
}

static Finding simulator_finding(Arena* arena, const TrialRuns* runs, double horizon, int slot) {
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
      return (Finding){
          "creeps",
          arena_format(arena, "it creeps at %.3f mm/s, which makes %.1f mm in %g s",
                       kMillimetres * body->creep.rate, kMillimetres * body->forecast, horizon)};
    case VIOLATION_NONE:
      break;
  }
  return (Finding){0};
}

static bool stands_on_scenery(const Estimate* estimate, int object) {
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++)
    if (at->body[1] == object && is_scenery(estimate, at->body[0]) && at->force > 0) return true;
  return false;
}

// Puts the blame for the `effect` on the host, if that has caused it.
static Finding blame_host(Arena* arena, const TrialRuns* runs, int slot, bool is_on_scenery,
                          Finding effect) {
  if (!runs->host || !effect.status) return effect;
  const ValidateOptions* limits = &runs->tested.options;
  const Overlap first = runs->settling.evidence[slot].first;
  const Evidence* evidence = &runs->last.evidence[slot];
  if (first.depth > limits->penetration_limit && is_hosts(runs, first.geom)) {
    return (Finding){"overlaps",
                     arena_format(arena,
                                  "it starts %.1f mm deep in %s; check the host's keyframe and "
                                  "pose, and the cameras' poses",
                                  kMillimetres * first.depth, geom_text(arena, runs, first.geom))};
  }
  const bool is_struck = evidence->deepest.struck && is_hosts(runs, evidence->deepest.geom);
  if (is_struck || (evidence->contacts.carried > limits->drift_limit &&
                    is_hosts(runs, evidence->contacts.mover))) {
    const int geom = is_struck ? evidence->deepest.geom : evidence->contacts.mover;
    effect.reason = arena_format(
        arena, "%s, as %s moves against it; give a keyframe in which the host stays still",
        effect.reason, geom_text(arena, runs, geom));
  } else if (runs->lacks_scenery && is_on_scenery && evidence->free_fall > limits->drift_limit) {
    return (Finding){"unsupported",
                     "the host has nothing under it where it was seen to stand; check the cameras' "
                     "poses and the host's pose, or keep the scene's own support"};
  }
  return effect;
}

// Its place among the tested model's free bodies, or -1 if the island's `member` is static.
static int slot_of(const TrialRuns* runs, int member) {
  return runs->tested.slots[runs->compiled.body_ids[member]];
}

// Completes the report of a free object.
static Outcome judge_body(Arena* arena, const TrialRuns* runs, const Trial* trial, int member) {
  const int slot = slot_of(runs, member), object = runs->island.objects.items[member];
  ObjectReport* report = &trial->objects[object];
  const SettledBody* body = &runs->last.bodies[slot];
  report->settling = runs->settling.bodies[slot].figures.drift;
  report->drift = body->figures.drift;
  report->rotation = body->figures.rotation;
  report->creep = body->creep.rate;
  report->forecast = body->forecast;
  report->penetration = body->figures.penetration;
  for (int i = 0; i < body->carriers.count; i++)
    PUSH(arena, report->rests_on, body_name(arena, runs, body->carriers.items[i]));

  // The solver's finding comes first: it names the cause, where MuJoCo shows only the effect.
  const Finding cause = solver_finding(arena, runs, report->body);
  const Finding effect = blame_host(arena, runs, slot, stands_on_scenery(trial->estimate, object),
                                    simulator_finding(arena, runs, trial->horizon, slot));
  const Finding finding = cause.status ? cause : effect;
  const bool rests = !finding.status && runs->is_checked && !runs->last.is_cut_short;
  report->status = finding.status ? finding.status : rests ? "rests" : "untested";
  report->reason = finding.reason;

  // Where some bodies have no feet, all may tilt as those drop, and none is said to be off its
  // feet.
  const bool shifted =
      report->settling > kOffItsFeet * trial->estimate->clearance + runs->sinking &&
      runs->drop == 0;
  if (rests) return shifted ? OUTCOME_SHIFTED : OUTCOME_RESTS;
  return effect.status || shifted ? OUTCOME_MOVED : OUTCOME_UNPROVEN;
}

static void warn_of_mass_ratios(Arena* arena, const TrialRuns* runs, Trial* trial) {
  const Estimate* estimate = trial->estimate;
  for (int i = 0; i < runs->island.objects.count; i++) {
    const EstimatedBody* body = &estimate->bodies[runs->island.objects.items[i]];
    const double ratio = body->burden / (body->mass.mass * estimate->gravity);
    if (ratio < (runs->sinking > 0 ? kSuspectSoftLoad : kSuspectLoad)) continue;
    PUSH(arena, trial->warnings,
         arena_format(arena,
                      "\"%s\" carries %.0f times its own weight, and MuJoCo's contacts give way "
                      "under such a ratio; check the masses",
                      body->name, ratio));
  }
}

// Returns whether the free bodies rest.
static bool judge_rest(Arena* arena, const TrialRuns* runs, Trial* trial) {
  bool free_bodies_rest = true, static_bodies_pass = true;
  for (int i = 0; i < runs->island.objects.count; i++) {
    const int b = runs->island.objects.items[i];
    const EstimatedBody* body = &trial->estimate->bodies[b];
    trial->after[b] = pose_after(runs, &runs->last, runs->compiled.body_ids[i]);
    trial->objects[b] = (ObjectReport){.body = body, .pose = body->pose, .status = "static"};
    if (body->is_held || (body->is_static && body->fault != FAULT_NONE)) {
      const Finding finding =
          body->is_held ? held_finding(arena, runs) : solver_finding(arena, runs, body);
      trial->outcomes[b] = OUTCOME_UNPROVEN;
      trial->objects[b].status = finding.status;
      trial->objects[b].reason = finding.reason;
      static_bodies_pass = false;
    }
    if (body->is_static) continue;
    trial->outcomes[b] = judge_body(arena, runs, trial, i);
    free_bodies_rest &= trial->outcomes[b] < OUTCOME_UNPROVEN;
  }
  trial->at_rest &= free_bodies_rest && static_bodies_pass;
  if (!free_bodies_rest) warn_of_mass_ratios(arena, runs, trial);
  if (free_bodies_rest && runs->last.intruder) {
    PUSH(
        arena, trial->warnings,
        arena_format(arena,
                     "the host's \"%s\" still moves after %.0f s, and may reach the objects later; "
                     "give a keyframe in which the host stays still",
                     body_name(arena, runs, runs->last.intruder), runs->last.seconds));
  }
  return free_bodies_rest;
}

static void judge_margin(Arena* arena, const TrialRuns* runs, Trial* trial) {
  for (int i = 0; i < runs->island.objects.count; i++) {
    const int b = runs->island.objects.items[i], slot = slot_of(runs, i);
    if (slot < 0) continue;
    const ObjectReport* object = &trial->objects[b];
    const Condition* failed = runs->margin ? runs->margin[slot].first : NULL;
    const bool is_sunk =
        object->penetration > kTallestFoot * trial->estimate->clearance + runs->sinking;
    if (!is_sunk && !failed) continue;
    trial->outcomes[b] = OUTCOME_NO_MARGIN;
    PUSH(arena, trial->warnings,
         is_sunk ? arena_format(arena, "\"%s\" rests, but %s; check the masses and the masks",
                                object->body->name, depth_text(arena, runs, slot))
                 : arena_format(
                       arena,
                       "\"%s\" rests, but moves %s; add a view, or give it a mesh if it has none",
                       object->body->name, failed->phrase));
  }
}

static void judge_nudges(Arena* arena, const TrialRuns* runs, Trial* trial) {
  if (!runs->nudged) {
    PUSH(arena, trial->warnings,
         arena_format(
             arena,
             "%d objects lie in one pile, and piles of over %d are not nudged while they are "
             "fitted; run \"atrest validate\" to see whether it collapses",
             runs->island.largest_pile, LARGEST_NUDGED_PILE));
    return;
  }
  const int collapses = scene_failures(&runs->tested, runs->nudged);
  trial->collapses += collapses;
  if (collapses <= kRareCollapses) return;
  for (int i = 0; i < runs->island.objects.count; i++) {
    const int b = runs->island.objects.items[i], slot = slot_of(runs, i);
    const EstimatedBody* body = &trial->estimate->bodies[b];
    const int count = slot < 0 ? 0 : count_rows(runs->nudged[slot].rows);
    if (count == 0 || trial->outcomes[b] == OUTCOME_NO_MARGIN) continue;
    trial->outcomes[b] = OUTCOME_FRAGILE;
    PUSH(arena, trial->warnings,
         arena_format(arena,
                      "\"%s\" rests, but collapses after %d of %d nudges; add a view, or give it a "
                      "mesh if it has none",
                      body->name, count, NUDGE_COUNT));
  }
}

// Seating cannot help an object that fails here, so its outcome stays.
static void judge_small_solver(Arena* arena, const TrialRuns* runs, Trial* trial) {
  for (int i = 0; i < runs->island.objects.count; i++) {
    const EstimatedBody* body = &trial->estimate->bodies[runs->island.objects.items[i]];
    const Condition* condition =
        body->is_static ? NULL : runs->small_solver[slot_of(runs, i)].first;
    if (!condition) continue;
    PUSH(arena, trial->warnings,
         arena_format(arena,
                      "\"%s\" rests, but leaves its place %s, with few iterations and default "
                      "friction; train with the scene's own cone, impratio and iterations",
                      body->name, condition->phrase));
  }
}

bool verdict_on_island(Arena* arena, const TrialRuns* runs, bool skips_nudges, Trial* trial) {
  trial->seconds = greater(trial->seconds, runs->last.seconds);
  trial->sinking = greater(trial->sinking, runs->sinking);
  if (!judge_rest(arena, runs, trial)) return false;
  judge_margin(arena, runs, trial);
  if (runs->small_solver) judge_small_solver(arena, runs, trial);
  if (runs->tests_margin && !skips_nudges) judge_nudges(arena, runs, trial);
  for (int i = 0; i < runs->island.objects.count; i++) {
    const int b = runs->island.objects.items[i];
    if (slot_of(runs, i) < 0) continue;
    trial->objects[b].pose = trial->model.bodies[b].pose =
        pose_after(runs, &runs->settling, runs->compiled.body_ids[i]);
  }
  return true;
}
