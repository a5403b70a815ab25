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

  for (int p = 0; p < frames->views->camera.width * frames->views->camera.height; p++)
    if (frames->views->label[p] < 0) frames->views->depth[p] = 0;
  assert_false(perceive(box->arena, frames, (PerceptionOptions){0}, seen, &box->error));
  assert_contains(box->error.message, "\"support\"");
}

static Frames* tower_at_scale(Sandbox* box, double size) {
  const ExampleOptions options = {.kind = "tower", .seed = 1, .objects = 3, .scale = size};
  assert_succeeds(box,
                  example_generate(box->arena, options, "in", &(ExampleTruth){0}, &box->error));
  return read_example(box);
}

static void test_the_noise_follows_the_size_of_the_scene(void** state) {
  Sandbox* box = *state;
  const Observation* full = observe_frames(box, tower_at_scale(box, 1));
  const Observation* small = observe_frames(box, tower_at_scale(box, 0.1));
  assert_true(full->noise > 1e-3 && full->noise < 2e-3);
  assert_near(small->noise / full->noise, 0.1, 1e-3);
  assert_near(small->radius / full->radius, 0.1, 1e-3);
}

static void test_the_noise_follows_the_scatter_of_the_depth(void** state) {
  Sandbox* box = *state;
  Frames* frames = tower_at_scale(box, 1);
  const double clean = observe_frames(box, frames)->noise;
  Random random = {1};
  for (int i = 0; i < frames->views->camera.width * frames->views->camera.height; i++) {
    if (frames->views->depth[i] > 0)
      frames->views->depth[i] += (float)random_uniform(&random, -0.012, 0.012);
  }
  const double noisy = observe_frames(box, frames)->noise;
  assert_true(noisy > 2 * clean && noisy < 0.012 / sqrt(3));
}

static void test_wide_pixels_alone_add_little_to_the_noise(void** state) {
  Sandbox* box = *state;
  Frames* frames = tower_at_scale(box, 1);
  const double fine = observe_frames(box, frames)->noise;
  frames->views->camera.fx /= 5;
  const double coarse = observe_frames(box, frames)->noise;
  assert_true(coarse > fine && coarse < 2 * fine);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_wide_pixels_alone_add_little_to_the_noise),
      SANDBOXED(test_the_table_is_found_from_a_camera_alone),
      SANDBOXED(test_the_noise_follows_the_size_of_the_scene),
      SANDBOXED(test_the_noise_follows_the_scatter_of_the_depth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
