// The outer loop of SPARCS, which solves
//
//   minimise  O(shapes)   subject to  C(shapes, densities, friction) = 0,  friction in its cones
//
// C is the net wrench on each body. Normal forces are the gradient of a barrier between hulls
// (barrier.h), so they are smooth in the shapes, and no overlap is ever accepted. The constraints
// are met by an augmented Lagrangian (lagrangian.h), with the penalty ρ and the multipliers λ.
//
// The barrier is zero beyond a distance called the clamp. The loop is also a continuation in that
// distance: a wide clamp finds the contacts, and a narrow one leaves gaps that feet can bridge.
#include "solver/alm/sparcs.h"

#include "core/parallel.h"
#include "solver/alm/minimize.h"
#include "solver/alm/shrink.h"
#include "solver/alm/tuning.h"
#include "solver/densities.h"
#include "solver/tuning.h"

typedef enum {
  STAGE_WIDE,       // loads spread over the contacts, while the barrier is wide and smooth
  STAGE_NARROWING,  // the clamps fall, while the bodies stay near balance
  STAGE_LAST,       // the penalty and the damping rise until the residuals are gone
  STAGE_DONE,
} Stage;

typedef struct {
  Stage stage;
  int rounds;  // at that stage; the first counts only those that end near balance
} Phase;

// How far a body has come. Islands change from round to round, so they keep nothing themselves.
typedef struct {
  Phase phase;
  double residual;  // when it last made progress
  int stalls;       // subproblems since then
} Course;

typedef struct {
  int solves;
  const char* failure;
} IslandOutcome;

typedef struct {
  AlmMemory memory;
  Course* courses;                 // per body
  double first_clamp, last_clamp;  // m
  AlmIslands islands;
  IslandOutcome* outcomes;  // per island
} Rounds;

// That of the body that is least far on.
static Phase island_phase(const Rounds* run, AlmIsland island) {
  Phase least = {STAGE_DONE, 0};
  for (int i = 0; i < island.bodies.count; i++) {
    const Phase own = run->courses[island.bodies.items[i]].phase;
    if (own.stage < least.stage || (own.stage == least.stage && own.rounds < least.rounds))
      least = own;
  }
  return least;
}

static void set_phase(const Rounds* run, AlmIsland island, Phase phase) {
  for (int i = 0; i < island.bodies.count; i++) {
    const int b = island.bodies.items[i];
    run->courses[b].phase = phase;
    run->memory.bodies[b].range =
        (phase.stage < STAGE_LAST ? kFirstRange : kLastRange) * run->memory.scene->units.clearance;
  }
}

static bool is_balanced(const Rounds* run, AlmIsland island, double tolerance) {
  bool all = true;
  for (int i = 0; i < island.bodies.count; i++) {
    const BodyMemory* memory = &run->memory.bodies[island.bodies.items[i]];
    all &= memory->residual < tolerance || memory->is_lost;
  }
  return all;
}

static void note_progress(Course* course, BodyMemory* memory) {
  const bool is_near = memory->residual < kNearBalance;
  if (is_near || memory->residual < kProgress * course->residual) {
    course->residual = is_near ? INFINITY : memory->residual;
    course->stalls = 0;
  } else {
    course->stalls++;
  }
  memory->is_lost = !is_near && (memory->is_lost || course->stalls >= kStalls);
}

static void advance_phase(const Rounds* run, AlmIsland island, Phase phase) {
  double widest = 0, narrowest = INFINITY;
  for (int p = 0; p < island.pairs.count; p++) {
    widest = greater(widest, island.pairs.items[p]->clamp);
    narrowest = lesser(narrowest, island.pairs.items[p]->clamp);
  }
  phase.rounds += phase.stage != STAGE_WIDE || is_balanced(run, island, kNearBalance);
  const bool is_over = phase.stage == STAGE_WIDE        ? phase.rounds >= kDwellRounds
                       : phase.stage == STAGE_NARROWING ? widest <= kClampSlack * run->last_clamp
                                                        : phase.rounds >= kMostLastSubproblems;
  if (is_over) phase = (Phase){phase.stage + 1, 0};
  set_phase(run, island, phase);
  for (int i = 0; i < island.bodies.count; i++) {
    BodyMemory* memory = &run->memory.bodies[island.bodies.items[i]];
    memory->clamp = phase.stage < STAGE_LAST ? lesser(memory->clamp, narrowest) : run->last_clamp;
  }
}

static Goal goal_of(const Rounds* run, Phase phase) {
  if (phase.stage < STAGE_LAST) {
    return (Goal){kSolvesPerSubproblem,
                  phase.stage == STAGE_WIDE ? run->first_clamp : run->last_clamp, kNearBalance,
                  kSmallGain, kLeastDamping};
  }
  // Weighing the bodies again changes the residuals a little, so it aims lower than it must.
  return (Goal){kSolvesPerSubproblem, run->last_clamp, kAlmResidual / 3, INFINITY,
                lesser(kLastDamping, kLateDamping * pow(kLateDampingGrowth, phase.rounds))};
}

static double penalty_of(Phase phase) {
  if (phase.stage < STAGE_LAST) return kFirstAlmPenalty;
  return lesser(kLastAlmPenalty, kFirstAlmPenalty * pow(kAlmPenaltyGrowth, phase.rounds + 1));
}

// The test for the end needs masses that are up to date, but no matches.
static bool has_converged(Arena* scratch, const Rounds* run, AlmIsland island, Phase phase) {
  if (phase.stage != STAGE_LAST || !phase.rounds || !is_balanced(run, island, kAlmResidual))
    return false;
  const Subproblem s = subproblem_create(scratch, &run->memory, island, penalty_of(phase), false);
  subproblem_note_residuals(scratch, &s);
  return is_balanced(run, island, kAlmResidual);
}

static void solve_island(void* context, int index, Arena* scratch) {
  const Rounds* run = context;
  const AlmIsland island = run->islands.items[index];
  IslandOutcome* outcome = &run->outcomes[index];
  const Phase phase = island_phase(run, island);
  if (phase.stage == STAGE_DONE || has_converged(scratch, run, island, phase)) {
    set_phase(run, island, (Phase){STAGE_DONE, 0});
    return;
  }
  Subproblem s = subproblem_create(scratch, &run->memory, island, penalty_of(phase), true);
  if (isinf(s.at.cost)) {
    outcome->failure = "two hulls overlap inside the barrier";
    return;
  }
  outcome->solves = subproblem_minimize(scratch, &s, goal_of(run, phase));
  subproblem_note_residuals(scratch, &s);
  if (!subproblem_apply(scratch, &s, run->memory.scene))
    outcome->failure = "a hull has no volume left";
  for (const int* b = island.bodies.items; b < island.bodies.items + island.bodies.count; b++)
    note_progress(&run->courses[*b], &run->memory.bodies[*b]);
  advance_phase(run, island, phase);
}

// A body that has just begun to stall may lack a support that it does not feel.
static void widen_for_stalls(Arena* arena, Rounds* run) {
  const int count = run->memory.scene->body_count;
  bool *stalls = NEW(arena, bool, count), any = false;
  for (int b = 0; b < count; b++)
    any |= stalls[b] = run->courses[b].stalls == 1 && run->courses[b].phase.stage < STAGE_LAST;
  if (any) alm_widen_clamps(arena, &run->memory, stalls);
}

// One subproblem for each island that is not done.
static bool run_round(Arena* arena, Rounds* run, Sparcs* sparcs, Error* error) {
  widen_for_stalls(arena, run);
  alm_update_pairs(arena, &run->memory);
  run->islands = alm_islands(arena, &run->memory);
  run->outcomes = NEW(arena, IslandOutcome, run->islands.count);
  parallel_for(run->memory.scene->options.threads, run->islands.count, solve_island, run);
  int solves = 0;
  for (int i = 0; i < run->islands.count; i++) {
    if (run->outcomes[i].failure)
      return FAIL(error, ERROR_INTERNAL, "%s", run->outcomes[i].failure);
    solves = imax(solves, run->outcomes[i].solves);
  }
  sparcs->solves += solves;
  return true;
}

static Stage earliest_stage(const Rounds* run) {
  Stage stage = STAGE_DONE;
  for (int b = 0; b < run->memory.scene->body_count; b++)
    if (run->courses[b].phase.stage < stage) stage = run->courses[b].phase.stage;
  return stage;
}

// Weight that was shifted for other shapes would only have to be shifted back.
static void even_out_densities(Body* body) {
  const double mass = body_mass(body).mass;
  body_reset_densities(body);
  body_set_mass(body, mass);
}

static Rounds rounds_create(Arena* arena, Scene* scene, const Sparcs* sparcs) {
  static const Stage kFirstStages[] = {[SPARCS_FRESH] = STAGE_WIDE,
                                       [SPARCS_SEATED] = STAGE_NARROWING,
                                       [SPARCS_BALANCED] = STAGE_DONE};
  Rounds run = {.courses = NEW(arena, Course, scene->body_count),
                .first_clamp = kFirstClamp * scene->units.noise,
                .last_clamp = kLastClamp * scene->units.clearance};
  run.memory = alm_memory_create(arena, scene, run.last_clamp);
  for (int b = 0; b < scene->body_count; b++) {
    const Stage stage = is_movable(scene, b) ? kFirstStages[sparcs->starts[b]] : STAGE_DONE;
    run.courses[b] = (Course){.phase = {stage, 0}, .residual = INFINITY};
    if (is_movable(scene, b)) run.memory.bodies[b].residual = sparcs->residuals[b];
    if (stage != STAGE_WIDE) continue;
    run.memory.bodies[b].clamp = run.first_clamp;
    even_out_densities(&scene->bodies[b]);
  }
  return run;
}

Sparcs sparcs_create(Arena* arena, int body_count) {
  return (Sparcs){NEW(arena, SparcsStart, body_count), NEW(arena, double, body_count), 0};
}

bool sparcs_run(Arena* scratch, Scene* scene, Sparcs* sparcs, Error* error) {
  Rounds run = rounds_create(scratch, scene, sparcs);
  bool is_warm = false, *is_fresh = NEW(scratch, bool, scene->body_count);
  for (int b = 0; b < scene->body_count; b++) {
    is_warm |= sparcs->starts[b] != SPARCS_FRESH;
    is_fresh[b] = run.courses[b].phase.stage == STAGE_WIDE;
  }
  // 1. Shrink the bodies until none overlap, since the barrier is infinite in an overlap.
  const double gap = (is_warm ? kLeastGap / 4 : kShrunkGap) * scene->units.clearance;
  if (!shrink_apart(scratch, scene, gap)) {
    return FAIL(error, ERROR_INTERNAL,
                "shrinking could not part the bodies; try the method \"seat\"");
  }
  // 2. Let each body feel what it could stand on.
  if (earliest_stage(&run) == STAGE_WIDE) alm_widen_clamps(scratch, &run.memory, is_fresh);
  // 3. Take each island through its stages. A round reads the pairs of the one before.
  Arena* arenas[2] = {arena_child(scratch), arena_child(scratch)};
  for (int round = 0; round < kMostSubproblems && earliest_stage(&run) < STAGE_DONE; round++) {
    arena_release(arenas[round % 2]);
    if (!progress_report(scene->options.progress, "sparcs",
                         (double)earliest_stage(&run) / STAGE_DONE, error) ||
        !run_round(arenas[round % 2], &run, sparcs, error))
      return false;
  }
  for (int b = 0; b < scene->body_count; b++) sparcs->residuals[b] = run.memory.bodies[b].residual;
  arena_release(scratch);
  return true;
}
