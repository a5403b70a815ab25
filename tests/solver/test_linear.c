#include "geometry/random.h"
#include "harness/shapes.h"
#include "solver/linear/dense.h"
#include "solver/linear/least_squares.h"

enum { SIZE = 20 };
// Each block has OWN unknowns, and all of the SHARED ones but one, in an order of its own.
enum { PIECES = 4, OWN = 4, SHARED = SIZE - PIECES * OWN, LOCAL = OWN + SHARED - 1 };

static Row random_row(Random* random, double weight) {
  Row row = {.value = random_normal(random), .weight = weight};
  int first = random_below(random, LOCAL);
  for (int k = 0; k < 3; k++) row_add(&row, (first + 2 * k) % LOCAL, random_direction(random));
  return row;
}

static void add_to_dense(Dense* dense, Row row) {
  double slopes[3 * SIZE] = {0};
  for (int k = 0; k < 3 * row.count; k++)
    slopes[3 * row.unknown[k / 3] + k % 3] = component(row.slope[k / 3], k % 3);
  dense_add_row(dense, slopes, row.value, row.weight);
}

static Row in_whole(Row row, int block) {
  for (int k = 0; k < row.count; k++) {
    const int i = row.unknown[k];
    row.unknown[k] = i < OWN ? block * OWN + i : PIECES * OWN + (block + i) % SHARED;
  }
  return row;
}

static Block random_piece(Arena* arena, Random* random, int block, Dense* dense) {
  Terms* terms = NEW(arena, Terms, 1);
  int* shared = NEW(arena, int, LOCAL - OWN);
  for (int i = 0; i < LOCAL; i++) {
    const int whole = in_whole((Row){.count = 1, .unknown = {i}}, block).unknown[0];
    if (i >= OWN) shared[i - OWN] = whole - PIECES * OWN;
    Spring spring = {1, {i}, {1}, random_direction(random), 0.5};
    PUSH(arena, terms->springs, spring);
    for (int k = 0; k < 3; k++)
      dense_add_prior(dense, 3 * whole + k, component(spring.value, k), 0.5);
    PUSH(arena, terms->rows, random_row(random, 2));
    add_to_dense(dense, in_whole(terms->rows.items[i], block));
    for (int k = 0; k < 2; k++) PUSH(arena, terms->bounds, random_row(random, 100));
  }
  return (Block){terms, LOCAL, LOCAL - OWN, shared, NEW(arena, Vec3, LOCAL)};
}

// The minimum also minimises the dense problem that holds just the bounds that it breaks.
static void test_pieces_and_one_dense_system_agree_with_bounds(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  Dense dense = dense_create(arena, 3 * SIZE);
  Block pieces[PIECES];
  for (int p = 0; p < PIECES; p++) pieces[p] = random_piece(arena, &random, p, &dense);
  assert_true(least_squares(arena, pieces, PIECES, (SolveLimits){50, 1e-12, 2}) > 1);
  int broken = 0;
  for (int i = 0; i < PIECES * 2 * LOCAL; i++) {
    const Row* bound = &pieces[i % PIECES].terms->bounds.items[i / PIECES];
    if (row_at(bound, pieces[i % PIECES].x) >= 0) continue;
    add_to_dense(&dense, in_whole(*bound, i % PIECES));
    broken++;
  }
  assert_true(broken > 5 && broken < 50);
  assert_true(dense_solve(&dense));
  for (int i = 0; i < PIECES * LOCAL; i++) {
    const int whole = in_whole((Row){.count = 1, .unknown = {i % LOCAL}}, i / LOCAL).unknown[0];
    for (int k = 0; k < 3; k++)
      assert_near(component(pieces[i / LOCAL].x[i % LOCAL], k), dense.vector[3 * whole + k], 1e-9);
  }
}

// Bands of several widths, with a few far links, give panels from one block wide to the whole.
static void test_a_sparse_solve_inverts_the_product(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {2};
  for (int size = 1; size < 150; size += 1 + size / 3) {
    Sparse* matrix = sparse_create(arena, size, 0);
    Vec3 *x = NEW(arena, Vec3, size), *product = NEW(arena, Vec3, size);
    const int band = 1 + random_below(&random, 12);
    for (int i = 0; i < size; i++) {
      x[i] = random_direction(&random);
      sparse_add_isotropic(matrix, 1, &i, (double[]){1}, 0.1);
      for (int link = 0; link < 3; link++) {
        const int other = (i + random_below(&random, link || i % 5 ? band : size)) % size;
        const Vec3 parts[2] = {random_direction(&random), random_direction(&random)};
        sparse_add_outer(matrix, 1 + (other != i), (int[]){i, other}, parts, 3);
      }
    }
    sparse_multiply(matrix, x, product);
    assert_true(sparse_factorize(matrix));
    sparse_solve(matrix, product);
    for (int i = 0; i < size; i++) assert_near(distance(product[i], x[i]), 0, 1e-10);
    sparse_add(matrix, size / 2, size / 2, mat_scale(mat_identity(), -100));
    assert_false(sparse_factorize(matrix));
  }
}

static void test_a_singular_problem_is_refused(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Terms terms = {0};
  Vec3 x[2];
  PUSH(arena, terms.springs, (Spring){1, {0}, {1}, {1, 0, 0}, 1});
  assert_int_equal(
      least_squares(arena, &(Block){.terms = &terms, .size = 2, .x = x}, 1, (SolveLimits){3, 0, 1}),
      0);
  Dense dense = dense_create(arena, 2);
  assert_false(dense_solve(&dense));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_pieces_and_one_dense_system_agree_with_bounds),
      SANDBOXED(test_a_sparse_solve_inverts_the_product),
      SANDBOXED(test_a_singular_problem_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
