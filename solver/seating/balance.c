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
// eliminates z and factorises K + A D Aᵀ.
#include "solver/seating/balance.h"

#include "solver/linear/sparse.h"

enum { MAX_ITERATIONS = 50 };
// The complementarity, in the unit of the costs, at which the iteration ends.
static const double kConverged = 1e-7;

typedef struct {
  double z, low, high;             // the amount, and the duals of its two bounds
  double dz, dlow, dhigh;          // their steps
  double gradient, inverse;        // of the cost; and its entry of D
  double target_low, target_high;  // the product of slack and dual that the step aims at
} Variable;

typedef struct {
  const Balance* problem;
  Variable* variables;
  Sparse* matrix;
  Vec3 *residuals, *duals;  // two per body
} Interior;

static double compliance(const Balance* problem, int body) {
  return problem->units[body] / problem->penalty;
}

// Adds the wrenches of a force at the group's levers.
static void apply(const ForceGroup* group, Vec3 force, Vec3* wrenches) {
  for (const Lever* h = group->levers; h < group->levers + 2; h++) {
    if (h->body < 0) continue;
    Vec3* wrench = wrenches + 2 * (size_t)h->body;
    wrench[0] = add_scaled(wrench[0], force, h->sign);
    wrench[1] = add(wrench[1], cross(h->arm, force));
  }
}

// The transpose of apply, per unit of the group.
static Vec3 gather(const ForceGroup* group, const Vec3* duals) {
  Vec3 sum = {0};
  for (const Lever* h = group->levers; h < group->levers + 2; h++) {
    if (h->body < 0) continue;
    const Vec3* dual = duals + 2 * (size_t)h->body;
    sum = add(add_scaled(sum, dual[0], h->sign), cross(dual[1], h->arm));
  }
  return scale(sum, 1 / group->unit);
}

static void find_residuals(Interior* m) {
  const Balance* p = m->problem;
  for (int i = 0; i < 2 * p->body_count; i++)
    m->residuals[i] = i % 2 ? p->loads[i / 2].torque : p->loads[i / 2].force;
  for (int b = 0; b < p->groups.count; b++) {
    const ForceGroup* group = &p->groups.items[b];
    Vec3 force = {0};
    for (int r = group->first; r < group->first + group->count; r++)
      force = add_scaled(force, p->generators.items[r].force, m->variables[r].z);
    apply(group, force, m->residuals);
  }
}

static void add_group(Sparse* matrix, const ForceGroup* group, Mat3 inverse) {
  Mat3 maps[4];
  int blocks[4], count = 0;
  for (const Lever* h = group->levers; h < group->levers + 2; h++) {
    if (h->body < 0) continue;
    blocks[count] = 2 * h->body;
    maps[count++] = mat_scale(mat_identity(), h->sign);
    blocks[count] = 2 * h->body + 1;
    maps[count++] = cross_matrix(h->arm);
  }
  for (int i = 0; i < count; i++) {
    Mat3 left = mat_mul(maps[i], inverse);
    for (int j = i; j < count; j++)
      sparse_add(matrix, blocks[i], blocks[j], mat_mul(left, transpose(maps[j])));
  }
}

// Computes the gradient and D, and factorises K + A D Aᵀ. False if that is singular.
static bool linearize(Interior* m) {
  const Balance* p = m->problem;
  find_residuals(m);
  sparse_restore(m->matrix);
  for (int i = 0; i < 2 * p->body_count; i++) {
    m->duals[i] = scale(m->residuals[i], 1 / compliance(p, i / 2));
    sparse_add(m->matrix, i, i, mat_scale(mat_identity(), compliance(p, i / 2)));
  }
  for (int b = 0; b < p->groups.count; b++) {
    const ForceGroup* group = &p->groups.items[b];
    Vec3 pull = gather(group, m->duals);
    Mat3 inverse = {0};
    for (int r = group->first; r < group->first + group->count; r++) {
      const Generator* generator = &p->generators.items[r];
      Variable* s = &m->variables[r];
      s->gradient = generator->cost + generator->regularizer * s->z + dot(pull, generator->force);
      s->inverse =
          1 / (generator->regularizer + s->low / s->z + s->high / (generator->limit - s->z));
      inverse = mat_add(inverse,
                        outer(scale(generator->force, s->inverse / group->unit), generator->force));
    }
    add_group(m->matrix, group, inverse);
  }
  return sparse_factorize(m->matrix);
}

// Computes Newton's step toward the bounds' targets. Returns the largest share of it that keeps all
// slacks and duals positive.
static double find_step(Interior* m) {
  const Balance* p = m->problem;
  for (int i = 0; i < 2 * p->body_count; i++) m->duals[i] = vec3(0, 0, 0);
  for (int b = 0; b < p->groups.count; b++) {
    const ForceGroup* group = &p->groups.items[b];
    Vec3 force = {0};
    for (int r = group->first; r < group->first + group->count; r++) {
      Variable* s = &m->variables[r];
      s->dz = s->inverse * (s->target_low / s->z -
                            s->target_high / (p->generators.items[r].limit - s->z) - s->gradient);
      force = add_scaled(force, p->generators.items[r].force, s->dz);
    }
    apply(group, force, m->duals);
  }
  sparse_solve(m->matrix, m->duals);
  double overshoot = 1;
  for (int b = 0; b < p->groups.count; b++) {
    const ForceGroup* group = &p->groups.items[b];
    Vec3 pull = gather(group, m->duals);
    for (int r = group->first; r < group->first + group->count; r++) {
      Variable* s = &m->variables[r];
      s->dz -= s->inverse * dot(pull, p->generators.items[r].force);
      s->dlow = (s->target_low - s->low * s->dz) / s->z - s->low;
      overshoot = greater(overshoot, greater(-s->dz / s->z, -s->dlow / s->low));
      if (s->high == 0) continue;
      double room = p->generators.items[r].limit - s->z;
      s->dhigh = (s->target_high + s->high * s->dz) / room - s->high;
      overshoot = greater(overshoot, greater(s->dz / room, -s->dhigh / s->high));
    }
  }
  return 1 / overshoot;
}

// The mean product of slack and dual after a share `t` of the step.
static double complementarity(const Interior* m, double t) {
  double sum = 0;
  for (int r = 0; r < m->problem->generators.count; r++) {
    const Variable* s = &m->variables[r];
    sum += (s->z + t * s->dz) * (s->low + t * s->dlow);
    if (s->high > 0)
      sum += (m->problem->generators.items[r].limit - s->z - t * s->dz) * (s->high + t * s->dhigh);
  }
  return sum / m->problem->generators.count;
}

static void iterate(Interior* m) {
  const int count = m->problem->generators.count;
  double infeasible = 1;  // the share of the first dual residual that is left
  for (int i = 0; i < MAX_ITERATIONS && count > 0; i++) {
    // 1. Stop at convergence, or else factorise at the present point.
    double mean = complementarity(m, 0);
    if ((mean < kConverged && infeasible < kConverged) || !linearize(m)) return;
    // 2. Predictor: aim at zero complementarity. How near that gets sets the real target.
    for (Variable* s = m->variables; s < m->variables + count; s++)
      s->target_low = s->target_high = 0;
    double target = mean * pow(complementarity(m, find_step(m)) / mean, 3);
    // 3. Corrector: aim at that target, less the predictor's second-order term.
    for (Variable* s = m->variables; s < m->variables + count; s++) {
      s->target_low = target - s->dz * s->dlow;
      if (s->high > 0) s->target_high = target + s->dz * s->dhigh;
    }
    double t = 0.99 * find_step(m);
    // 4. Step, stopping just short of the nearest bound.
    for (Variable* s = m->variables; s < m->variables + count; s++) {
      s->z += t * s->dz;
      s->low += t * s->dlow;
      s->high += t * s->dhigh;
    }
    infeasible *= 1 - t;
  }
}

void balance_solve(Arena* scratch, const Balance* problem, double* amounts, Wrench* residuals) {
  const int blocks = 2 * problem->body_count;
  Interior m = {problem, NEW(scratch, Variable, problem->generators.count),
                sparse_create(scratch, blocks, 0), NEW(scratch, Vec3, blocks),
                NEW(scratch, Vec3, blocks)};
  for (int r = 0; r < problem->generators.count; r++) {
    double limit = problem->generators.items[r].limit, z = lesser(0.1, limit / 2);
    m.variables[r] = (Variable){.z = z, .low = 2 / z, .high = 2 / (limit - z)};
  }
  iterate(&m);
  find_residuals(&m);
  for (int r = 0; r < problem->generators.count; r++) amounts[r] = m.variables[r].z;
  for (int b = 0; b < problem->body_count; b++)
    residuals[b] = (Wrench){m.residuals[2 * (size_t)b], m.residuals[2 * (size_t)b + 1]};
}
