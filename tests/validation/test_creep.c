#include "harness/sandbox.h"
#include "validation/creep.h"

enum { SAMPLES = 201 };
static const double kInterval = 0.01, kArm = 0.1;

// Of a point at the end of an arm, which turns so that the point covers `path(t)`.
static Creep creep_of(double (*path)(double)) {
  Vec3 points[] = {{0, 0, 0}, {kArm, 0, 0}};
  Affine poses[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    poses[i] = (Affine){rotation_from_vector(vec3(0, 0, path(i * kInterval) / kArm)), {1, 2, 3}};
  return creep_measure((Outline){points, 2}, poses, SAMPLES, kInterval);
}

static double jitter(double t) {
  return 2e-5 * sin(91 * t);
}

static double jitter_and_creep(double t) {
  return jitter(t) + 5e-5 * t;
}

static double transient(double t) {
  return 2e-4 * (1 - exp(-t / 0.2));
}

static double toppling(double t) {
  return 1e-7 * exp(2 * t);
}

static double barely_gaining(double t) {
  return 1e-6 * exp(0.4 * t);
}

static void test_creep_shows_through_jitter(void** state) {
  (void)state;
  Creep creep = creep_of(jitter_and_creep);
  assert_true(fabs(creep.rate - 5e-5) < 5e-6);
  assert_int_equal(creep.trend, TREND_STEADY);
}

static void test_jitter_and_a_transient_are_no_creep(void** state) {
  (void)state;
  assert_true(60 * creep_of(jitter).rate < 2e-4);
  assert_true(60 * creep_of(transient).rate < 1e-4);
  assert_int_equal(creep_of(transient).trend, TREND_UNCLEAR);
}

static void test_a_slow_topple_is_seen_to_grow(void** state) {
  (void)state;
  assert_int_equal(creep_of(toppling).trend, TREND_GROWING);
  assert_near(creep_of(toppling).growth, 2, 1e-3);
  assert_int_equal(creep_of(barely_gaining).trend, TREND_STEADY);
  assert_near(creep_of(barely_gaining).growth, 0.4, 1e-3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_creep_shows_through_jitter),
                                     cmocka_unit_test(test_jitter_and_a_transient_are_no_creep),
                                     cmocka_unit_test(test_a_slow_topple_is_seen_to_grow)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
