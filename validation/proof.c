#include "validation/proof.h"

#include <string.h>

#include "core/text.h"
#include "simulator/simulator.h"
#include "validation/advice.h"
#include "validation/geoms.h"
#include "validation/hollows.h"
#include "validation/search.h"
#include "validation/visuals.h"

// A brief trial simulates 1 to 4 s, and a full one the runs that decide the verdict.
enum { BRIEF_TRIALS = 96, FULL_TRIALS = 8 };

typedef struct {
  Arena* arena;
  Validation* validation;
  const Mended* now;
  int count;        // of the checks in a suite: the free bodies, and then the scene
  bool* is_closed;  // per check: no more remedies are sought for it
  Budget budget;
} Prover;

// Shows the runs of the trials as one step.
static bool report_as_remedies(void* user, const char* step, double fraction) {
  (void)step;
  const Progress* progress = user;
  return !progress->report || progress->report(progress->user, "remedies", fraction);
}

// If earlier remedies have changed the symptom, the reason is not that of the original failure.
static void explain(Arena* arena, Check* check, Cause symptom, const Remedy* remedy,
                    const char* reason) {
  if (check->status != STATUS_FAIL || check->remedy) return;
  check->remedy = remedy;
  if (reason && check->cause == symptom)
    check->detail = arena_format(arena, "%s; %s", reason, check->detail);
}

// Ties the remedy to a check as the validation lists it. `reason` may be NULL.
static void credit(const Prover* prover, Suite which, int place, const Remedy* remedy,
                   const char* reason) {
  SuiteResult* suite = &prover->validation->suites[which];
  const Check cured = prover->now->verdicts.checks[which][place];
  if (which != SUITE_STEP && place < suite->cases.count)
    explain(prover->arena, &suite->cases.items[place].check, cured.cause, remedy, reason);
  for (int i = 0; i < suite->failures.count; i++) {
    if (strcmp(suite->failures.items[i].name, cured.name) == 0)
      explain(prover->arena, &suite->failures.items[i], cured.cause, remedy, reason);
  }
}

// A breakdown explains most, then the earliest failure of a body that is not just pushed, and a
// gain of energy least.
static double urgency(const Check* checks, int place, int count) {
  if (place < count - 1)
    return fmin(checks[place].time, mjMAXVAL) + (checks[place].cause == CAUSE_PUSHED) * mjMAXVAL;
  return checks[place].cause == CAUSE_DIVERGES ? 0 : 3 * mjMAXVAL;
}

static bool find_target(const Prover* prover, Suite* suite, int* target) {
  const Suite order[SUITE_COUNT] = {SUITE_SETTLE, SUITE_STEP, SUITE_DROP, SUITE_SLIDE};
  for (int s = 0; s < SUITE_COUNT; s++) {
    *suite = order[s];
    const Check* checks = prover->now->verdicts.checks[*suite];
    bool any_body = false;
    *target = -1;
    for (int i = 0; checks && i < prover->count; i++) {
      if (checks[i].status != STATUS_FAIL) continue;
      const bool follows = i == prover->count - 1 && any_body;
      any_body = true;
      if (follows || prover->is_closed[*suite * prover->count + i]) continue;
      if (*target < 0 ||
          urgency(checks, i, prover->count) < urgency(checks, *target, prover->count))
        *target = i;
    }
    if (*target >= 0) return true;
  }
  return false;
}

// The settle and the step suite run the same scene, so they share their faults.
static void close_check(const Prover* prover, Suite suite, int place) {
  prover->is_closed[suite * prover->count + place] = true;
  if (suite == SUITE_SETTLE) prover->is_closed[SUITE_STEP * prover->count + place] = true;
}

// The bodies that are pushed may only follow this one, so they are given up too.
static void give_up(const Prover* prover, Suite suite, int place) {
  close_check(prover, suite, place);
  for (int i = 0; i < prover->count; i++)
    if (prover->now->verdicts.checks[suite][i].cause == CAUSE_PUSHED) close_check(prover, suite, i);
}

static Fault fault_of(const Prover* prover, Suite suite, int target) {
  const Check* checks = prover->now->verdicts.checks[suite];
  bool* failing = NEW(prover->arena, bool, prover->count);
  for (int i = 0; i < prover->count - 1; i++) {
    failing[i] = target == prover->count - 1 ||
                 (checks[i].status == STATUS_FAIL && checks[i].cause == checks[target].cause &&
                  !prover->is_closed[suite * prover->count + i]);
  }
  return (Fault){.subject = &prover->now->subject,
                 .tested = &prover->now->tested,
                 .suite = suite,
                 .symptom = checks[target].cause,
                 .seen = checks[target].detail ? checks[target].detail : "",
                 .failing = failing};
}

// The highest at the contacts of one free body, or at all for the scene.
static double friction_of(const Fault* fault, int place) {
  const TestedModel* tested = fault->tested;
  double friction = NAN;
  for (int i = 0; i < fault->touches.count; i++) {
    const Touch* touch = &fault->touches.items[i];
    if (touch->collides && tested->slots[tested->model.geom_bodyid[touch->own]] == place)
      friction = fmax(friction, geoms_friction(&tested->model, touch->own, touch->other));
  }
  return isnan(friction) ? fault->friction : friction;
}

// Where friction is changed too, it is not the old friction that is enough.
static const char* reason_text(Arena* arena, const Search* search, int place) {
  const Candidate* candidate = &search->candidate;
  Text text = {.arena = arena};
  for (int k = 0; k < candidate->count; k++) {
    const RemedyKind* kind = candidate->kinds[k];
    if (k > 0) text_add(&text, ", and ");
    if (kind->reason == kCreeps && candidate->count > 1) {
      text_add(&text, "soft contacts let it creep");
      continue;
    }
    if (kind->names_friction)
      text_format(&text, "friction %.4g ", friction_of(&search->fault, place));
    text_add(&text, kind->reason);
  }
  return text.data;
}

static void accept(Prover* prover, const Search* search) {
  Arena* arena = prover->arena;
  Proof* proof = &prover->validation->proof;
  const Verdicts *before = &prover->now->verdicts, *after = &search->after.verdicts;
  Remedy* remedy = NEW(arena, Remedy, 1);
  *remedy =
      (Remedy){.number = proof->remedies.count + 1,
               .reason = reason_text(arena, search, search->target),
               .advice = advice_text(arena, &prover->now->subject.model, search->candidate.edits),
               .edits = search->candidate.edits,
               .drift = NAN,
               .seconds = after->drifts ? after->seconds : NAN};
  for (int i = 0; i < prover->count; i++) {
    const char* name = NULL;
    for (int s = 0; s < SUITE_COUNT; s++) {
      if (!before->checks[s] ||
          !candidate_cures(&search->candidate, before->checks[s][i], after->checks[s][i]))
        continue;
      // A body that only followed another is cured too, but the reason is not about it.
      const bool is_about = i == search->target || search->fault.failing[i];
      credit(prover, s, i, remedy, is_about ? reason_text(arena, search, i) : NULL);
      remedy->reveals_more |= after->checks[s][i].status == STATUS_FAIL;
      if (i < prover->count - 1 || i == search->target) name = before->checks[s][i].name;
    }
    if (!name) continue;
    PUSH(arena, remedy->bodies, name);
    for (int b = 0; b < prover->count - 1 && after->drifts; b++)
      if (b == i || i == prover->count - 1) remedy->drift = fmax(remedy->drift, after->drifts[b]);
  }
  PUSH(arena, proof->remedies, remedy);
  prover->now = &search->after;
}

// The mesh in whose hollow alone a body overlaps, or that overlaps only with what lies in its own.
static int find_hollow(Arena* arena, const TestedModel* tested, mjData* state, int slot) {
  const Touches touches = touches_of(arena, tested, state, slot, tested->options.drift_limit);
  int hollow = -1;
  for (int i = 0; i < touches.count; i++) {
    const Touch* touch = &touches.items[i];
    if (!touch->collides || touch->distance >= -tested->options.penetration_limit) continue;
    hollow = hollow_geom(arena, tested, touch);
    if (hollow < 0) break;
  }
  return hollow;
}

// The geometry proves this cause. Its remedy needs new meshes, so it cannot be tried on a copy, and
// moving the body out of the hull would only hide the fault.
static void explain_hollows(void* context) {
  Prover* prover = context;
  Arena *arena = prover->arena, *scratch = arena_child(arena);
  const TestedModel* tested = &prover->now->tested;
  const Verdicts* verdicts = &prover->now->verdicts;
  Proof* proof = &prover->validation->proof;
  const Check* checks =
      verdicts->checks[verdicts->checks[SUITE_SETTLE] ? SUITE_SETTLE : SUITE_STEP];
  mjData* state = touch_state(scratch, tested);
  Remedy** remedies = (Remedy**)NEW(scratch, void*, tested->model.ngeom);
  for (int i = 0; checks && i < tested->body_count; i++) {
    const int geom =
        checks[i].cause == CAUSE_STARTS_OVERLAPPING ? find_hollow(scratch, tested, state, i) : -1;
    if (geom < 0) continue;
    if (!remedies[geom]) {
      const char* label = geom_label(arena, &tested->model, geom);
      remedies[geom] = NEW(arena, Remedy, 1);
      *remedies[geom] = (Remedy){
          .number = proof->remedies.count + 1,
          .reason = arena_format(arena, "the mesh of %s is hollow, and collides as its convex hull",
                                 label),
          .advice = arena_format(
              arena,
              "split the mesh of %s into convex parts, as CoACD does, and give each part a geom",
              label),
          .drift = NAN,
          .seconds = NAN};
      PUSH(arena, proof->remedies, remedies[geom]);
    }
    PUSH(arena, remedies[geom]->bodies, checks[i].name);
    close_check(prover, SUITE_SETTLE, i);
    if (verdicts->checks[SUITE_SETTLE])
      credit(prover, SUITE_SETTLE, i, remedies[geom], remedies[geom]->reason);
    if (verdicts->checks[SUITE_STEP])
      credit(prover, SUITE_STEP, i, remedies[geom], remedies[geom]->reason);
  }
  arena_release(scratch);
}

static void conclude(const Prover* prover) {
  Proof* proof = &prover->validation->proof;
  proof->passes = true;
  for (int s = 0; s < SUITE_COUNT; s++) {
    const Check* checks = prover->now->verdicts.checks[s];
    for (int i = 0; checks && i < prover->count; i++)
      proof->passes &= checks[i].status != STATUS_FAIL;
  }
  proof->is_cut_short = !proof->passes && (prover->budget.brief == 0 || prover->budget.full == 0);
}

// A body that was lowered may have landed on a hull that is not drawn.
static bool warn_of_visuals(const Prover* prover, Error* error) {
  Validation* validation = prover->validation;
  Warnings found = {0};
  if (!visuals_compare(prover->arena, &prover->now->tested, &found, error)) return false;
  for (int i = 0; i < found.count; i++) {
    bool is_known = false;
    for (int k = 0; k < validation->warnings.count; k++)
      is_known |= texts_match(validation->warnings.items[k], found.items[i]);
    if (!is_known)
      PUSH(prover->arena, validation->warnings,
           arena_format(prover->arena, "with the remedies, %s", found.items[i]));
  }
  return true;
}

bool prove_causes(Arena* arena, Subject subject, const TestedModel* tested, Validation* validation,
                  Error* error) {
  Progress progress = subject.options.progress;
  subject.options.progress = (Progress){report_as_remedies, &progress};
  Mended first = {subject, *tested, verdicts_of(arena, tested, validation)};
  first.tested.options.progress = subject.options.progress;
  Prover prover = {.arena = arena,
                   .validation = validation,
                   .now = &first,
                   .count = tested->body_count + 1,
                   .is_closed = NEW(arena, bool, SUITE_COUNT*(tested->body_count + 1)),
                   .budget = {BRIEF_TRIALS, FULL_TRIALS}};
  if (!simulator_call(explain_hollows, &prover, error)) return false;
  Suite suite;
  int target;
  while (prover.budget.brief > 0 && prover.budget.full > 0 &&
         find_target(&prover, &suite, &target)) {
    Search* search = NEW(arena, Search, 1);
    *search = (Search){.before = prover.now,
                       .fault = fault_of(&prover, suite, target),
                       .target = target,
                       .budget = &prover.budget,
                       .attempts = &validation->proof.attempts};
    if (!search_remedy(arena, search, error)) return false;
    if (search->is_found) {
      accept(&prover, search);
    } else {
      give_up(&prover, suite, target);
    }
  }
  conclude(&prover);
  return prover.now == &first || warn_of_visuals(&prover, error);
}
