#include "harness/shapes.h"
#include "perception/survey.h"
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

// A slanted plane, with holes, in an image whose width is odd.
static void test_each_cell_of_a_plane_has_its_normal(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { WIDTH = 37, HEIGHT = 20 };
  const Vec3 normal = normalize(vec3(0.3, -0.5, -1));
  const View view = {{WIDTH, HEIGHT, 50, 60, 17, 9, affine_identity()},
                     NEW(arena, float, WIDTH* HEIGHT),
                     .label = NEW(arena, int16_t, WIDTH* HEIGHT)};
  for (int v = 0, i = 0; v < HEIGHT; v++) {
    for (int u = 0; u < WIDTH; u++, i++)
      view.depth[i] = i % 7 ? (float)(-1 / dot(normal, camera_ray(&view.camera, u, v))) : 0;
  }
  const DepthMap* map = depth_maps_build(arena, &view, 1, 2).items;
  for (int c = 0; c < map->count; c++) {
    assert_vec_near(map->cells[c].normal, scale(normal, c % 7 > 0), 1e-4);
    assert_int_equal(cell_toward(map, c, 0, 2), c % WIDTH + 2 < WIDTH ? c + 2 : NO_CELL);
    assert_int_equal(cell_toward(map, c, 3, 1), c >= WIDTH ? c - WIDTH : NO_CELL);
  }
}

static void test_each_cell_knows_how_far_the_nearest_object_is(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 3);
  const Frames* frames = read_example(box);
  const DepthMaps maps = depth_maps_build(box->arena, frames->views, 1, 1);
  const Observation seen = {.objects = frames->objects,
                            .object_count = frames->object_count,
                            .radius = 0.03,
                            .noise = 0.001};
  const Survey survey =
      survey_create(box->arena, frames, (PerceptionOptions){.threads = 2}, maps, &seen);
  for (int c = 0; c < maps.items->count; c += 7) {
    const Cell* cell = &maps.items->cells[c];
    double least = INFINITY;
    for (int b = 0; b < seen.object_count; b++)
      least = lesser(
          least,
          box_distance2(box_around(survey.objects[b].items, survey.objects[b].count), cell->point));
    if (cell->depth > 0) assert_near(cell->away, (float)sqrt(least), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_each_cell_of_a_plane_has_its_normal),
      SANDBOXED(test_each_cell_knows_how_far_the_nearest_object_is),
      SANDBOXED(test_wide_pixels_alone_add_little_to_the_noise),
      SANDBOXED(test_the_table_is_found_from_a_camera_alone),
      SANDBOXED(test_the_noise_follows_the_size_of_the_scene),
      SANDBOXED(test_the_noise_follows_the_scatter_of_the_depth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
