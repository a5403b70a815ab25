// When a fit is not made again: the cache, and a folder that is finished.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/example.h"
#include "pipeline/store/cache.h"
#include "pipeline/store/folder.h"

typedef struct {
  AtrestOptions options;
  AtrestResult* result;
  bool fitted;
  int warnings;
} Run;

static bool note_step(void* run, const char* step, double fraction) {
  (void)fraction;
  ((Run*)run)->fitted |= strcmp(step, "import") == 0;
  return true;
}

static void note_warning(void* run, const char* message) {
  (void)message;
  ((Run*)run)->warnings++;
}

static Run cached_run(void) {
  Run run = {.options = atrest_default_options()};
  run.options.cache = "cache";
  run.options.html = false;
  run.options.progress = note_step;
  run.options.warning = note_warning;
  return run;
}

static void* start(void* context) {
  Run* run = context;
  run->options.user = run;
  (void)atrest_fit_file(MANIFEST, &run->options, &run->result, NULL);
  return NULL;
}

static bool is_fitted(Run run) {
  start(&run);
  assert_true(atrest_result_at_rest(run.result));
  atrest_result_free(run.result);
  return run.fitted;
}

static void append(const char* path, const char* text) {
  FILE* file = fopen(path, "ab");
  assert_non_null(file);
  assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
}

static void test_a_cached_result_is_the_same_in_every_part(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  add_to_manifest(box, "\"colour\": 1");
  Run first = cached_run(), second = cached_run();
  start(&first);
  start(&second);
  assert_true(first.fitted && !second.fitted && first.warnings == 1 && second.warnings == 1);
  assert_int_equal(atrest_result_save(first.result, "a", NULL), ATREST_OK);
  assert_int_equal(atrest_result_save(second.result, "b", NULL), ATREST_OK);
  assert_string_equal(folder_snapshot(box->arena, "a"), folder_snapshot(box->arena, "b"));
  const AtrestObject *a = &first.result->objects[1], *b = &second.result->objects[1];
  assert_true(a->mass == b->mass && a->fit == b->fit && a->drift == b->drift && !b->reason);
  assert_true(a->seen_share == b->seen_share && a->invented_share == b->invented_share &&
              a->density_change == b->density_change && a->least_friction == b->least_friction &&
              !a->doubt_reason == !b->doubt_reason);
  assert_string_equal(a->rests_on[0], b->rests_on[0]);
  assert_string_equal(a->model_file, b->model_file);
  assert_memory_equal(a->estimated_pose, b->estimated_pose, sizeof a->pose);
  assert_memory_equal(a->points, b->points, 3 * sizeof(float) * (size_t)a->point_count);
  atrest_result_free(first.result);
  atrest_result_free(second.result);
}

static void test_content_and_options_make_the_key(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  Run run = cached_run();
  assert_true(is_fitted(run));
  write_example(box, "tower", 2);  // the same bytes, but newer
  run.options.threads = 1;
  assert_false(is_fitted(run));
  append("in/meshes/box1.ply", "\n");
  assert_true(is_fitted(run));
  run.options.tilt *= 1.01;
  assert_true(is_fitted(run));
  add_to_manifest(box, "\"options\": {\"cache\": false}");
  assert_true(is_fitted(run));
  assert_int_equal(folder_size("cache"), 3);
}

static void test_a_damaged_or_blocked_cache_costs_only_time(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  Run run = cached_run();
  assert_true(is_fitted(run));
  Paths names;
  assert_true(folder_list(box->arena, "cache", &names));
  const char* entry = arena_format(box->arena, "cache/%s", names.items[0]);
  int file = open(entry, O_WRONLY);
  assert_true(pwrite(file, "damage", 6, 4000) == 6 && close(file) == 0);
  assert_true(is_fitted(run));
  assert_false(is_fitted(run));

  run.options.cache = MANIFEST;
  start(&run);
  assert_true(atrest_result_at_rest(run.result) && run.warnings == 1);
  atrest_result_free(run.result);
}

static void test_loads_at_once_leave_one_sound_entry(void** state) {
  write_example(*state, "tower", 2);
  Run runs[3] = {cached_run(), cached_run(), cached_run()};
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, start, &runs[i]), 0);
  for (int i = 0; i < 3; i++) {
    assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_true(atrest_result_at_rest(runs[i].result) && runs[i].warnings == 0);
    atrest_result_free(runs[i].result);
  }
  assert_int_equal(folder_size("cache"), 1);
  assert_false(is_fitted(cached_run()));
}

static void test_trimming_takes_the_oldest_entries_and_nothing_else(void** state) {
  Sandbox* box = *state;
  const char* names[] = {"notes.record", "0000000000000000000000000000000b.record",
                         "0000000000000000000000000000000a.record"};
  for (int i = 0; i < 3; i++) {
    write_text(names[i], "0123456789");
    assert_int_equal(utimensat(AT_FDCWD, names[i], (struct timespec[]){{i, 0}, {i, 0}}, 0), 0);
  }
  cache_trim(box->arena, ".", 15);
  assert_true(path_exists(names[0]) && !path_exists(names[1]) && path_exists(names[2]));
}

static bool is_reused(void) {
  AtrestResult* result;
  bool reused;
  assert_int_equal(atrest_fit_into(MANIFEST, "out", NULL, &result, &reused, NULL), ATREST_OK);
  assert_contains(atrest_result_report(result), "\"at_rest\": true");
  atrest_result_free(result);
  return reused;
}

static void test_a_folder_is_finished_only_while_it_is_whole_and_current(void** state) {
  write_example(*state, "tower", 2);
  assert_false(is_reused());
  assert_true(is_reused());
  assert_int_equal(unlink("out/scene.xml"), 0);
  assert_false(is_reused());
  append(MANIFEST, "\n");
  assert_false(is_reused());
}

static void test_scenes_are_found_and_named_apart(void** state) {
  Sandbox* box = *state;
  assert_int_equal(mkdir("a", 0777) | mkdir(".hidden", 0777) | symlink("..", "a/loop"), 0);
  const char* manifests[] = {"a/other.JSON", "a.atrest", ".hidden/scene.json", "a/report.json"};
  for (int i = 0; i < 4; i++) write_text(manifests[i], "{\"atrest\": 1}");
  write_text("a/scene.json", "{");
  write_text("a/camera.json", "{\"fx\": 1}");
  FoundScenes scenes;
  assert_true(folder_find_scenes(box->arena, ".", &scenes));
  const char* listing = "";
  for (int i = 0; i < scenes.count; i++) {
    listing = arena_format(box->arena, "%s%s=%s ", listing, scenes.items[i].manifest,
                           scenes.items[i].name);
  }
  assert_string_equal(listing, "./a/other.JSON=a/other ./a/scene.json=a ./a.atrest=a-2 ");
  assert_false(folder_find_scenes(box->arena, "a.atrest", &scenes));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_cached_result_is_the_same_in_every_part),
      SANDBOXED(test_content_and_options_make_the_key),
      SANDBOXED(test_a_damaged_or_blocked_cache_costs_only_time),
      SANDBOXED(test_loads_at_once_leave_one_sound_entry),
      SANDBOXED(test_trimming_takes_the_oldest_entries_and_nothing_else),
      SANDBOXED(test_a_folder_is_finished_only_while_it_is_whole_and_current),
      SANDBOXED(test_scenes_are_found_and_named_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
