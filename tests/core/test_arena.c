#include "harness/sandbox.h"

static void count_release(void* counter) {
  ++*(int*)counter;
}

static void test_rewinding_releases_only_what_came_later(void** state) {
  Arena* arena = arena_child(((Sandbox*)*state)->arena);
  int early = 0, late = 0;
  arena_defer(arena, count_release, &early);
  Arena mark = *arena;
  arena_defer(arena_child(arena), count_release, &late);
  arena_rewind(arena, mark);
  assert_int_equal(early, 0);
  assert_int_equal(late, 1);
  arena_release(arena);
  assert_int_equal(early, 1);
}

static void test_a_list_keeps_its_items_as_it_grows(void** state) {
  LIST(int) list = {0};
  for (int i = 0; i < 1000; i++) PUSH(((Sandbox*)*state)->arena, list, i * i);
  for (int i = 0; i < 1000; i++) assert_int_equal(list.items[i], i * i);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_rewinding_releases_only_what_came_later),
      SANDBOXED(test_a_list_keeps_its_items_as_it_grows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
