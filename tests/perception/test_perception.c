#include "harness/shapes.h"
#include "solver/observe.h"

static void test_the_table_is_found_from_a_camera_alone(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 3);
  Frames* frames = read_example(box);
  frames->has_support = frames->has_gravity = false;
  Observation* seen = observe_frames(box, frames);
  assert_vec_near(seen->world_to_model.offset, vec3(0, 0, 0), 0);
  assert_near(seen->scenery->pose.linear.z.z, 1, 0);
  assert_near(seen->scenery->pose.offset.z, 0, 2e-4);

  frames->has_world = false;
  seen = observe_frames(box, frames);
  assert_near(transform(seen->world_to_model, vec3(0.1, 0.1, 0)).z, 0, 5e-4);
  assert_vec_near(seen->scenery->pose.linear.z, vec3(0, 0, 1), 1e-12);

  frames->background.count = 0;
  assert_false(perceive(box->arena, frames, seen, &box->error));
  assert_contains(box->error.message, "\"support\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_table_is_found_from_a_camera_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
