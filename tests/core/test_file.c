#include "core/file.h"
#include "harness/sandbox.h"

static void test_paths_are_split_and_joined(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  assert_true(path_has_extension("a/b.PNG", ".png"));
  assert_false(path_has_extension("a.png/b", ".png"));
  assert_string_equal(path_stem(arena, "a\\b.c.png"), "b.c");
  assert_string_equal(path_beside(arena, "a/scene.json", "b\\c.png"), "a/b/c.png");
  assert_string_equal(path_beside(arena, "a/scene.json", "/c.png"), "/c.png");
}

static void test_only_the_missing_folders_are_created(void** state) {
  Sandbox* box = *state;
  Paths created = {0};
  assert_succeeds(box, folder_create(NULL, "a", NULL, &box->error) &&
                           folder_create(box->arena, "a/b/c/", &created, &box->error));
  assert_int_equal(created.count, 2);
  assert_string_equal(created.items[0], "a/b");
  assert_true(is_folder("a/b/c"));

  write_text("a/file", "text");
  assert_false(folder_create(NULL, "a/file/d", NULL, &box->error));
  assert_contains(box->error.message, "a/file: is a file");
  assert_false(folder_create(NULL, arena_format(box->arena, "%05000d", 0), NULL, &box->error));
}

static void test_a_file_is_replaced_without_leaving_a_draft(void** state) {
  Sandbox* box = *state;
  Bytes bytes = {0};
  write_text("a.txt", "old");
  assert_false(file_create("a.txt", "new", 3));
  assert_succeeds(box, file_replace("a.txt", "new", 3, &box->error) &&
                           file_read(box->arena, "a.txt", &bytes, &box->error) &&
                           folder_create(NULL, "folder", NULL, &box->error));
  assert_string_equal(bytes.data, "new");

  assert_false(file_replace("folder", "new", 3, &box->error));
  assert_int_equal(box->error.kind, ERROR_OUTPUT);
  assert_contains(box->error.message, "folder: cannot write");
  assert_int_equal(folder_size("."), 2);
}

static void test_files_are_listed_in_the_order_of_their_numbers(void** state) {
  const char* const names[] = {"10.png", "2.PNG", ".hidden.png", "3.txt"};
  for (int i = 0; i < 4; i++) write_text(names[i], "text");
  Paths files = folder_files(((Sandbox*)*state)->arena, ".", (const char* const[]){".png", NULL});
  assert_int_equal(files.count, 2);
  assert_string_equal(files.items[0], "./2.PNG");
  assert_string_equal(files.items[1], "./10.png");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_paths_are_split_and_joined),
      SANDBOXED(test_only_the_missing_folders_are_created),
      SANDBOXED(test_a_file_is_replaced_without_leaving_a_draft),
      SANDBOXED(test_files_are_listed_in_the_order_of_their_numbers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
