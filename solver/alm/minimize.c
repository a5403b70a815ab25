#include "solver/alm/minimize.h"

#include "solver/alm/tuning.h"

typedef struct {
  Subproblem* s;
  Lagrangian* problem;
  Goal goal;
  Iterate trial, spare;
  double *dampings, *residuals;  // per body
  double* widenings;             // per pair
  bool is_at_range;              // a body may go no farther in this subproblem
  bool is_flat;                  // the last step gained little
} Search;

static BodyMemory* memory_of(const Search* search, int i) {
  return &search->s->memories[search->s->island.bodies.items[i]];
}

static double largest_of(const double* values, int count) {
  double most = 0;
  for (int i = 0; i < count; i++) most = greater(most, values[i]);
  return most;
}

static bool are_within(const Search* search, double residual) {
  bool all = true;
  for (int i = 0; i < search->problem->body_count; i++)
    all &= search->residuals[i] < residual || memory_of(search, i)->is_lost;
  return all;
}

// Clamps that were widened narrow first, and then all together. False if none is to narrow.
static bool choose_widenings(Search* search) {
  const Lagrangian* problem = search->problem;
  bool any = false;
  for (int pass = 0; pass < 2 && !any; pass++) {
    for (int p = 0; p < problem->coupling_count; p++) {
      const Coupling* c = &problem->couplings[p];
      const double goal = pass ? clamp_factor(&c->pair) * search->goal.clamp : c->usual_clamp,
                   now = search->s->at.pairs[p].barrier.clamp;
      search->widenings[p] = now > kClampSlack * goal ? greater(goal / now, kClampShrink) - 1 : 0;
      any |= search->widenings[p] != 0;
    }
  }
  return any;
}

// The largest share of a step that keeps every move short and in range. `shares` gets the one that
// each body's moves alone would allow.
static double allowed_share(Search* search, const Step* step, double* shares) {
  const double longest = kLongestMove * search->problem->scene->units.clearance;
  double least = 1, in_range = 1;
  for (int i = 0; i < search->problem->body_count; i++) {
    const BodyUnknowns* own = &search->problem->bodies[i];
    const double range = memory_of(search, i)->range;
    shares[i] = 1;
    for (int v = 0; v < own->body->vertex_count; v++) {
      const Vec3 from = unknowns_move(own, search->s->at.x, v),
                 way = unknowns_move(own, step->x, v);
      if (square(shares[i]) * norm2(way) > square(longest)) shares[i] = longest / norm(way);
      if (norm2(add_scaled(from, way, in_range)) <= square(range)) continue;
      const double along = dot(from, way), room = greater(0, square(range) - norm2(from));
      in_range = lesser(in_range, (sqrt(square(along) + norm2(way) * room) - along) / norm2(way));
    }
    least = lesser(least, shares[i]);
  }
  search->is_at_range = in_range < least;
  return lesser(least, in_range);
}

// By how much the trial's rows differ from what a share `t` of the step foresaw.
static Quad* find_misses(Arena* scratch, const Search* search, const Step* step, double t) {
  const Lagrangian* problem = search->problem;
  const Quad* was = search->s->at.values;
  Quad* misses = NEW(scratch, Quad, problem->size);
  for (int i = 0; i < problem->size && isfinite(search->trial.cost); i++) {
    if (!problem->is_row[i]) continue;
    misses[i] = search->trial.values[i] - was[i] - t * step->x[i] / problem->penalty;
    if (!step->widenings) misses[i] += t * (was[i] + problem->multipliers[i]);
  }
  return misses;
}

static bool is_in_range(const Search* search, const Quad* x) {
  for (int i = 0; i < search->problem->body_count; i++) {
    const BodyUnknowns* own = &search->problem->bodies[i];
    const double range = memory_of(search, i)->range;
    for (int v = 0; v < own->body->vertex_count; v++)
      if (norm2(unknowns_move(own, x, v)) > square(range)) return false;
  }
  return true;
}

static void swap_iterates(Iterate* a, Iterate* b) {
  const Iterate was = *a;
  *a = *b;
  *b = was;
}

// Sets the trial to a share `t` of the step. Forces are far from linear in the shapes, so the
// step's factor then bends it back to the rows that it foresaw: a second-order correction.
static void try_step(Arena* scratch, Search* search, const Step* step, double t) {
  const Lagrangian* problem = search->problem;
  iterate_advance(problem, &search->s->at, step, t, &search->trial);
  Step bent = *step;
  double* sizes = NEW(scratch, double, problem->body_count);
  for (int pass = 0; pass < kMostBends; pass++) {
    Quad* x = find_misses(scratch, search, step, t);
    lagrangian_row_sizes(problem, x, sizes);
    if (largest_of(sizes, problem->body_count) < kLeastBend * search->goal.tolerance) return;
    tiles_solve(step->factor, x);
    for (int i = 0; i < problem->size; i++) x[i] = bent.x[i] - x[i] / t;
    bent.x = x;
    iterate_advance(problem, &search->s->at, &bent, t, &search->spare);
    if (!(lagrangian_value(problem, &search->spare) < lagrangian_value(problem, &search->trial)) ||
        !is_in_range(search, search->spare.x))
      return;
    swap_iterates(&search->trial, &search->spare);
  }
}

static void accept_trial(Search* search) {
  swap_iterates(&search->s->at, &search->trial);
  lagrangian_row_sizes(search->problem, search->s->at.values, search->residuals);
}

// Per body, the trial's misses over what is tolerable: half of what the step was to remove, and
// half of the tolerance. An overlap is never tolerable.
static double* model_errors(Arena* scratch, const Search* search, const Step* step, double t) {
  const Lagrangian* problem = search->problem;
  double* errors = NEW(scratch, double, problem->body_count);
  lagrangian_row_sizes(problem, find_misses(scratch, search, step, t), errors);
  for (int i = 0; i < problem->body_count; i++)
    errors[i] /= (t * search->residuals[i] + search->goal.tolerance) / 2;
  for (int i = 0; i < 2 * problem->coupling_count; i++) {
    const BodyUnknowns* own = problem->couplings[i / 2].sides[i % 2];
    if (own && isinf(search->trial.pairs[i / 2].cost)) errors[own - problem->bodies] = INFINITY;
  }
  return errors;
}

// Raises the `factors` of the dampings of the bodies for which the step was too long. If it is
// refused, those that erred most are always among them.
static void blame_bodies(const double* errors, int count, bool is_refused, double* factors) {
  const double worst = largest_of(errors, count);
  for (int i = 0; i < count; i++) {
    if (is_refused && errors[i] >= lesser(1, worst / 2)) {
      factors[i] = 2 * greater(1, factors[i]);
    } else if (errors[i] > 0.5) {
      factors[i] = greater(factors[i], errors[i] > 1 ? 2 : 1);
    }
  }
}

// λ goes as far toward the step's ν as the unknowns went along the step.
static void update_multipliers(Lagrangian* problem, const Step* step, double t) {
  for (int i = 0; i < problem->size; i++) {
    for (int k = 0; k < 4 && problem->is_row[i]; k++) {
      const double now = problem->multipliers[i][k], goal = step->x[i][k] / problem->penalty;
      problem->multipliers[i][k] = clamp(now + t * (goal - now), -kMostMultiplier, kMostMultiplier);
    }
  }
}

// Takes as much of a Gauss–Newton step as lowers L, and adapts the dampings.
static void correct(Arena* scratch, Search* search) {
  Lagrangian* problem = search->problem;
  const int count = problem->body_count;
  Step step = lagrangian_linearize(scratch, problem, &search->s->at, search->dampings, NULL);
  double* factors = NEW(scratch, double, count);
  const double longest =
                   step_solve(scratch, problem, &step) ? allowed_share(search, &step, factors) : 0,
               value = lagrangian_value(problem, &search->s->at);
  for (int i = 0; i < count; i++)
    factors[i] = factors[i] < 0.7 ? 1 / greater(factors[i], 0.125) : kDampingFall;
  double gain = 0;
  for (int cuts = 0; longest > 0 && cuts < kMostCuts && !(gain > 0); cuts++) {
    const double t = ldexp(longest, -cuts);
    try_step(scratch, search, &step, t);
    gain = value - lagrangian_value(problem, &search->trial);
    blame_bodies(model_errors(scratch, search, &step, t), count, !(gain > 0), factors);
    if (gain > 0) {
      update_multipliers(problem, &step, t);
      accept_trial(search);
    }
    search->is_at_range &= gain > 0;
  }
  for (int i = 0; i < count; i++) {
    search->dampings[i] = clamp(search->dampings[i] * lesser(factors[i], kMostDampingRise),
                                search->goal.least_damping, kMostDamping);
  }
  search->is_flat = gain < search->goal.small_gain * count;
}

// Narrows the clamps, and closes the gaps with them, as far as the bodies stay near balance. The
// bodies' own dampings would hold them back from that.
static void predict(Arena* scratch, Search* search) {
  const Lagrangian* problem = search->problem;
  const int count = problem->body_count;
  double *dampings = NEW(scratch, double, count), *sizes = NEW(scratch, double, count);
  for (int i = 0; i < count; i++) dampings[i] = kFirstDamping;
  Step step = lagrangian_linearize(scratch, problem, &search->s->at, dampings, search->widenings);
  const double longest =
      step_solve(scratch, problem, &step) ? allowed_share(search, &step, sizes) : 0;
  bool is_near = false;
  for (int cuts = 0; longest > 0 && cuts < kMostCuts && !is_near; cuts++) {
    try_step(scratch, search, &step, ldexp(longest, -cuts));
    lagrangian_row_sizes(problem, search->trial.values, sizes);
    is_near = isfinite(search->trial.cost);
    for (int i = 0; i < count; i++) is_near &= sizes[i] < search->residuals[i] + kPredictionError;
    search->is_at_range &= is_near;
  }
  if (is_near) accept_trial(search);
  search->is_flat = false;
}

int subproblem_minimize(Arena* arena, Subproblem* s, Goal goal) {
  Lagrangian* problem = &s->problem;
  Search search = {.s = s,
                   .problem = problem,
                   .goal = goal,
                   .trial = iterate_copy(arena, problem, &s->at),
                   .spare = iterate_copy(arena, problem, &s->at),
                   .dampings = NEW(arena, double, problem->body_count),
                   .residuals = NEW(arena, double, problem->body_count),
                   .widenings = NEW(arena, double, problem->coupling_count)};
  for (int i = 0; i < problem->body_count; i++) {
    search.dampings[i] =
        greater(lesser(memory_of(&search, i)->damping, kMostKeptDamping), goal.least_damping);
  }
  lagrangian_row_sizes(problem, s->at.values, search.residuals);
  Arena* scratch = arena_child(arena);
  int solves = 0;
  for (int corrections = 0; solves < goal.max_solves && !search.is_at_range; solves++) {
    const bool is_wide = choose_widenings(&search);
    if (!is_wide && search.is_flat && are_within(&search, goal.tolerance)) break;
    if (is_wide && corrections &&
        are_within(&search, kNearBalance * imin(corrections, kMostPatience))) {
      predict(scratch, &search);
      corrections = 0;
    } else {
      correct(scratch, &search);
      corrections++;
    }
    arena_release(scratch);
  }
  for (int i = 0; i < problem->body_count; i++) memory_of(&search, i)->damping = search.dampings[i];
  return solves;
}
