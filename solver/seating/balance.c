// Finds the cheapest amounts z of the force generators that hold every body:
//
//   minimise  cᵀz + ½ zᵀE z + ½ (A z + w)ᵀ K⁻¹ (A z + w)   subject to  0 ≤ z ≤ limit
//
// c and the diagonal E are the generators' costs and regularisers, both times their group's unit.
// A z is the wrench that they put on each body, and w is that of gravity. Balance is a penalty with
// the small compliance K, and not a constraint, so that a scene which cannot stand still has a
// solution, whose residual A z + w shows which bodies fail.
//
// The method is Mehrotra's primal-dual predictor-corrector. With the bounds' barrier terms, the
// Hessian of z is a diagonal D⁻¹ plus AᵀK⁻¹A. A has only six rows per body, so each iteration
// eliminates z and solves with K + A D Aᵀ for the bodies' next duals, K⁻¹ (A z + w). It takes three
// passes over the generators, four of them at a time.
#include "solver/seating/balance.h"

#include "core/kernel.h"

enum { MAX_ITERATIONS = 50, BATCH_SIZE = 4 };
// The complementarity, in the unit of the costs, at which the iteration ends.
static const double kConverged = 1e-7;
// Each amount starts where its product with its dual is this, and that dual is its cost plus one.
static const double kFirstProduct = 0.3;
// A step goes this share of the way to the nearest bound.
static const double kStepShare = 0.99;

// The shares of a step that the amounts and the duals take.
typedef struct {
  double amounts, duals;
} Shares;

// The lower or the upper bounds of a Batch.
typedef struct {
  Four slack, dual, reciprocal;  // the last is of the slack
  Four dual_step;                // after the predictor: its second-order term, over the slack
} Bound;

// Four generators of one group. Those that only fill it up have no force.
typedef struct {
  Four direction[3];  // the force, in the group's unit
  Four cost, regularizer;
  Four step, inverse;  // of the amount, which is the lower slack; and its entry of D
  Bound lower;
} Batch;

typedef struct {
  const ForceGroup* group;
  Batch* batches;
  Bound* uppers;  // per batch; NULL if the group has no limits
  int count;
} Bundle;

typedef struct {
  const Balance* problem;
  Bundle* bundles;
  int bound_count;
  Sparse* matrix;
  // Two per body. The right side is `plain` for the predictor, and the corrector adds the target
  // times `per_target`.
  Vec3 *plain, *per_target, *duals;
} Interior;

static inline void apply_sums(const ForceGroup* group, const Four sums[3], Vec3* wrenches) {
  levers_apply(
      group->levers,
      scale(vec3(sum_of_four(sums), sum_of_four(sums + 1), sum_of_four(sums + 2)), group->unit),
      wrenches);
}

static inline void move_bound(Bound* bound, const Four* step, double sign, Shares t,
                              Four* products) {
  bound->slack += sign * t.amounts * *step;
  bound->dual += t.duals * bound->dual_step;
  bound->reciprocal = 1 / bound->slack;
  *products += bound->slack * bound->dual;
}

// Takes the shares `t` of the last step, and sets up the matrix and the right sides there. Returns
// the mean product of slack and dual.
VECTOR_KERNEL static double linearize(Interior* m, Shares t) {
  Four products = {0};
  LeverSum total = lever_sum_start(m->matrix);
  for (const Bundle* own = m->bundles; own < m->bundles + m->problem->groups.count; own++) {
    Four plain[3] = {{0}}, per_target[3] = {{0}}, squares[3] = {{0}}, mixed[3] = {{0}};
    for (int i = 0; i < own->count; i++) {
      Batch* b = &own->batches[i];
      move_bound(&b->lower, &b->step, 1, t, &products);
      Four curvature = b->regularizer + b->lower.dual * b->lower.reciprocal;
      Four push = b->lower.reciprocal;
      if (own->uppers) {
        move_bound(&own->uppers[i], &b->step, -1, t, &products);
        curvature += own->uppers[i].dual * own->uppers[i].reciprocal;
        push -= own->uppers[i].reciprocal;
      }
      b->inverse = 1 / curvature;
      const Four amount = b->lower.slack - b->inverse * (b->cost + b->regularizer * b->lower.slack);
      for (int k = 0; k < 3; k++) {
        const Four scaled = b->inverse * b->direction[k];
        plain[k] += amount * b->direction[k];
        per_target[k] += push * scaled;
        squares[k] += scaled * b->direction[k];
        mixed[k] += scaled * b->direction[(k + 1) % 3];
      }
    }
    apply_sums(own->group, plain, m->plain);
    apply_sums(own->group, per_target, m->per_target);
    const double xy = sum_of_four(mixed), yz = sum_of_four(mixed + 1), zx = sum_of_four(mixed + 2);
    const Mat3 spread = mat_scale((Mat3){{sum_of_four(squares), xy, zx},
                                         {xy, sum_of_four(squares + 1), yz},
                                         {zx, yz, sum_of_four(squares + 2)}},
                                  own->group->unit);
    lever_sum_add(&total, own->group->levers, &spread);
  }
  lever_sum_flush(&total);
  return sum_of_four(&products) / m->bound_count;
}

// Sets the step of the amounts, for the `push` that their bounds add to the downhill direction.
static inline void find_step(Batch* b, Vec3 pull, const Four* push) {
  b->step =
      b->inverse * (*push - b->cost - b->regularizer * b->lower.slack - pull.x * b->direction[0] -
                    pull.y * b->direction[1] - pull.z * b->direction[2]);
}

// `overshoot` is the inverse of the share of the step at which a slack or a dual would reach zero.
static inline void predict_bound(Bound* bound, const Four* step, double sign, Four* overshoot,
                                 Four* products) {
  const Four shrinks = -sign * *step * bound->reciprocal, fades = 1 - shrinks;
  raise_four(overshoot, &shrinks);
  raise_four(overshoot, &fades);
  bound->dual_step = shrinks * fades * bound->dual;
  *products += bound->dual_step * bound->slack;
}

static double largest_share(const Four* overshoot) {
  return 1 / greater(greater((*overshoot)[0], (*overshoot)[1]),
                     greater((*overshoot)[2], (*overshoot)[3]));
}

// Newton's step toward zero products. Takes its second-order term off the right side, and returns
// the mean product where it meets the first bound.
VECTOR_KERNEL static double predict(Interior* m, double mean) {
  Four overshoot = {1, 1, 1, 1}, products = {0};
  for (const Bundle* own = m->bundles; own < m->bundles + m->problem->groups.count; own++) {
    const Vec3 pull = levers_gather(own->group->levers, m->duals);
    Four sums[3] = {{0}};
    for (int i = 0; i < own->count; i++) {
      Batch* b = &own->batches[i];
      Four push = {0};
      find_step(b, pull, &push);
      predict_bound(&b->lower, &b->step, 1, &overshoot, &products);
      push -= b->lower.dual_step;
      if (own->uppers) {
        predict_bound(&own->uppers[i], &b->step, -1, &overshoot, &products);
        push += own->uppers[i].dual_step;
      }
      for (int k = 0; k < 3; k++) sums[k] += b->inverse * push * b->direction[k];
    }
    apply_sums(own->group, sums, m->plain);
  }
  const double t = largest_share(&overshoot);
  return (1 - t) * mean + t * t * sum_of_four(&products) / m->bound_count;
}

// On entry, `dual_step` holds the bound's push. The overshoots are of the slack and of the dual.
static inline void correct_bound(Bound* bound, const Four* step, double sign, Four overshoots[2]) {
  const Four shrinks = -sign * *step * bound->reciprocal;
  bound->dual_step -= bound->dual * (1 - shrinks);
  const Four fades = -bound->dual_step / bound->dual;
  raise_four(&overshoots[0], &shrinks);
  raise_four(&overshoots[1], &fades);
}

// Newton's step toward the target. Returns the shares of it that stop short of the bounds.
VECTOR_KERNEL static Shares correct(Interior* m, double target) {
  Four overshoots[2] = {{1, 1, 1, 1}, {1, 1, 1, 1}};
  for (const Bundle* own = m->bundles; own < m->bundles + m->problem->groups.count; own++) {
    const Vec3 pull = levers_gather(own->group->levers, m->duals);
    for (int i = 0; i < own->count; i++) {
      Batch* b = &own->batches[i];
      Bound* upper = own->uppers ? &own->uppers[i] : NULL;
      Four push = b->lower.dual_step = target * b->lower.reciprocal - b->lower.dual_step;
      if (upper) push -= upper->dual_step = target * upper->reciprocal - upper->dual_step;
      find_step(b, pull, &push);
      correct_bound(&b->lower, &b->step, 1, overshoots);
      if (upper) correct_bound(upper, &b->step, -1, overshoots);
    }
  }
  return (Shares){kStepShare * largest_share(&overshoots[0]),
                  kStepShare * largest_share(&overshoots[1])};
}

static void reset(Interior* m) {
  const Balance* p = m->problem;
  sparse_restore(m->matrix);
  for (int i = 0; i < 2 * p->body_count; i++) {
    m->plain[i] = i % 2 ? p->loads[i / 2].torque : p->loads[i / 2].force;
    m->per_target[i] = vec3(0, 0, 0);
    sparse_add(m->matrix, i, i, mat_scale(mat_identity(), p->units[i / 2] / p->penalty));
  }
}

static void solve_duals(Interior* m, double target) {
  for (int i = 0; i < 2 * m->problem->body_count; i++)
    m->duals[i] = add_scaled(m->plain[i], m->per_target[i], target);
  sparse_solve(m->matrix, m->duals);
}

static void iterate(Interior* m) {
  Shares t = {0};
  double infeasible = 1;  // the share of the first dual residual that is left
  for (int i = 0;; i++) {
    // 1. Step, and stop at convergence. Otherwise factorise at the new point.
    reset(m);
    const double mean = linearize(m, t);
    infeasible *= 1 - lesser(t.amounts, t.duals);
    if ((mean < kConverged && infeasible < kConverged) || i == MAX_ITERATIONS ||
        !sparse_factorize(m->matrix))
      return;
    // 2. Predictor: aim at zero complementarity. How near that gets sets the real target.
    solve_duals(m, 0);
    const double target = mean * pow(predict(m, mean) / mean, 3);
    // 3. Corrector: aim at that target, and stop just short of the nearest bound.
    solve_duals(m, target);
    t = correct(m, target);
  }
}

static void fill_lane(const Generator* generator, double unit, int lane, Batch* batch,
                      Bound* upper) {
  for (int k = 0; k < 3; k++) batch->direction[k][lane] = component(generator->force, k) / unit;
  batch->cost[lane] = generator->cost;
  batch->regularizer[lane] = generator->regularizer;
  batch->lower.slack[lane] = lesser(kFirstProduct / (1 + generator->cost), generator->limit / 2);
  batch->lower.dual[lane] = kFirstProduct / batch->lower.slack[lane];
  if (!upper) return;
  upper->slack[lane] = generator->limit - batch->lower.slack[lane];
  upper->dual[lane] = kFirstProduct / upper->slack[lane];
}

static void bundle_generators(Arena* arena, Interior* m) {
  static const Generator kFiller = {.cost = 1, .regularizer = 1, .limit = 1};
  const Balance* p = m->problem;
  int batch_count = 0;
  for (int g = 0; g < p->groups.count; g++)
    batch_count += (p->groups.items[g].count + BATCH_SIZE - 1) / BATCH_SIZE;
  Batch* batches = NEW(arena, Batch, batch_count);
  for (int g = 0; g < p->groups.count; g++) {
    const ForceGroup* group = &p->groups.items[g];
    const Generator* generators = p->generators.items + group->first;
    Bundle* own = &m->bundles[g];
    *own = (Bundle){group, batches, NULL, (group->count + BATCH_SIZE - 1) / BATCH_SIZE};
    if (isfinite(generators->limit)) own->uppers = NEW(arena, Bound, own->count);
    for (int r = 0; r < BATCH_SIZE * own->count; r++) {
      fill_lane(r < group->count ? &generators[r] : &kFiller, group->unit, r % BATCH_SIZE,
                &batches[r / BATCH_SIZE], own->uppers ? &own->uppers[r / BATCH_SIZE] : NULL);
    }
    batches += own->count;
    m->bound_count += BATCH_SIZE * own->count * (own->uppers ? 2 : 1);
  }
}

void balance_solve(Arena* scratch, const Balance* problem, double* amounts, Wrench* residuals) {
  const int blocks = 2 * problem->body_count;
  Interior m = {.problem = problem,
                .bundles = NEW(scratch, Bundle, problem->groups.count),
                .matrix = sparse_create(scratch, blocks, 0),
                .plain = NEW(scratch, Vec3, blocks),
                .per_target = NEW(scratch, Vec3, blocks),
                .duals = NEW(scratch, Vec3, blocks)};
  bundle_generators(scratch, &m);
  if (m.bound_count > 0) iterate(&m);
  reset(&m);
  for (const Bundle* own = m.bundles; own < m.bundles + problem->groups.count; own++) {
    Vec3 force = {0};
    for (int r = 0; r < own->group->count; r++) {
      const int index = own->group->first + r;
      amounts[index] = own->batches[r / BATCH_SIZE].lower.slack[r % BATCH_SIZE];
      force = add_scaled(force, problem->generators.items[index].force, amounts[index]);
    }
    levers_apply(own->group->levers, force, m.plain);
  }
  for (int b = 0; b < problem->body_count; b++)
    residuals[b] = (Wrench){m.plain[2 * (size_t)b], m.plain[2 * (size_t)b + 1]};
}
