// The solver's vector kernels and short cuts, against the plain computations.
#include "bodies.h"
#include "geometry/random.h"
#include "solver/decomposition/depths.h"
#include "solver/linear/dense_batch.h"
#include "solver/tuning.h"

static void test_a_batch_of_rows_gives_the_same_solution(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  const int sizes[] = {6, 7, 8, 13, BATCH_MOST_UNKNOWNS};
  for (const int* size = sizes; size < sizes + sizeof sizes / sizeof *sizes; size++) {
    Dense plain = dense_create(arena, *size), batched = dense_create(arena, *size);
    DenseBatch rows;
    dense_batch_start(&rows, &batched);
    for (int r = 0; r < 300; r++) {
      double row[BATCH_MOST_UNKNOWNS];
      for (int i = 0; i < *size; i++) row[i] = random_uniform(&random, -1, 1);
      const double value = random_normal(&random), weight = random_uniform(&random, 0, 1e6);
      dense_add_row(&plain, row, value, weight);
      dense_batch_add(&rows, row, value, weight);
    }
    dense_batch_flush(&rows);
    assert_true(dense_solve(&plain) && dense_solve(&batched));
    for (int i = 0; i < *size; i++) assert_near(batched.vector[i], plain.vector[i], 1e-5);
  }
}

static void test_depths_in_a_hull_with_many_faces(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 301 };
  Random random = {2};
  const Hull hull = random_hull(arena, &random, vec3(5, 0, 0), 0.1, 120);
  Vec3 points[COUNT], normals[COUNT];
  int indices[COUNT], inside = 0;
  for (int i = 0; i < COUNT; i++) {
    points[i] =
        add_scaled(vec3(5, 0, 0), random_direction(&random), random_uniform(&random, 0, 0.15));
    normals[i] = random_direction(&random);
    indices[i] = i;
  }
  const int count = keep_contained(&hull, 0, points, indices, COUNT);
  double depths[COUNT];
  sample_depths(&(Surface){.samples = points, .normals = normals}, indices, count, &hull, depths);
  for (int i = 0; i < COUNT; i++) {
    if (!hull_contains(&hull, points[i], 0)) continue;
    Span span;
    assert_true(inside < count && hull_clip_line(&hull, points[i], normals[i], &span));
    assert_int_equal(indices[inside], i);
    assert_near(depths[inside++], span.leave, 1e-6);
  }
  assert_int_equal(count, inside);
}

// In pixels at the point's depth, by trying every pixel.
static double plain_exit(const VisibilityView* view, Vec3 image, double noise) {
  double least = INFINITY;
  for (int v = -1; v <= view->camera.height; v++) {
    for (int u = -1; u <= view->camera.width; u++) {
      const double back = empty_depth(view, u, v) - kDepthSlack * noise - image.z;
      least = lesser(least, norm(vec3(greater(0, fabs(u - image.x) - kPixelReach),
                                      greater(0, fabs(v - image.y) - kPixelReach),
                                      greater(0, back) * view->camera.fx / image.z)));
    }
  }
  return least;
}

static void test_the_way_out_of_empty_space_is_the_shortest(void** state) {
  (void)state;
  enum { WIDTH = 44, HEIGHT = 30 };
  Random random = {3};
  float depths[WIDTH * HEIGHT];
  for (int p = 0; p < WIDTH * HEIGHT; p++)
    depths[p] = (float)random_uniform(&random, p % 97 ? 1 : 0.9, 1.01);
  VisibilityView view = {{WIDTH, HEIGHT, 500, 500, 20, 15, affine_identity()}, depths, NULL};
  const Visibility visibility = {&view, 1, 1e-3};
  for (int i = 0; i < 200; i++) {
    const Vec3 image = {random_uniform(&random, 0, WIDTH - 1),
                        random_uniform(&random, 0, HEIGHT - 1),
                        random_uniform(&random, 0.93, 1.01)},
               p = camera_unproject(&view.camera, image.x, image.y, image.z);
    Vec3 move;
    if (!free_space_exit(&visibility, p, &move)) {
      assert_near(plain_exit(&view, image, 1e-3), 0, 1e-3);
      continue;
    }
    const Vec3 way = sub(camera_project(&view.camera, add(p, move)), image);
    assert_near(norm(vec3(way.x, way.y, way.z * 500 / image.z)), plain_exit(&view, image, 1e-3),
                1e-3);
  }
}

// A wall at 1 m whose every fourth row and column has no depth, nor has a patch of 6×6 pixels.
static void test_cracks_in_the_depth_hide_nothing_but_a_patch_does(void** state) {
  enum { SIDE = 80, PATCH = 60 };
  static float depths[SIDE * SIDE];
  for (int v = 0; v < SIDE; v++) {
    for (int u = 0; u < SIDE; u++) {
      const bool is_patch = u >= PATCH && u < PATCH + 6 && v >= PATCH && v < PATCH + 6;
      depths[v * SIDE + u] = u % 4 == 2 || v % 4 == 2 || is_patch ? 0 : 1;
    }
  }
  View view = {.camera = {SIDE, SIDE, 500, 500, 40, 40, affine_identity()}, .depth = depths};
  const Observation observation = {
      .views = &view, .view_count = 1, .noise = 1e-3, .world_to_model = affine_identity()};
  const Visibility visibility = visibility_build(((Sandbox*)*state)->arena, &observation);
  for (int u = 28; u < 32; u++) {
    assert_near(free_space_depth(&visibility, camera_unproject(&view.camera, u, 30, 0.98)),
                0.02 - kDepthSlack * observation.noise, 1e-4);
  }
  assert_false(
      is_seen_empty(&visibility, camera_unproject(&view.camera, PATCH + 3, PATCH + 3, 0.98), 0));
}

static void test_the_shares_of_hulls_follow_small_and_large_changes(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {4};
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull hulls[2] = {random_hull(arena, &random, vec3(0, 0, 0.1), 0.04, 30),
                   random_hull(arena, &random, vec3(0.03, 0, 0.1), 0.04, 30)};
  scene_add(arena, &scene, hulls, 2);
  Body* body = scene.bodies;
  for (int step = 0; step < 30; step++) {
    const Affine move = {rotation_from_vector(vec3(0, 0.02, 0.01)), {0.001, 0, 0}};
    body->map = compose(move, body->map);
    for (int i = 0; i < body->vertex_count; i++) {
      body->vertices[i] = add_scaled(transform(move, body->vertices[i]), random_direction(&random),
                                     step % 10 == 9 ? 3e-3 : 1e-4);
    }
    assert_true(body_rebuild(body));
    const Moments *kept = body_hull_shares(body, arena),
                  *exact = union_build(arena, body->hulls, 2).shares;
    for (int h = 0; h < 2; h++) {
      assert_near(kept[h].volume / exact[h].volume, 1, 3e-3);
      assert_vec_near(moments_center(kept[h]), moments_center(exact[h]), 1e-4);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_batch_of_rows_gives_the_same_solution),
      SANDBOXED(test_depths_in_a_hull_with_many_faces),
      SANDBOXED(test_the_way_out_of_empty_space_is_the_shortest),
      SANDBOXED(test_cracks_in_the_depth_hide_nothing_but_a_patch_does),
      SANDBOXED(test_the_shares_of_hulls_follow_small_and_large_changes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
