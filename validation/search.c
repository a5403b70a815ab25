// Each remedy that applies gets a brief trial, a few at a time and in the order of preference. The
// first that cures the target there gets a full trial, in which it must also break nothing that
// passed. If none works alone, the one that helped most is tried together with each of the others.
#include "validation/search.h"

#include <string.h>

#include "core/parallel.h"
#include "validation/roles.h"

// Brief trials that run side by side. It is fixed, so the result is the same for any threads.
enum { BATCH = 4 };
// A third remedy is added to two only if those left under this share of the drift that one did.
static const double kClearGain = 0.5;

typedef struct {
  Candidate candidate;
  Check check;   // of the target
  double drift;  // of the target, or NAN
  bool* cured;   // per check of the suite
  bool others_fail;
} Trial;

typedef LIST(Trial) Trials;

bool candidate_cures(const Candidate* candidate, Check before, Check after) {
  if (before.status != STATUS_FAIL) return false;
  if (after.status != STATUS_FAIL) return after.status == STATUS_PASS;
  return candidate->count == 1 && candidate->kinds[0]->aim == AIM_CLEAR &&
         after.cause != before.cause && after.cause != CAUSE_FLOATS &&
         after.cause != CAUSE_STARTS_OVERLAPPING && after.cause != CAUSE_DIVERGES;
}

typedef struct {
  Arena* arena;
  Fault* fault;
  Candidate* candidates;
  int count;
} Proposal;

static void propose_all(void* context) {
  const Proposal* job = context;
  if (!job->fault->geoms) fault_survey(job->arena, job->fault);
  for (Candidate* at = job->candidates; at < job->candidates + job->count; at++) {
    at->edits = (Edits){0};
    for (int k = 0; k < at->count; k++)
      at->kinds[k]->propose(job->arena, job->fault, at->kinds[k]->level, &at->edits);
  }
}

static bool edit_model(Arena* arena, const Subject* subject, Edits edits, Mended* mended) {
  *mended = (Mended){.subject = *subject};
  edits_apply(arena, edits, &mended->subject);
  Error refusal;
  return tested_model_with_roles(arena, &mended->subject.model, mended->subject.options,
                                 &mended->tested, &(Warnings){0}, &refusal);
}

static double drift_of(const Search* search, const Verdicts* verdicts) {
  const bool is_body = search->target < search->before->tested.body_count;
  const Suite suite = search->fault.suite;
  return is_body && verdicts->drifts && (suite == SUITE_SETTLE || suite == SUITE_STEP)
             ? verdicts->drifts[search->target]
             : NAN;
}

typedef struct {
  const Search* search;
  Trial* trials;
} Batch;

static void try_briefly(void* context, int index, Arena* scratch) {
  const Search* search = ((const Batch*)context)->search;
  Trial* trial = &((const Batch*)context)->trials[index];
  const Suite suite = search->fault.suite;
  const Check* before = search->before->verdicts.checks[suite];
  Subject subject = search->before->subject;
  subject.options.threads = 1;
  subject.options.progress = (Progress){0};
  Mended mended;
  trial->check = check_failed(NULL, CAUSE_DIVERGES, 0, NULL);
  trial->drift = NAN;
  if (!edit_model(scratch, &subject, trial->candidate.edits, &mended)) return;
  const Verdicts verdicts = retest_briefly(scratch, &mended.tested, suite, search->fault.failing,
                                           before[search->target].time);
  const Check* after = verdicts.checks[suite];
  for (int i = 0; i <= mended.tested.body_count; i++) {
    trial->cured[i] = candidate_cures(&trial->candidate, before[i], after[i]);
    trial->others_fail |= after[i].status == STATUS_FAIL;
  }
  // Its texts end with the task.
  trial->check =
      (Check){.status = after[search->target].status, .cause = after[search->target].cause};
  trial->drift = drift_of(search, &verdicts);
}

static const char* candidate_name(Arena* arena, const Candidate* candidate) {
  const char* name = candidate->kinds[0]->name;
  for (int k = 1; k < candidate->count; k++)
    name = arena_format(arena, "%s + %s", name, candidate->kinds[k]->name);
  return name;
}

static const char* still_text(Arena* arena, Check check) {
  if (check.status != STATUS_FAIL) return "the run ends early";
  return arena_format(arena, "it %s", cause_name(check.cause));
}

// What the edited model does wrong in one suite, or NULL.
static const char* find_objection(Arena* arena, const Search* search, const Candidate* candidate,
                                  Suite suite, const Verdicts* verdicts) {
  const Check *before = search->before->verdicts.checks[suite], *after = verdicts->checks[suite];
  if (suite == search->fault.suite &&
      !candidate_cures(candidate, before[search->target], after[search->target]))
    return still_text(arena, after[search->target]);
  for (int i = 0; i <= search->before->tested.body_count; i++) {
    if (before[i].status == STATUS_PASS && after[i].status == STATUS_FAIL) {
      return arena_format(arena, "then %s %s in the suite %s", after[i].name,
                          cause_name(after[i].cause), suite_name(suite));
    }
  }
  return NULL;
}

// Leaves out the edits for bodies that they did not cure.
static bool narrow(Arena* arena, const Search* search, const Trial* trial, Candidate* candidate,
                   Error* error) {
  Fault fault = search->fault;
  const int count = fault.tested->body_count;
  bool* failing = COPY(arena, bool, fault.failing, count);
  for (int i = 0; i < count && search->target < count; i++) failing[i] &= trial->cured[i];
  // A body that is moved may need its neighbours moved too.
  if (memcmp(failing, fault.failing, count) == 0 || candidate->kinds[0]->family == FAMILY_START)
    return true;
  fault.failing = failing;
  fault.geoms = NULL;
  return simulator_call(propose_all, &(Proposal){arena, &fault, candidate, 1}, error);
}

// The fault's own suite comes first, since it is the most likely to object.
static bool try_fully(Arena* arena, Search* search, const Trial* trial, Attempt* attempt,
                      Error* error) {
  Candidate candidate = trial->candidate;
  if (!narrow(arena, search, trial, &candidate, error)) return false;
  search->budget->full--;
  Arena* own = arena_child(arena);
  Mended* after = &search->after;
  const char* objection =
      edit_model(own, &search->before->subject, candidate.edits, after) ? NULL : "MuJoCo fails";
  for (int i = 0; i < SUITE_COUNT && !objection; i++) {
    const Suite suite = (search->fault.suite + i) % SUITE_COUNT;
    if (!search->before->verdicts.checks[suite]) continue;
    if (!retest(own, &after->tested, suite, i == 0 && !trial->others_fail, &after->verdicts, error))
      return false;
    objection = find_objection(arena, search, &candidate, suite, &after->verdicts);
  }
  attempt->outcome = objection;
  attempt->drift = drift_of(search, &after->verdicts);
  search->is_found = !objection;
  search->candidate = candidate;
  if (objection) arena_release(own);
  return true;
}

static bool run_trials(Arena* arena, Search* search, Trials trials, Error* error) {
  const TestedModel* tested = &search->before->tested;
  Budget* budget = search->budget;
  for (int first = 0; first < trials.count && !search->is_found; first += BATCH) {
    const int count = imin(imin(BATCH, trials.count - first), budget->brief);
    if (count == 0 || budget->full == 0) break;
    if (!progress_report(tested->options.progress, "remedies", (double)first / trials.count, error))
      return false;
    budget->brief -= count;
    Trial* batch = trials.items + first;
    parallel_for(tested->options.threads, count, try_briefly, &(Batch){search, batch});
    for (const Trial* at = batch; at < batch + count && !search->is_found && budget->full > 0;
         at++) {
      Attempt attempt = {
          .suite = search->fault.suite,
          .body = search->before->verdicts.checks[search->fault.suite][search->target].name,
          .name = candidate_name(arena, &at->candidate),
          .outcome = still_text(arena, at->check),
          .drift = at->drift};
      if (at->cured[search->target] && !try_fully(arena, search, at, &attempt, error)) return false;
      PUSH(arena, *search->attempts, attempt);
    }
  }
  return true;
}

static bool may_join(const Candidate* base, const RemedyKind* kind) {
  for (int k = 0; k < base->count; k++) {
    const RemedyKind* own = base->kinds[k];
    if (own == kind || (own->family == kind->family && kind->family != FAMILY_OTHER)) return false;
  }
  return base->count == 0 || kind->family != FAMILY_START;
}

// The base, which may be empty, with each remedy that adds something to it.
static bool list_trials(Arena* arena, Search* search, Candidate base, bool is_last, Trials* trials,
                        Error* error) {
  *trials = (Trials){0};
  for (const RemedyKind* kind = kRemedies; kind < kRemedies + kRemedyCount; kind++) {
    if (!(kind->symptoms >> search->fault.symptom & 1U) || (kind->aim == AIM_LAST) != is_last ||
        !may_join(&base, kind))
      continue;
    Candidate added = {{kind}, 1, {0}}, both = base;
    if (!simulator_call(propose_all, &(Proposal){arena, &search->fault, &added, 1}, error))
      return false;
    if (added.edits.count == 0) continue;
    both.kinds[both.count++] = kind;
    both.edits = (Edits){0};
    for (int i = 0; i < base.edits.count; i++) PUSH(arena, both.edits, base.edits.items[i]);
    for (int i = 0; i < added.edits.count; i++) PUSH(arena, both.edits, added.edits.items[i]);
    PUSH(arena, *trials,
         (Trial){.candidate = both,
                 .drift = NAN,
                 .cured = NEW(arena, bool, search->fault.tested->body_count + 1)});
  }
  return true;
}

// The earliest of those that leave about the least drift; NULL if none has a drift.
static const Trial* most_helpful(Trials trials) {
  const Trial* best = NULL;
  for (int i = 0; i < trials.count; i++) {
    const Trial* at = &trials.items[i];
    if (isfinite(at->drift) && (!best || at->drift < kClearGain * best->drift)) best = at;
  }
  return best;
}

bool search_remedy(Arena* arena, Search* search, Error* error) {
  Candidate base = {0};
  Trials trials;
  double drift = INFINITY;
  while (base.count < MOST_COMBINED) {
    if (!list_trials(arena, search, base, false, &trials, error) ||
        !run_trials(arena, search, trials, error))
      return false;
    if (search->is_found) return true;
    const Trial* best = most_helpful(trials);
    if (!best || best->drift >= kClearGain * drift) break;
    base = best->candidate;
    drift = best->drift;
  }
  return list_trials(arena, search, (Candidate){0}, true, &trials, error) &&
         run_trials(arena, search, trials, error);
}
