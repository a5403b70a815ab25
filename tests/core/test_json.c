#include <math.h>

#include "core/json.h"
#include "harness/sandbox.h"

static void test_values_that_json_cannot_hold_are_replaced(void** state) {
  const char* text = value_dump(((Sandbox*)*state)->arena,
                                OBJECT({"number", value_number(NAN)}, {"absent", value_text(NULL)},
                                       {"path", value_text("caf\xe9.png")}));
  assert_string_equal(text,
                      "{\n  \"number\": null,\n  \"absent\": null,\n  \"path\": \"caf?.png\"\n}\n");
}

static void test_a_matrix_is_a_list_of_rows(void** state) {
  json_t* rows =
      json_owned(((Sandbox*)*state)->arena, value_rows((double[]){1, 2, 3, 4, 5, 6}, 2, 3));
  assert_int_equal(json_array_size(rows), 2);
  assert_near(json_real_value(json_array_get(json_array_get(rows, 1), 0)), 4, 0);
}

static void dump_with_a_failed_part(void* arena) {
  value_dump(arena, OBJECT({"list", array_append(json_array(), NULL)}, {"text", value_text("a")}));
}

static void test_a_failed_part_fails_the_whole(void** state) {
  assert_false(guarded(dump_with_a_failed_part, ((Sandbox*)*state)->arena));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_values_that_json_cannot_hold_are_replaced),
      SANDBOXED(test_a_matrix_is_a_list_of_rows),
      SANDBOXED(test_a_failed_part_fails_the_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
