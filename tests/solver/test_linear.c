#include "harness/shapes.h"
#include "solver/linear/dense.h"
#include "solver/linear/least_squares.h"

enum { SIZE = 20 };

static Row random_row(Random* random, double weight) {
  Row row = {.value = random_normal(random), .weight = weight};
  int first = random_below(random, SIZE);
  for (int k = 0; k < 3; k++) row_add(&row, (first + 7 * k) % SIZE, random_direction(random));
  return row;
}

static double row_value(const Row* row, const Vec3* x) {
  double value = row->value;
  for (int k = 0; k < row->count; k++) value += dot(row->slope[k], x[row->unknown[k]]);
  return value;
}

static void add_to_dense(Dense* dense, const Row* row) {
  double slopes[3 * SIZE] = {0};
  for (int k = 0; k < 3 * row->count; k++)
    slopes[3 * row->unknown[k / 3] + k % 3] = component(row->slope[k / 3], k % 3);
  dense_add_row(dense, slopes, row->value, row->weight);
}

// The minimum also minimises the dense problem that holds just the bounds that it breaks.
static void test_sparse_and_dense_agree_with_bounds(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  Terms terms = {0};
  Dense dense = dense_create(arena, 3 * SIZE);
  for (int i = 0; i < SIZE; i++) {
    Spring spring = {1, {i}, {1}, random_direction(&random), 0.5};
    PUSH(arena, terms.springs, spring);
    for (int k = 0; k < 3; k++) dense_add_prior(&dense, 3 * i + k, component(spring.value, k), 0.5);
    PUSH(arena, terms.rows, random_row(&random, 2));
    add_to_dense(&dense, &terms.rows.items[i]);
    for (int k = 0; k < 2; k++) PUSH(arena, terms.bounds, random_row(&random, 100));
  }
  Vec3 x[SIZE];
  assert_true(least_squares(arena, &terms, 1, SIZE, (Effort){50, 1e-12}, x) > 1);
  int broken = 0;
  for (int i = 0; i < terms.bounds.count; i++) {
    if (row_value(&terms.bounds.items[i], x) >= 0) continue;
    add_to_dense(&dense, &terms.bounds.items[i]);
    broken++;
  }
  assert_true(broken > 5 && broken < 35);
  assert_true(dense_solve(&dense));
  for (int k = 0; k < 3 * SIZE; k++) assert_near(component(x[k / 3], k % 3), dense.vector[k], 1e-9);
}

static void test_a_singular_problem_is_refused(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Terms terms = {0};
  Vec3 x[2];
  PUSH(arena, terms.springs, (Spring){1, {0}, {1}, {1, 0, 0}, 1});
  assert_int_equal(least_squares(arena, &terms, 1, 2, (Effort){3, 0}, x), 0);
  Dense dense = dense_create(arena, 2);
  assert_false(dense_solve(&dense));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_sparse_and_dense_agree_with_bounds),
      SANDBOXED(test_a_singular_problem_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
