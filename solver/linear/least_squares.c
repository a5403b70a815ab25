#include "solver/linear/least_squares.h"

typedef struct {
  const Row* row;
  double value, rate;  // at x, and along the step
  bool active;
} Bound;

typedef struct {
  int size;
  Sparse* hessian;  // its saved values are those of the two-sided terms
  Vec3* gradient;   // of the two-sided terms, at x
  LIST(Bound) bounds;
} Problem;

static void add_row(Sparse* hessian, Vec3* gradient, const Row* row, double value, double weight) {
  for (int i = 0; i < row->count; i++) {
    Vec3 weighted = scale(row->slope[i], weight);
    gradient[row->unknown[i]] = add_scaled(gradient[row->unknown[i]], weighted, value);
    for (int j = i; j < row->count; j++) {
      sparse_add(hessian, row->unknown[i], row->unknown[j], outer(weighted, row->slope[j]));
    }
  }
}

static void add_spring(Sparse* hessian, Vec3* gradient, const Spring* spring, Vec3 value) {
  for (int i = 0; i < spring->count; i++) {
    double weighted = spring->weight * spring->factor[i];
    gradient[spring->unknown[i]] = add_scaled(gradient[spring->unknown[i]], value, weighted);
    for (int j = i; j < spring->count; j++) {
      sparse_add(hessian, spring->unknown[i], spring->unknown[j],
                 mat_scale(mat_identity(), weighted * spring->factor[j]));
    }
  }
}

double terms_cost(const Terms* terms, const Vec3* x) {
  double cost = 0;
  for (int i = 0; i < terms->rows.count; i++)
    cost += terms->rows.items[i].weight * square(row_at(&terms->rows.items[i], x));
  for (int i = 0; i < terms->springs.count; i++)
    cost += terms->springs.items[i].weight * norm2(spring_at(&terms->springs.items[i], x));
  return cost;
}

void terms_linearize(const Terms* terms, const Vec3* x, Sparse* hessian, Vec3* gradient) {
  for (int i = 0; i < terms->springs.count; i++) {
    const Spring* spring = &terms->springs.items[i];
    add_spring(hessian, gradient, spring, spring_at(spring, x));
  }
  for (int i = 0; i < terms->rows.count; i++) {
    const Row* row = &terms->rows.items[i];
    add_row(hessian, gradient, row, row_at(row, x), row->weight);
  }
}

static Problem assemble(Arena* scratch, const Terms* groups, int group_count, int size,
                        const Vec3* x) {
  Problem p = {size, sparse_create(scratch, size), NEW(scratch, Vec3, size), {0}};
  for (const Terms* terms = groups; terms < groups + group_count; terms++) {
    terms_linearize(terms, x, p.hessian, p.gradient);
    for (int i = 0; i < terms->bounds.count; i++) {
      const Row* row = &terms->bounds.items[i];
      add_row(p.hessian, p.gradient, row, 0, 0);
      PUSH(scratch, p.bounds, (Bound){.row = row, .value = row->value});
    }
  }
  sparse_save(p.hessian);
  return p;
}

// Newton's step with the bounds that are broken at x. Leaves the Hessian at its saved values.
static bool newton_step(Problem* p, Vec3* step) {
  for (int i = 0; i < p->size; i++) step[i] = p->gradient[i];
  for (int i = 0; i < p->bounds.count; i++) {
    Bound* bound = &p->bounds.items[i];
    bound->active = bound->value < 0;
    if (bound->active) add_row(p->hessian, step, bound->row, bound->value, bound->row->weight);
  }
  if (!sparse_factorize(p->hessian)) return false;
  sparse_restore(p->hessian);
  sparse_solve(p->hessian, step);
  for (int i = 0; i < p->size; i++) step[i] = neg(step[i]);
  for (int i = 0; i < p->bounds.count; i++) {
    Bound* bound = &p->bounds.items[i];
    bound->rate = 0;
    for (int k = 0; k < bound->row->count; k++)
      bound->rate += dot(bound->row->slope[k], step[bound->row->unknown[k]]);
  }
  return true;
}

// Whether the whole step keeps every bound on its side, and so is the minimum.
static bool step_is_final(const Problem* p, double tolerance) {
  for (int i = 0; i < p->bounds.count; i++) {
    const Bound* bound = &p->bounds.items[i];
    double value = bound->value + bound->rate;
    if (bound->active ? value > tolerance : value < -tolerance) return false;
  }
  return true;
}

// The share of the step with the least cost, by bisection on the cost's derivative.
static double line_search(const Problem* p, double slope, double curvature) {
  double low = 0, high = 2;
  for (int halving = 0; halving < 20; halving++) {
    double t = (low + high) / 2, derivative = slope + t * curvature;
    for (int i = 0; i < p->bounds.count; i++) {
      const Bound* bound = &p->bounds.items[i];
      derivative += bound->row->weight * lesser(bound->value + t * bound->rate, 0) * bound->rate;
    }
    *(derivative < 0 ? &low : &high) = t;
  }
  return high;
}

int least_squares(Arena* scratch, const Terms* groups, int group_count, int size, Effort effort,
                  Vec3* x) {
  for (int i = 0; i < size; i++) x[i] = vec3(0, 0, 0);
  Problem p = assemble(scratch, groups, group_count, size, x);
  Vec3 *step = NEW(scratch, Vec3, size), *bend = NEW(scratch, Vec3, size);

  for (int solves = 1;; solves++) {
    if (!newton_step(&p, step)) return 0;
    sparse_multiply(p.hessian, step, bend);
    double slope = 0, curvature = 0;
    for (int i = 0; i < size; i++) {
      slope += dot(p.gradient[i], step[i]);
      curvature += dot(bend[i], step[i]);
    }
    if (!isfinite(curvature)) return 0;
    bool final = step_is_final(&p, effort.tolerance);
    double t = final ? 1 : line_search(&p, slope, curvature);
    for (int i = 0; i < size; i++) {
      x[i] = add_scaled(x[i], step[i], t);
      p.gradient[i] = add_scaled(p.gradient[i], bend[i], t);
    }
    for (int i = 0; i < p.bounds.count; i++) p.bounds.items[i].value += t * p.bounds.items[i].rate;
    if (final || solves == effort.max_solves) return solves;
  }
}
