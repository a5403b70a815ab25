#include "solver/linear/least_squares.h"

#include "core/parallel.h"

// The line search looks no farther than this many steps.
static const double kLongestStep = 2;

typedef struct {
  const Row* row;
  double value, rate;  // at x, and along the step
  bool active;
} Bound;

// One block's part of the work.
typedef struct {
  Block block;
  Arena* arena;
  Sparse* hessian;    // its saved values are those of the two-sided terms
  Vec3* gradient;     // of the two-sided terms, at x
  Mat3* complement;   // row by row; only the lower triangle
  Vec3 *step, *bend;  // `bend` is the Hessian times the step
  Bound* bounds;
  int bound_count;
  bool is_singular;

  // Of the step.
  double slope, curvature;  // of the two-sided terms
  LIST(Bound) violated;     // the bounds that cost anything along it
  bool is_final;            // it keeps every bound on its side
} BlockWork;

typedef struct {
  BlockWork* work;
  int count, shared_count;
  SolveLimits limits;
  Sparse* coupling;  // the sum of the complements
  Vec3* shared;
} Problem;

static void assemble(BlockWork* s) {
  const Block* block = &s->block;
  s->hessian = sparse_create(s->arena, block->size, block->border);
  s->gradient = NEW(s->arena, Vec3, block->size);
  s->step = NEW(s->arena, Vec3, block->size);
  s->bend = NEW(s->arena, Vec3, block->size);
  s->complement = NEW(s->arena, Mat3, block->border * block->border);
  s->bound_count = block->terms->bounds.count;
  s->bounds = NEW(s->arena, Bound, s->bound_count);
  for (int i = 0; i < block->size; i++) block->x[i] = vec3(0, 0, 0);
  terms_linearize(block->terms, block->x, s->hessian, s->gradient);
  for (int i = 0; i < s->bound_count; i++) {
    const Row* row = &block->terms->bounds.items[i];
    row_linearize(row, 0, 0, s->hessian, s->gradient);
    s->bounds[i] = (Bound){.row = row, .value = row->value};
  }
  sparse_save(s->hessian);
}

// Newton's step with the bounds that are violated at x, condensed onto the shared unknowns. The
// factor is kept while those bounds stay the same. Leaves the Hessian at its saved values.
static void condense(void* context, int index, Arena* scratch) {
  (void)scratch;
  BlockWork* s = &((Problem*)context)->work[index];
  bool is_stale = !s->hessian;
  if (is_stale) assemble(s);
  for (int i = 0; i < s->block.size; i++) s->step[i] = neg(s->gradient[i]);
  for (Bound* bound = s->bounds; bound < s->bounds + s->bound_count; bound++) {
    is_stale |= bound->active != (bound->value < 0);
    bound->active = bound->value < 0;
    if (bound->active)
      row_linearize(bound->row, -bound->value, bound->row->weight, s->hessian, s->step);
  }
  s->is_singular = is_stale && !sparse_factorize(s->hessian);
  if (s->is_singular) return;
  for (int i = 0; i < s->block.border && is_stale; i++) {
    for (int j = 0; j <= i; j++)
      s->complement[i * s->block.border + j] = sparse_complement(s->hessian, i, j);
  }
  sparse_restore(s->hessian);
  sparse_condense(s->hessian, s->step);
}

static bool solve_shared(Problem* p) {
  sparse_restore(p->coupling);
  for (int i = 0; i < p->shared_count; i++) p->shared[i] = vec3(0, 0, 0);
  for (const BlockWork* s = p->work; s < p->work + p->count; s++) {
    if (s->is_singular) return false;
    const int border = s->block.border, *shared = s->block.shared;
    for (int i = 0; i < border; i++) {
      p->shared[shared[i]] = add(p->shared[shared[i]], s->step[s->block.size - border + i]);
      for (int j = 0; j <= i; j++)
        sparse_add(p->coupling, shared[i], shared[j], s->complement[i * border + j]);
    }
  }
  if (p->shared_count == 0) return true;
  if (!sparse_factorize(p->coupling)) return false;
  sparse_solve(p->coupling, p->shared);
  return true;
}

// Completes the step from the shared unknowns, and measures the cost along it.
static void expand(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Problem* p = context;
  BlockWork* s = &p->work[index];
  for (int i = 0; i < s->block.border; i++)
    s->step[s->block.size - s->block.border + i] = p->shared[s->block.shared[i]];
  sparse_expand(s->hessian, s->step);
  sparse_multiply(s->hessian, s->step, s->bend);
  s->slope = s->curvature = 0;
  for (int i = 0; i < s->block.size; i++) {
    s->slope += dot(s->gradient[i], s->step[i]);
    s->curvature += dot(s->bend[i], s->step[i]);
  }
  s->is_final = true;
  s->violated.count = 0;
  for (Bound* bound = s->bounds; bound < s->bounds + s->bound_count; bound++) {
    bound->rate = 0;
    for (int k = 0; k < bound->row->count; k++)
      bound->rate += dot(bound->row->slope[k], s->step[bound->row->unknown[k]]);
    const double value = bound->value + bound->rate;
    s->is_final &= bound->active ? value <= p->limits.tolerance : value >= -p->limits.tolerance;
    if (bound->active || bound->value + kLongestStep * bound->rate < 0)
      PUSH(s->arena, s->violated, *bound);
  }
}

// The share of the step with the least cost, by bisection on the cost's derivative.
static double line_search(const Problem* p) {
  double low = 0, high = kLongestStep;
  for (int halving = 0; halving < 20; halving++) {
    double t = (low + high) / 2, derivative = 0;
    for (const BlockWork* s = p->work; s < p->work + p->count; s++) {
      derivative += s->slope + t * s->curvature;
      for (int i = 0; i < s->violated.count; i++) {
        const Bound* bound = &s->violated.items[i];
        derivative += bound->row->weight * lesser(bound->value + t * bound->rate, 0) * bound->rate;
      }
    }
    *(derivative < 0 ? &low : &high) = t;
  }
  return high;
}

static void advance(BlockWork* s, double t) {
  for (int i = 0; i < s->block.size; i++) {
    s->block.x[i] = add_scaled(s->block.x[i], s->step[i], t);
    s->gradient[i] = add_scaled(s->gradient[i], s->bend[i], t);
  }
  for (int i = 0; i < s->bound_count; i++) s->bounds[i].value += t * s->bounds[i].rate;
}

int least_squares(Arena* scratch, const Block* blocks, int count, SolveLimits limits) {
  Problem p = {.work = NEW(scratch, BlockWork, count), .count = count, .limits = limits};
  for (int i = 0; i < count; i++) {
    p.work[i] = (BlockWork){.block = blocks[i], .arena = arena_child(scratch)};
    for (int k = 0; k < blocks[i].border; k++)
      p.shared_count = imax(p.shared_count, blocks[i].shared[k] + 1);
  }
  p.coupling = sparse_create(scratch, p.shared_count, 0);
  p.shared = NEW(scratch, Vec3, p.shared_count);
  for (int solves = 1;; solves++) {
    parallel_for(limits.threads, count, condense, &p);
    if (!solve_shared(&p)) return 0;
    parallel_for(limits.threads, count, expand, &p);
    bool is_final = true;
    for (int i = 0; i < count; i++) {
      if (!isfinite(p.work[i].curvature)) return 0;
      is_final &= p.work[i].is_final;
    }
    const double t = is_final ? 1 : line_search(&p);
    for (int i = 0; i < count; i++) advance(&p.work[i], t);
    if (is_final || solves == limits.max_solves) return solves;
  }
}
