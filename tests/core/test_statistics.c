#include <stdlib.h>

#include "core/random.h"
#include "core/statistics.h"
#include "harness/sandbox.h"

static void test_a_trimmed_mean_leaves_out_the_greatest_values(void** state) {
  (void)state;
  double values[] = {100, 3, 1, 2};
  assert_near(trimmed_mean(values, 4, 0.75, 1), 2, 1e-12);
  assert_near(trimmed_mean(values, 4, 0.5, 2), 2.5, 1e-12);
  assert_near(trimmed_mean(values, 4, 0.01, 1), 1, 1e-12);
}

static void test_the_trimmed_mean_of_no_values_is_zero(void** state) {
  (void)state;
  double beyond = 7;
  assert_near(trimmed_mean(&beyond, 0, 0.9, 1), 0, 0);
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void test_sorting_and_selecting_agree_with_qsort(void** state) {
  (void)state;
  Random random = {1};
  for (int round = 0; round < 300; round++) {
    Arena arena = {0};
    const int count = 1 + round, kinds = 1 << round % 12;
    double* keys = NEW(&arena, double, count);
    for (int i = 0; i < count; i++) keys[i] = random_below(&random, kinds);
    double *due = COPY(&arena, double, keys, count), *sorted = COPY(&arena, double, keys, count);
    qsort(due, (size_t)count, sizeof *due, ascending);
    sort_ascending(sorted, count);
    assert_memory_equal(sorted, due, (size_t)count * sizeof *due);

    const int* order = ascending_order(&arena, keys, count);
    for (int i = 0; i < count; i++) {
      assert_near(keys[order[i]], due[i], 0);
      assert_true(i == 0 || due[i] > due[i - 1] || order[i] > order[i - 1]);
    }
    const double share = random_uniform(&random, 0, 1);
    assert_near(quantile(keys, count, share), due[lround(share * (count - 1))], 0);
    arena_release(&arena);
  }
}

static void test_values_that_are_no_numbers_are_kept_by_a_sort(void** state) {
  (void)state;
  double values[100];
  for (int i = 0; i < 100; i++) values[i] = i % 2 ? NAN : (double)-i;
  sort_ascending(values, 100);
  int numbers = 0;
  for (int i = 0; i < 100; i++) numbers += !isnan(values[i]);
  assert_int_equal(numbers, 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_trimmed_mean_leaves_out_the_greatest_values),
      cmocka_unit_test(test_the_trimmed_mean_of_no_values_is_zero),
      cmocka_unit_test(test_sorting_and_selecting_agree_with_qsort),
      cmocka_unit_test(test_values_that_are_no_numbers_are_kept_by_a_sort),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
