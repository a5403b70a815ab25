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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_trimmed_mean_leaves_out_the_greatest_values),
      cmocka_unit_test(test_the_trimmed_mean_of_no_values_is_zero),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
