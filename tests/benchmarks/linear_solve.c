// Solves one system of SPARCS both ways: structured, and by CHOLMOD on the assembled matrix.
//
// usage: bench_linear_solve SCENE.json [UNKNOWNS]
#include <cholmod.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../solver/options.h"
#include "perception/perception.h"
#include "scene_import/import.h"
#include "solver/alm/shrink.h"
#include "solver/alm/subproblem.h"
#include "solver/start/start.h"

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void add_block(cholmod_triplet* entries, int row, int col, Mat3 block) {
  for (int k = 0; k < 9; k++) {
    int i = 3 * row + k % 3, j = 3 * col + k / 3;
    if (row == col && i < j) continue;
    ((int*)entries->i)[entries->nnz] = imax(i, j);
    ((int*)entries->j)[entries->nnz] = imin(i, j);
    ((double*)entries->x)[entries->nnz++] = component(column(block, k / 3), k % 3);
  }
}

// The lower triangle of A, without the balance rows.
static cholmod_sparse* assemble_a(const Structured* system, cholmod_common* common) {
  int count = 0;
  const SparseBlock* shapes = sparse_blocks(system->shapes, &count);
  size_t blocks = (size_t)count, n = 3 * (size_t)system->size;
  for (int p = 0; p < system->pair_count; p++)
    blocks += (size_t)(system->pairs[p].count * (2 * system->pairs[p].count + 1));
  cholmod_triplet* entries = cholmod_allocate_triplet(n, n, 9 * blocks, -1, CHOLMOD_REAL, common);
  for (int i = 0; i < count; i++)
    add_block(entries, shapes[i].row, shapes[i].column, shapes[i].value);
  for (const PairBlock* pair = system->pairs; pair < system->pairs + system->pair_count; pair++) {
    for (int i = 0; i < 2 * pair->count; i++) {
      for (int j = 0; j <= i; j++)
        add_block(entries, pair_block_unknown(pair, i), pair_block_unknown(pair, j),
                  dense_block(&pair->hessian, i, j));
    }
  }
  cholmod_sparse* a = cholmod_triplet_to_sparse(entries, 0, common);
  cholmod_free_triplet(&entries, common);
  return a;
}

// The lower triangle of H = A + JᵀJ.
static cholmod_sparse* assemble(const Structured* system, cholmod_common* common) {
  size_t n = 3 * (size_t)system->size;
  cholmod_dense* rows = cholmod_zeros(n, (size_t)system->row_count, CHOLMOD_REAL, common);
  for (int r = 0; r < system->row_count; r++) {
    for (size_t i = 0; i < n; i++)
      ((double*)rows->x)[(size_t)r * n + i] = component(system->rows[r][i / 3], (int)(i % 3));
  }
  cholmod_sparse* parts[4] = {cholmod_dense_to_sparse(rows, true, common)};
  parts[1] = cholmod_aat(parts[0], NULL, 0, 1, common);
  parts[2] = cholmod_copy(parts[1], -1, 1, common);
  parts[3] = assemble_a(system, common);
  cholmod_sparse* h =
      cholmod_add(parts[2], parts[3], (double[]){1, 0}, (double[]){1, 0}, true, true, common);
  for (int i = 0; i < 4; i++) cholmod_free_sparse(&parts[i], common);
  cholmod_free_dense(&rows, common);
  return h;
}

// With CHOLMOD's own choice of ordering and of supernodes. Assembly is not timed.
static double solve_generally(const Structured* system, Vec3* step) {
  cholmod_common common;
  cholmod_start(&common);
  cholmod_sparse* h = assemble(system, &common);
  cholmod_dense* downhill = cholmod_zeros(h->nrow, 1, CHOLMOD_REAL, &common);
  Vec3* b = downhill->x;
  for (int i = 0; i < system->size; i++) {
    b[i] = neg(system->gradient[i]);
    for (int r = 0; r < system->row_count; r++)
      b[i] = add_scaled(b[i], system->rows[r][i], -system->values[r]);
  }
  double start = seconds_now();
  cholmod_factor* factor = cholmod_analyze(h, &common);
  cholmod_factorize(h, factor, &common);
  cholmod_dense* x = cholmod_solve(CHOLMOD_A, factor, downhill, &common);
  double seconds = seconds_now() - start;
  for (int i = 0; i < system->size; i++) step[i] = ((Vec3*)x->x)[i];
  cholmod_free_dense(&x, &common);
  cholmod_free_dense(&downhill, &common);
  cholmod_free_factor(&factor, &common);
  cholmod_free_sparse(&h, &common);
  cholmod_finish(&common);
  return seconds;
}

// The scene's first subproblem, with the clamp widened until it has this many unknowns.
static bool find_subproblem(Arena* arena, Scene* scene, int unknowns, Subproblem* problem) {
  double* clamps = NEW(arena, double, scene->body_count);
  for (int step = 0; step < 40; step++) {
    Arena mark = *arena;
    for (int b = 0; b < scene->body_count; b++) clamps[b] = 3e-3 * pow(1.1, step);
    if (!subproblem_create(arena, scene, (Continuation){clamps, 2e4, 100}, NULL, problem))
      return false;
    if (3 * lagrangian_linearize(arena, &problem->problem, &problem->at, 1).size >= unknowns)
      return true;
    arena_rewind(arena, mark);
  }
  return false;
}

static bool run(Arena* arena, const char* path, int unknowns, Error* error) {
  Frames frames;
  Observation observation;
  Scene scene = {.options = kSolverOptions};
  Subproblem s;
  if (!import_scene(arena, path, (ImportOptions){0}, &frames, error) ||
      !perceive(arena, &frames, (PerceptionOptions){0}, &observation, error) ||
      !start_scene(arena, arena_child(arena), &observation, &scene, error))
    return false;
  if (!shrink_apart(arena, &scene, 0.3e-3) || !find_subproblem(arena, &scene, unknowns, &s)) {
    return FAIL(error, ERROR_INPUT, "%s: gives no system of %d unknowns", path, unknowns);
  }
  Structured system = lagrangian_linearize(arena, &s.problem, &s.at, 1);
  Vec3 *ours = NEW(arena, Vec3, system.size), *general = NEW(arena, Vec3, system.size);
  double general_seconds = solve_generally(&system, general), start = seconds_now();
  if (!structured_solve(arena, &system, 0, ours))
    return FAIL(error, ERROR_INTERNAL, "the system is singular");
  double seconds = seconds_now() - start, difference = 0, size = 0;
  for (int i = 0; i < system.size; i++) {
    difference += distance2(ours[i], general[i]);
    size += norm2(general[i]);
  }
  printf("%d unknowns (%d of friction), %d pairs, %d balance rows\n", 3 * system.size,
         3 * (system.size - system.shape_count), system.pair_count, system.row_count);
  printf("general %.3f s, structured %.3f s: %.1f times as fast; relative difference %.1e\n",
         general_seconds, seconds, general_seconds / seconds, sqrt(difference / size));
  return true;
}

int main(int argc, char** argv) {
  Arena arena = {0};
  Error error = {.message = "usage: bench_linear_solve SCENE.json [UNKNOWNS]"};
  bool ran =
      argc > 1 && run(&arena, argv[1], argc > 2 ? (int)strtol(argv[2], NULL, 10) : 20000, &error);
  if (!ran) fprintf(stderr, "%s\n", error.message);
  arena_release(&arena);
  return ran ? 0 : 2;
}
