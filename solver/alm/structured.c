#include "solver/alm/structured.h"

#include "core/parallel.h"

typedef struct {
  Structured* system;
  bool* failed;  // per pair
} Elimination;

static void eliminate_pair(void* context, int p, Arena* scratch) {
  (void)scratch;
  const Elimination* e = context;
  PairBlock* pair = &e->system->pairs[p];
  e->failed[p] = !dense_eliminate(&pair->hessian, 3 * pair->count);
}

static bool factorize(Arena* scratch, Structured* system, int threads) {
  Elimination e = {system, NEW(scratch, bool, system->pair_count)};
  parallel_for(threads, system->pair_count, eliminate_pair, &e);
  for (int p = 0; p < system->pair_count; p++) {
    const PairBlock* pair = &system->pairs[p];
    if (e.failed[p]) return false;
    for (int i = 0; i < pair->count; i++) {
      for (int j = 0; j <= i; j++) {
        sparse_add(system->shapes, pair->vertices[i], pair->vertices[j],
                   dense_block(&pair->hessian, pair->count + i, pair->count + j));
      }
    }
  }
  return sparse_factorize(system->shapes);
}

// Copies a pair's unknowns between `x` and a flat array. Returns whether any is not zero.
static bool gather(const PairBlock* pair, const Vec3* x, double* flat) {
  bool any = false;
  for (int i = 0; i < 6 * pair->count; i++) {
    flat[i] = component(x[pair_block_unknown(pair, i / 3)], i % 3);
    any |= i < 3 * pair->count && flat[i] != 0;
  }
  return any;
}

static void scatter(const PairBlock* pair, const double* flat, int count, Vec3* x) {
  for (int k = 0; k < count; k++, flat += 3)
    x[pair_block_unknown(pair, k)] = vec3(flat[0], flat[1], flat[2]);
}

// x becomes A⁻¹·x.
static void apply_inverse(const Structured* system, double* flat, Vec3* x) {
  for (const PairBlock* pair = system->pairs; pair < system->pairs + system->pair_count; pair++) {
    if (!gather(pair, x, flat)) continue;
    dense_forward(&pair->hessian, 3 * pair->count, flat);
    scatter(pair, flat, 2 * pair->count, x);
  }
  sparse_solve(system->shapes, x);
  for (const PairBlock* pair = system->pairs; pair < system->pairs + system->pair_count; pair++) {
    gather(pair, x, flat);
    dense_backward(&pair->hessian, 3 * pair->count, flat);
    scatter(pair, flat, pair->count, x);
  }
}

static double inner(const Vec3* a, const Vec3* b, int size) {
  double sum = 0;
  for (int i = 0; i < size; i++) sum += dot(a[i], b[i]);
  return sum;
}

bool structured_solve(Arena* scratch, Structured* system, int threads, Vec3* step) {
  if (!factorize(scratch, system, threads)) return false;
  int widest = 0;
  for (int p = 0; p < system->pair_count; p++) widest = imax(widest, system->pairs[p].count);
  double* flat = NEW(scratch, double, 6 * widest);
  for (int i = 0; i < system->size; i++) step[i] = neg(system->gradient[i]);
  apply_inverse(system, flat, step);

  // step − A⁻¹·Jᵀ·(I + J·A⁻¹·Jᵀ)⁻¹·(J·step + values)
  Dense capacitance = dense_create(scratch, system->row_count);
  Vec3* work = NEW(scratch, Vec3, system->size);
  for (int r = 0; r < system->row_count; r++) {
    for (int i = 0; i < system->size; i++) work[i] = system->rows[r][i];
    apply_inverse(system, flat, work);
    for (int c = 0; c <= r; c++)
      capacitance.matrix[r * system->row_count + c] =
          (r == c) + inner(system->rows[c], work, system->size);
    capacitance.vector[r] = system->values[r] + inner(system->rows[r], step, system->size);
  }
  if (!dense_solve(&capacitance)) return false;
  for (int i = 0; i < system->size; i++) work[i] = vec3(0, 0, 0);
  for (int r = 0; r < system->row_count; r++) {
    for (int i = 0; i < system->size; i++)
      work[i] = add_scaled(work[i], system->rows[r][i], capacitance.vector[r]);
  }
  apply_inverse(system, flat, work);
  for (int i = 0; i < system->size; i++) step[i] = sub(step[i], work[i]);
  return isfinite(inner(step, step, system->size));
}
