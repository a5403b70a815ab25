// Solves the first system of SPARCS on a scene's largest island in two ways: by tiles, and by
// CHOLMOD on the Gauss–Newton matrix, in which the balance rows are multiplied out.
//
// usage: bench_linear_solve SCENE.json
#include <cholmod.h>
#include <stdio.h>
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

// The system's A, J and B, with the unknowns and the rows numbered apart.
enum { PART_A, PART_J, PART_B };

static cholmod_sparse* assemble_part(const Lagrangian* problem, const Step* step, const int* places,
                                     const size_t sizes[2], int part, cholmod_common* common) {
  size_t count = 0;
  for (int p = 0; p < step->part_count; p++) count += 32 * (size_t)step->parts[p].count;
  cholmod_triplet* triplet = cholmod_allocate_triplet(sizes[part != PART_A], sizes[part == PART_B],
                                                      count, 0, CHOLMOD_REAL, common);
  for (const TileEntries* own = step->parts; own < step->parts + step->part_count; own++) {
    for (const TileEntry* e = own->items; e < own->items + own->count; e++) {
      for (int k = 0; k < (e->row == e->column ? 16 : 32); k++) {
        const int ends[2] = {4 * e->row + k / 4 % 4, 4 * e->column + k % 4}, i = ends[k / 16],
                  j = ends[1 - k / 16];
        const double value = e->tile.rows[k / 4 % 4][k % 4];
        if (value == 0 || problem->is_row[i / 4] != (part != PART_A) ||
            problem->is_row[j / 4] != (part == PART_B))
          continue;
        ((int*)triplet->i)[triplet->nnz] = places[i];
        ((int*)triplet->j)[triplet->nnz] = places[j];
        ((double*)triplet->x)[triplet->nnz++] = part == PART_B ? -value : value;
      }
    }
  }
  cholmod_sparse* matrix = cholmod_triplet_to_sparse(triplet, 0, common);
  cholmod_free_triplet(&triplet, common);
  return matrix;
}

// H = A + JᵀB⁻¹J. Adds to the unknowns' right side JᵀB⁻¹ times that of the rows.
static cholmod_sparse* multiply_out(cholmod_sparse* const parts[3], cholmod_dense* const sides[2],
                                    cholmod_common* common) {
  double one[2] = {1, 0};
  parts[PART_B]->stype = 1;
  cholmod_factor* factor = cholmod_analyze(parts[PART_B], common);
  cholmod_factorize(parts[PART_B], factor, common);
  cholmod_sparse* work[4] = {cholmod_spsolve(CHOLMOD_A, factor, parts[PART_J], common),
                             cholmod_transpose(parts[PART_J], 1, common)};
  work[2] = cholmod_ssmult(work[1], work[0], 0, true, true, common);
  work[3] = cholmod_add(parts[PART_A], work[2], one, one, true, true, common);
  cholmod_sdmult(work[0], true, one, one, sides[1], sides[0], common);
  cholmod_sparse* h = cholmod_copy(work[3], 1, 1, common);
  for (int i = 0; i < 4; i++) cholmod_free_sparse(&work[i], common);
  cholmod_free_factor(&factor, common);
  return h;
}

// With CHOLMOD's own choice of ordering and of supernodes. Assembly is not timed.
static double solve_generally(Arena* arena, const Lagrangian* problem, const Step* step, Quad* x) {
  cholmod_common common;
  cholmod_start(&common);
  int* places = NEW(arena, int, 4 * problem->size);
  size_t sizes[2] = {0, 0};
  for (int i = 0; i < 4 * problem->size; i++) places[i] = (int)sizes[problem->is_row[i / 4]]++;
  cholmod_sparse* parts[3];
  for (int k = 0; k < 3; k++) parts[k] = assemble_part(problem, step, places, sizes, k, &common);
  cholmod_dense* sides[2];
  for (int k = 0; k < 2; k++) sides[k] = cholmod_zeros(sizes[k], 1, CHOLMOD_REAL, &common);
  for (int i = 0; i < 4 * problem->size; i++)
    ((double*)sides[problem->is_row[i / 4]]->x)[places[i]] = step->x[i / 4][i % 4];
  cholmod_sparse* h = multiply_out(parts, sides, &common);

  const double start = seconds_now();
  cholmod_factor* factor = cholmod_analyze(h, &common);
  cholmod_factorize(h, factor, &common);
  cholmod_dense* solution = cholmod_solve(CHOLMOD_A, factor, sides[0], &common);
  const double seconds = seconds_now() - start;

  for (int i = 0; i < 4 * problem->size; i++)
    if (!problem->is_row[i / 4]) x[i / 4][i % 4] = ((double*)solution->x)[places[i]];
  printf("%zu unknowns, %zu rows, %d pairs\n", sizes[0], sizes[1], problem->coupling_count);
  for (int k = 0; k < 3; k++) cholmod_free_sparse(&parts[k], &common);
  for (int k = 0; k < 2; k++) cholmod_free_dense(&sides[k], &common);
  cholmod_free_dense(&solution, &common);
  cholmod_free_factor(&factor, &common);
  cholmod_free_sparse(&h, &common);
  cholmod_finish(&common);
  return seconds;
}

static bool run(Arena* arena, const char* path, Error* error) {
  Frames frames;
  Observation observation;
  Scene scene = {.options = kSolverOptions};
  if (!import_scene(arena, path, (ImportOptions){0}, &frames, error) ||
      !perceive(arena, &frames, (PerceptionOptions){0}, &observation, error) ||
      !start_scene(arena, arena_child(arena), &observation, &scene, error))
    return false;
  if (!shrink_apart(arena, &scene, kShrunkGap * scene.units.clearance))
    return FAIL(error, ERROR_INPUT, "%s: shrinking could not part the bodies", path);
  AlmMemory memory = alm_memory_create(arena, &scene, kFirstClamp * scene.units.noise);
  alm_update_pairs(arena, &memory);
  const AlmIslands islands = alm_islands(arena, &memory);
  if (!islands.count) return FAIL(error, ERROR_INPUT, "%s: has no objects", path);
  const Subproblem s = subproblem_create(arena, &memory, islands.items[0], kFirstAlmPenalty, true);
  double* dampings = NEW(arena, double, s.problem.body_count);
  for (int i = 0; i < s.problem.body_count; i++) dampings[i] = kFirstDamping;
  Step step = lagrangian_linearize(arena, &s.problem, &s.at, dampings, NULL);

  Quad* general = NEW(arena, Quad, s.problem.size);
  const double general_seconds = solve_generally(arena, &s.problem, &step, general),
               start = seconds_now();
  if (!step_solve(arena, &s.problem, &step))
    return FAIL(error, ERROR_INTERNAL, "the system is singular");
  double seconds = seconds_now() - start, difference = 0, size = 0;
  for (int i = 0; i < 4 * s.problem.size; i++) {
    if (s.problem.is_row[i / 4]) continue;
    difference += square(step.x[i / 4][i % 4] - general[i / 4][i % 4]);
    size += square(general[i / 4][i % 4]);
  }
  printf("general %.4f s, structured %.4f s: %.1f times as fast; relative difference %.1e\n",
         general_seconds, seconds, general_seconds / seconds, sqrt(difference / size));
  return true;
}

int main(int argc, char** argv) {
  Arena arena = {0};
  Error error = {.message = "usage: bench_linear_solve SCENE.json"};
  const bool ran = argc == 2 && run(&arena, argv[1], &error);
  if (!ran) fprintf(stderr, "%s\n", error.message);
  arena_release(&arena);
  return ran ? 0 : 2;
}
