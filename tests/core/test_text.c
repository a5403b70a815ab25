#include "core/random.h"
#include "core/text.h"
#include "harness/sandbox.h"

static void assert_prints_as_printf(Arena* arena, double value, int decimals) {
  Text text = {.arena = arena};
  text_add_float(&text, (float)value);
  text_add(&text, " ");
  text_add_fixed(&text, value, decimals);
  assert_string_equal(text.data, arena_format(arena, "%.9g %.*f", (float)value, decimals, value));
}

static void test_numbers_are_written_as_printf_writes_them(void** state) {
  (void)state;
  Arena arena = {0};
  const double edges[] = {0, -0.0, 1, 0.125, 2.5e-6, 1e-4, 0.001, 999999999, 1e9, -1e-9, INFINITY};
  for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
    for (int decimals = 1; decimals <= 9; decimals++)
      assert_prints_as_printf(&arena, edges[i], decimals);
  Random random = {1};
  for (int i = 0; i < 20000; i++) {
    const double value = random_normal(&random) * pow(10, random_uniform(&random, -7, 11));
    assert_prints_as_printf(&arena, value, 1 + i % 9);
    Text text = {.arena = &arena};
    text_add_integer(&text, (long)value);
    assert_string_equal(text.data, arena_format(&arena, "%ld", (long)value));
  }
  arena_release(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_numbers_are_written_as_printf_writes_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
