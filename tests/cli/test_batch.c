#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/command.h"
#include "harness/example.h"
#include "workers.h"

#define BATCH "batch", "set", "-o", "out", "--no-html", "--no-texture"

static void add_scene(Sandbox* box, const char* kind, const char* name) {
  (void)mkdir("set", 0777);
  write_example(box, kind, strcmp(kind, "tower") == 0 ? 2 : 0);
  assert_int_equal(rename("in", arena_format(box->arena, "set/%s", name)), 0);
}

static void test_each_scene_has_its_own_outcome(void** state) {
  Sandbox* box = *state;
  add_scene(box, "tower", "a, \"good\"");
  add_scene(box, "tower", "broken");
  add_scene(box, "floating", "floats");
  write_text("set/broken/depth0.png", "no picture");
  Ending ending = assert_exits(ATREST(box, BATCH, "--jobs", "2"), 1);
  assert_contains(ending.out, "1 at rest, 1 not at rest, 1 without a result; 0 kept");
  assert_contains(ending.err, "[3/3]");
  assert_contains(ending.err, "depth0.png");
  assert_true(path_exists("out/a, \"good\"/scene.xml") && path_exists("out/floats/scene.xml"));
  assert_false(path_exists("out/broken"));
  const char* summary = read_text(box->arena, "out/summary.csv");
  assert_contains(summary, "\n\"a, \"\"good\"\"\",\"set/a, \"\"good\"\"/scene.json\",at_rest,2,");
  assert_contains(summary, "\nbroken,set/broken/scene.json,error,,,,");
  assert_contains(ATREST(box, BATCH).out, "1 at rest, 1 not at rest, 1 without a result; 2 kept");
}

static void test_a_killed_run_goes_on_where_it_stopped(void** state) {
  Sandbox* box = *state;
  const char* names[] = {"a", "b", "c"};
  for (int i = 0; i < 3; i++) add_scene(box, "tower", names[i]);
  Process first = START_ATREST(BATCH, "--jobs", "1");
  for (int tries = 0; !path_exists("out/a/.atrest-record");) keep_waiting(&tries, "a result");
  kill(first.id, SIGKILL);
  process_finish(box->arena, first);
  const char* report = read_text(box->arena, "out/a/report.json");

  assert_contains(assert_exits(ATREST(box, BATCH), 0).err, "a: at_rest (kept)");
  assert_string_equal(read_text(box->arena, "out/a/report.json"), report);
  assert_contains(ATREST(box, BATCH).out, "3 kept");
  assert_contains(ATREST(box, BATCH, "--retries", "1").out, "0 kept");
}

static void test_bad_usage_starts_nothing(void** state) {
  assert_refused(ATREST(*state, BATCH), "set: No such file");
  assert_refused(ATREST(*state, "batch", ".", "-o", "out"), "no manifest");
  add_scene(*state, "tower", "a");
  assert_refused(ATREST(*state, BATCH, "--cone-share", "3"), "cone_share");
  assert_refused(ATREST(*state, "batch", "set"), "-o out");
  assert_refused(ATREST(*state, "batch", "set", "-o", "set/a/scene.json"), "cannot write");
  assert_false(path_exists("out"));
}

static void misbehave(void* context, int index, AtrestOutcome* outcome) {
  (void)context;
  outcome->status = "at_rest";
  if (index == 0) pause();
  if (index == 1) raise(SIGKILL);
  if (index == 2) _exit(0);
}

static void keep(void* outcomes, int index, const AtrestOutcome* outcome) {
  ((AtrestOutcome*)outcomes)[index] = *outcome;
}

static void test_a_task_that_hangs_or_dies_takes_no_other_along(void** state) {
  (void)state;
  AtrestOutcome outcomes[4] = {0};
  assert_true(workers_run(&(Workers){2, 1, misbehave, keep, outcomes}, 4));
  const char* causes[] = {"--timeout", "Killed", "ended early"};
  for (int i = 0; i < 3; i++) {
    assert_string_equal(outcomes[i].status, "error");
    assert_contains(outcomes[i].message, causes[i]);
  }
  assert_string_equal(outcomes[3].status, "at_rest");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_each_scene_has_its_own_outcome),
      SANDBOXED(test_a_killed_run_goes_on_where_it_stopped),
      SANDBOXED(test_bad_usage_starts_nothing),
      SANDBOXED(test_a_task_that_hangs_or_dies_takes_no_other_along)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
