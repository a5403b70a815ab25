#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/sandbox.h"
#include "mjcf_export/assets.h"
#include "pipeline/store/record.h"
#include "pipeline/store/save.h"

// The linker sends the save's calls of rename here.
int real_rename(const char* from, const char* to) __asm__("__real_rename");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker must see it.
int counted_rename(const char* from, const char* to) __asm__("__wrap_rename");

// The rename with this number, counted from 1, fails or kills the process.
static int fatal_rename;
static bool kills;

int counted_rename(const char* from, const char* to) {
  if (--fatal_rename != 0) return real_rename(from, to);
  if (kills) (void)raise(SIGKILL);
  errno = EIO;
  return -1;
}

static void add_file(Arena* arena, Output* output, const char* path, const char* text) {
  PUSH(arena, output->files, (AtrestFile){path, text, strlen(text)});
}

// One asset is the same in every version, and one is its own. Only the first has an extra file.
static Output version(Arena* arena, int number) {
  static const Leftover leftovers[] = {{"extra.txt", "ours"}, {0}};
  Output output = {.leftovers = leftovers, .has_assets = true, .main_file = "scene.xml"};
  Asset assets[] = {
      asset_from_texture(arena, "shared", &(Texture){1, 1, (uint8_t[]){0, 0, 0}}),
      asset_from_texture(arena, "own", &(Texture){1, 1, (uint8_t[]){0, 0, (uint8_t)number}})};
  for (int i = 0; i < 2; i++)
    PUSH(arena, output.files, (AtrestFile){assets[i].path, assets[i].text, assets[i].size});
  if (number == 1) add_file(arena, &output, "extra.txt", "this is ours");
  add_file(arena, &output, "scene.xml", arena_format(arena, "model %d", number));
  add_file(arena, &output, "report.json", arena_format(arena, "report %d%5000s", number, ""));
  return output;
}

static bool save(Sandbox* box, int number, const char* folder) {
  Output output = version(box->arena, number);
  Arena scratch = {0};
  bool saved = save_output(&scratch, &output, folder, &box->error);
  arena_release(&scratch);
  return saved;
}

// No file may grow as large as the report, which is written last.
static bool save_on_full_disk(Sandbox* box, int number, const char* folder) {
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  signal(SIGXFSZ, SIG_IGN);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, before.rlim_max}), 0);
  bool saved = save(box, number, folder);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  return saved;
}

static void test_a_second_save_leaves_nothing_of_the_first(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "deep/er/") && save(box, 2, "deep/er") && save(box, 2, "new"));
  assert_string_equal(read_text(box->arena, "new/scene.xml"), "model 2");
  assert_int_equal(folder_size("new"), 3);
  assert_int_equal(folder_size("new/assets"), 2);
  assert_string_equal(folder_snapshot(box->arena, "deep/er"), folder_snapshot(box->arena, "new"));
}

static void test_the_users_files_stay(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "."));
  AtrestFile own = version(box->arena, 1).files.items[1];
  const char* paths[] = {"extra.txt", "assets/robot.obj", "assets/arm-0123abcd.obj",
                         arena_format(box->arena, "assets/copy_of_%s", strchr(own.path, '/') + 1),
                         own.path};
  assert_int_equal(rename(own.path, paths[3]), 0);
  for (int i = 0; i < 5; i++) {
    if (i != 3) write_text(paths[i], "edited");
  }
  assert_succeeds(box, save(box, 2, "."));
  for (int i = 0; i < 5; i++) assert_true(path_exists(paths[i]));
}

static void test_a_full_disk_changes_nothing(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "out"));
  const char* before = folder_snapshot(box->arena, ".");
  assert_false(save_on_full_disk(box, 2, "out"));
  assert_int_equal(box->error.kind, ERROR_OUTPUT);
  assert_contains(box->error.message, "out/report.json");
  assert_false(save_on_full_disk(box, 2, "other/out"));
  assert_string_equal(folder_snapshot(box->arena, "."), before);
}

static void test_a_failure_at_the_last_file_is_rolled_back(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "out"));
  assert_int_equal(unlink("out/report.json") | mkdir("out/report.json", 0777), 0);
  const char* before = folder_snapshot(box->arena, ".");
  assert_false(save(box, 2, "out"));
  assert_contains(box->error.message, "is a folder");
  assert_string_equal(folder_snapshot(box->arena, "."), before);
}

static void test_a_failure_of_any_rename_is_rolled_back(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "out"));
  const char* before = folder_snapshot(box->arena, ".");
  int failures = 0;
  for (; fatal_rename = failures + 1, !save(box, 2, "out"); failures++)
    assert_string_equal(folder_snapshot(box->arena, "."), before);
  fatal_rename = 0;
  assert_true(failures >= 4);
}

static bool is_killed_at(Sandbox* box, int rename_number, const char* folder) {
  pid_t child = fork();
  if (child == 0) {
    kills = true;
    fatal_rename = rename_number;
    _exit(!save(box, 2, folder));
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFSIGNALED(status);
}

static void test_a_kill_never_leaves_files_of_two_results(void** state) {
  Sandbox* box = *state;
  int count = 0;
  for (bool killed = true; killed; count++) {
    const char* folder = arena_format(box->arena, "out%d", count);
    assert_succeeds(box, save(box, 1, folder));
    killed = is_killed_at(box, count + 1, folder);
    assert_int_equal(chdir(folder), 0);
    const int number = read_text(box->arena, "scene.xml")[strlen("model ")] - '0';
    assert_true(path_exists(version(box->arena, number).files.items[1].path));
    if (path_exists("report.json"))
      assert_int_equal(read_text(box->arena, "report.json")[strlen("report ")] - '0', number);
    assert_true(number == 1 || !path_exists("extra.txt"));
    assert_int_equal(chdir(".."), 0);
  }
  assert_true(count > 4);
}

static void test_an_input_is_neither_replaced_nor_deleted(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, 1, "."));
  const char* kept[] = {version(box->arena, 1).files.items[1].path, "extra.txt"};
  Output output = version(box->arena, 2);
  for (int i = 0; i < 2; i++) PUSH(box->arena, output.inputs, path_canonical(box->arena, kept[i]));
  Arena* scratch = arena_child(box->arena);
  assert_succeeds(box, save_output(scratch, &output, ".", &box->error));
  arena_release(scratch);
  assert_true(path_exists(kept[0]) && path_exists(kept[1]));

  PUSH(box->arena, output.inputs, path_canonical(box->arena, "report.json"));
  const char* before = folder_snapshot(box->arena, ".");
  assert_false(save_output(scratch, &output, "assets/..", &box->error));
  arena_release(scratch);
  assert_contains(box->error.message, "report.json: is one of the inputs");
  assert_string_equal(folder_snapshot(box->arena, "."), before);
}

static void test_the_stage_of_a_killed_save_is_cleared(void** state) {
  assert_int_equal(mkdir(".atrest-stage-abcdef", 0777), 0);
  write_text(".atrest-stage-abcdef/new0", "half");
  assert_succeeds(*state, save(*state, 2, "."));
  assert_int_equal(folder_size("."), 3);
}

static void test_a_file_is_no_output_folder(void** state) {
  Sandbox* box = *state;
  write_text("out", "mine");
  assert_false(save(box, 1, "out"));
  assert_contains(box->error.message, "out: is a file");
  assert_string_equal(read_text(box->arena, "out"), "mine");
}

// Its flags follow its mark and the digest of its inputs, and its checksum comes last.
static void test_a_record_with_an_impossible_flag_is_not_read(void** state) {
  Sandbox* box = *state;
  const Digest inputs = {1, 2};
  for (char flag = 1; flag <= 2; flag++) {
    const AtrestFile record = record_make(box->arena, "record", &(AtrestResult){0}, inputs, true);
    char* bytes = COPY(box->arena, char, record.data, record.size);
    bytes[16 + sizeof inputs] = flag;
    const Digest checksum = digest_of(bytes, record.size - sizeof checksum);
    memcpy(bytes + record.size - sizeof checksum, &checksum, sizeof checksum);
    assert_succeeds(box, file_replace("record", bytes, record.size, &box->error));
    AtrestResult result = {0};
    assert_int_equal(record_read(".", "record", inputs, &result), flag == 1);
    arena_release(&result.arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_a_record_with_an_impossible_flag_is_not_read),
                                     SANDBOXED(test_a_second_save_leaves_nothing_of_the_first),
                                     SANDBOXED(test_the_users_files_stay),
                                     SANDBOXED(test_a_full_disk_changes_nothing),
                                     SANDBOXED(test_a_failure_at_the_last_file_is_rolled_back),
                                     SANDBOXED(test_a_failure_of_any_rename_is_rolled_back),
                                     SANDBOXED(test_a_kill_never_leaves_files_of_two_results),
                                     SANDBOXED(test_an_input_is_neither_replaced_nor_deleted),
                                     SANDBOXED(test_the_stage_of_a_killed_save_is_cleared),
                                     SANDBOXED(test_a_file_is_no_output_folder)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
