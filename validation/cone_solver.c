// Mehrotra's predictor-corrector with the scaling of Nesterov and Todd. Each cone has a force f and
// a slack s, which is its acceleration once the iteration has converged. The scaling W is the map
// of the cone onto itself with W f = W⁻¹ s = λ.
#include "validation/cone_solver.h"

enum { MAX_ITERATIONS = 40 };
// In m/s²: the slack, and the force per mass, that each cone starts with.
static const double kFirstSlack = 5, kFirstForce = 5;
// The iteration ends at this mean product of the two, and with this share of the first residual.
// A loaded contact then creeps by some micrometres a second.
static const double kConverged = 1e-3, kLeftOver = 1e-4;
// A step goes this share of the way to the nearest cone's surface.
static const double kStepShare = 0.98;

typedef struct {
  Vec3 slack, residual;  // the second is the acceleration less the slack
  Vec3 point;            // W is `size` times the hyperbolic rotation that takes (1, 0, 0) here
  double size;
  Vec3 lambda;
  double inverse_norm;  // of λ, in the cone's own measure
  Mat3 gain;            // (W² + softness)⁻¹
  Vec3 aim;             // the sum of the two steps, scaled to λ's space
  Vec3 step, scaled;    // of the force; and the same times W
} State;

typedef struct {
  Cone* cones;
  State* states;
  int count, body_count;
  Sparse* matrix;
  Vec3* motions;  // two per body
} Problem;

static inline double hyperbolic(Vec3 a, Vec3 b) {
  return a.x * b.x - a.y * b.y - a.z * b.z;
}

static inline Vec3 times(Vec3 a, Vec3 b) {
  return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 jordan_product(Vec3 a, Vec3 b) {
  return vec3(dot(a, b), a.x * b.y + b.x * a.y, a.x * b.z + b.x * a.z);
}

// The vector whose Jordan product with λ is `product`.
static inline Vec3 over_lambda(const State* s, Vec3 product) {
  const double x = hyperbolic(s->lambda, product) * square(s->inverse_norm), rate = 1 / s->lambda.x;
  return vec3(x, (product.y - x * s->lambda.y) * rate, (product.z - x * s->lambda.z) * rate);
}

static inline Vec3 scaled_by(const State* s, Vec3 v) {
  const Vec3 w = s->point;
  const double along = w.y * v.y + w.z * v.z, share = v.x + along / (1 + w.x);
  return scale(vec3(w.x * v.x + along, v.y + share * w.y, v.z + share * w.z), s->size);
}

// The inverse of the share of `step` at which λ reaches the cone's surface.
static inline double overshoot_of(const State* s, Vec3 step) {
  const Vec3 unit = scale(s->lambda, s->inverse_norm);
  const double along = hyperbolic(unit, step), share = (along + step.x) / (1 + unit.x);
  return (sqrt(square(step.y - share * unit.y) + square(step.z - share * unit.z)) - along) *
         s->inverse_norm;
}

static void find_scaling(const Cone* cone, State* s) {
  const double force = sqrt(hyperbolic(cone->force, cone->force)),
               slack = sqrt(hyperbolic(s->slack, s->slack));
  const Vec3 f = scale(cone->force, 1 / force), u = scale(s->slack, 1 / slack);
  const Vec3 w = s->point =
      scale(vec3(u.x + f.x, u.y - f.y, u.z - f.z), 1 / sqrt(2 + 2 * dot(f, u)));
  const double ratio = slack / force;
  s->size = sqrt(ratio);
  s->lambda = scaled_by(s, cone->force);
  s->inverse_norm = 1 / (s->size * force);
  Mat3 sum = outer(scale(w, 2 * ratio), w);
  sum.x.x += cone->softness.x - ratio;
  sum.y.y += cone->softness.y + ratio;
  sum.z.z += cone->softness.z + ratio;
  s->gain = mat_inverse(sum);
}

static bool factorize(Problem* p) {
  sparse_restore(p->matrix);
  LeverSum total = lever_sum_start(p->matrix);
  for (int c = 0; c < p->count; c++) {
    const Cone* cone = &p->cones[c];
    find_scaling(cone, &p->states[c]);
    const Mat3 spread = mat_mul(mat_mul(cone->frame, p->states[c].gain), transpose(cone->frame));
    lever_sum_add(&total, cone->levers, &spread);
  }
  lever_sum_flush(&total);
  return sparse_factorize(p->matrix);
}

// Newton's step toward each cone's aim. Returns the largest share of it that stays in all cones.
static double find_step(Problem* p) {
  for (int i = 0; i < 2 * p->body_count; i++) p->motions[i] = vec3(0, 0, 0);
  for (int c = 0; c < p->count; c++) {
    State* s = &p->states[c];
    s->step = mat_apply(s->gain, sub(scaled_by(s, s->aim), s->residual));
    levers_apply(p->cones[c].levers, mat_apply(p->cones[c].frame, s->step), p->motions);
  }
  sparse_solve(p->matrix, p->motions);
  double overshoot = 1;
  for (int c = 0; c < p->count; c++) {
    const Cone* cone = &p->cones[c];
    State* s = &p->states[c];
    const Vec3 relative =
        mat_apply_transposed(cone->frame, levers_gather(cone->levers, p->motions));
    s->step = sub(s->step, mat_apply(s->gain, relative));
    s->scaled = scaled_by(s, s->step);
    overshoot = greater(
        overshoot, greater(overshoot_of(s, s->scaled), overshoot_of(s, sub(s->aim, s->scaled))));
  }
  return 1 / overshoot;
}

static bool iterate(Problem* p) {
  double left = 1;
  for (int i = 0; i < MAX_ITERATIONS; i++) {
    double mean = 0, second_order = 0;
    for (int c = 0; c < p->count; c++)
      mean += dot(p->cones[c].force, p->states[c].slack) / (p->cones[c].mass * p->count);
    if (mean < kConverged && left < kLeftOver) return true;
    if (!factorize(p)) return false;
    for (int c = 0; c < p->count; c++) p->states[c].aim = neg(p->states[c].lambda);
    double t = find_step(p);
    for (int c = 0; c < p->count; c++) {
      State* s = &p->states[c];
      s->aim = jordan_product(s->scaled, sub(s->aim, s->scaled));
      second_order += s->aim.x / (p->cones[c].mass * p->count);
    }
    const double share = 1 - t + t * t * second_order / mean;
    const double target = greater(mean * share * share * share, kConverged / 4);
    for (int c = 0; c < p->count; c++) {
      State* s = &p->states[c];
      s->aim = sub(over_lambda(s, sub(vec3(target * p->cones[c].mass, 0, 0), s->aim)), s->lambda);
    }
    t = kStepShare * find_step(p);
    for (int c = 0; c < p->count; c++) {
      State* s = &p->states[c];
      p->cones[c].force = add_scaled(p->cones[c].force, s->step, t);
      s->slack = add_scaled(s->slack, scaled_by(s, sub(s->aim, s->scaled)), t);
      s->residual = scale(s->residual, 1 - t);
    }
    left *= 1 - t;
  }
  return false;
}

bool cones_solve(Arena* scratch, const Inertia* bodies, int body_count, Cone* cones, int count) {
  Problem p = {
      cones,      NEW_UNSET(scratch, State, count),          count,
      body_count, sparse_create(scratch, 2 * body_count, 0), NEW(scratch, Vec3, 2 * body_count)};
  for (Cone* cone = cones; cone < cones + count; cone++) {
    cone->force = vec3(kFirstForce * cone->mass, 0, 0);
    levers_apply(cone->levers, mat_apply(cone->frame, cone->force), p.motions);
  }
  for (int b = 0; b < body_count; b++) {
    Vec3* motion = p.motions + 2 * (ptrdiff_t)b;
    motion[0] = scale(motion[0], 1 / bodies[b].mass);
    motion[1] = mat_apply(mat_inverse(bodies[b].inertia), motion[1]);
    sparse_add(p.matrix, 2 * b, 2 * b, mat_scale(mat_identity(), bodies[b].mass));
    sparse_add(p.matrix, 2 * b + 1, 2 * b + 1, bodies[b].inertia);
  }
  sparse_save(p.matrix);
  for (int c = 0; c < count; c++) {
    const Cone* cone = &cones[c];
    const Vec3 relative = mat_apply_transposed(cone->frame, levers_gather(cone->levers, p.motions));
    p.states[c].slack = vec3(kFirstSlack, 0, 0);
    p.states[c].residual = sub(add(add(cone->offset, relative), times(cone->softness, cone->force)),
                               p.states[c].slack);
  }
  return count == 0 || iterate(&p);
}
