#include "geometry/camera.h"
#include "geometry/mass.h"
#include "geometry/polygon.h"
#include "geometry/random.h"
#include "harness/shapes.h"

static void test_rotations_survive_quaternions_and_stretches(void** state) {
  (void)state;
  Random random = {1};
  const Mat3 stretch = {{1.3, 0.1, 0}, {0.1, 0.7, -0.2}, {0, -0.2, 2}};
  for (int i = 0; i < 100; i++) {
    Mat3 rotation = random_pose(&random).linear, back = transpose(rotation);
    assert_near(rotation_angle(mat_mul(back, rotation_from_quat(quat_from_rotation(rotation)))), 0,
                1e-12);
    assert_near(rotation_angle(mat_mul(back, nearest_rotation(mat_mul(rotation, stretch)))), 0,
                1e-12);
    Mat3 axes, matrix = mat_mul(rotation, mat_mul((Mat3){{1, 0, 0}, {0, 5, 0}, {0, 0, 3}}, back));
    assert_vec_near(symmetric_eigen(matrix, &axes), vec3(5, 3, 1), 1e-12);
    assert_near(fabs(dot(axes.x, rotation.y)), 1, 1e-12);
  }
  assert_vec_near(mat_apply(rotation_from_vector(vec3(0, 0, M_PI_2)), vec3(1, 0, 0)), vec3(0, 1, 0),
                  1e-15);
}

static void test_a_camera_finds_its_own_pixel(void** state) {
  (void)state;
  Random random = {2};
  Camera camera = {640, 480, 600, 610, 320.5, 238, random_pose(&random)};
  assert_vec_near(camera_project(&camera, camera_unproject(&camera, 12, 400, 0.7)),
                  vec3(12, 400, 0.7), 1e-10);
}

static void test_faces_are_wound_outward_around_all_points(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {3};
  Vec3 points[200];
  for (int i = 0; i < 200; i++)
    points[i] = scale(random_direction(&random), random_uniform(&random, 0, 1));
  Hull hull;
  assert_true(hull_build(arena, points, 200, &hull));
  assert_int_equal(hull.face_count, 2 * hull.vertex_count - 4);
  for (int i = 0; i < 200; i++) assert_true(hull_height(&hull, points[i]) < 1e-12);
  for (int i = 0; i < hull.vertex_count; i++)
    assert_vec_near(hull.vertices[i], points[hull.sources[i]], 0);
  for (int f = 0; f < hull.face_count; f++)
    assert_vec_near(normalize(triangle_cross(hull.vertices, hull.faces[f])), hull.planes[f].normal,
                    1e-9);
}

static void test_flat_points_give_no_hull(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Vec3 flat[5] = {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}, {2, 3, 1}}, same[4] = {{0}};
  Hull hull;
  assert_false(hull_build(arena, flat, 5, &hull));
  assert_false(hull_build(arena, flat, 3, &hull));
  assert_false(hull_build(arena, same, 4, &hull));
  assert_false(hull_approximate(arena, flat, 5, 0, 5, &hull));
  assert_false(hull_approximate(arena, same, 4, 0, 4, &hull));
}

static void test_an_approximate_hull_keeps_to_its_budget(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {4};
  Hull ball = random_hull(arena, &random, vec3(0, 0, 0), 1, 500), hull;
  assert_true(hull_approximate(arena, ball.vertices, 500, 1e-4, 40, &hull));
  assert_int_equal(hull.vertex_count, 40);
  for (int i = 0; i < 500; i++) assert_true(hull_height(&hull, ball.vertices[i]) < 0.2);
}

// Points on a lattice lie in common planes and lines: exactly, or once turned, to within rounding.
static void test_an_approximate_hull_without_a_tolerance_is_exact(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {5};
  for (int trial = 0; trial < 300; trial++) {
    const Affine pose = trial % 2 ? random_pose(&random) : affine_identity();
    const int count = 4 + trial % 97, levels = trial % 3 ? 2 + trial % 5 : 1000000;
    Vec3 points[100];
    for (int i = 0; i < count; i++) {
      const int x = random_below(&random, levels), y = random_below(&random, levels),
                z = random_below(&random, levels);
      points[i] = transform(pose, scale(vec3(x, y, trial % 7 ? z : 1e-4 * z), 1.0 / levels));
    }
    Hull hull, exact;
    const bool is_solid = hull_approximate(arena, points, count, 0, count, &hull);
    const double volume =
        hull_build(arena, points, count, &exact) ? hull_moments(&exact).volume : 0;
    assert_near(is_solid ? hull_moments(&hull).volume : 0, volume, 1e-8);
    if (!is_solid) continue;
    assert_int_equal(hull.face_count, 2 * hull.vertex_count - 4);
    for (int i = 0; i < count; i++) assert_true(hull_height(&hull, points[i]) < 1e-7);
    for (int k = 0; k < 3 * hull.face_count; k++)
      assert_near(
          height_above(hull.planes[k / 3], points[hull.sources[hull.faces[k / 3].v[k % 3]]]), 0,
          1e-11);
  }
}

static void test_a_line_enters_and_leaves_a_box(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull box = box_hull(arena, vec3(2, 4, 6));
  Span span;
  assert_true(hull_clip_line(&box, vec3(0.3, -5, 1), vec3(0, 1, 0), &span));
  assert_near(span.enter, 3, 1e-12);
  assert_near(span.leave, 7, 1e-12);
  assert_vec_near(box.planes[span.enter_face].normal, vec3(0, -1, 0), 1e-12);
  assert_false(hull_clip_line(&box, vec3(1.1, -5, 1), vec3(0, 1, 0), &span));
}

static void test_a_cut_polygon_keeps_the_right_area(void** state) {
  (void)state;
  Vec3 corners[POLYGON_MAX_CORNERS] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
  Plane planes[2] = {plane_through(vec3(2, 1, 0), normalize(vec3(1, 1, 0))), {{0, 0, 1}, -1}};
  int count = polygon_clip_all(corners, 4, planes, 2);
  assert_int_equal(count, 5);
  assert_near(polygon_area(corners, count), 3.5, 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_rotations_survive_quaternions_and_stretches),
      SANDBOXED(test_a_camera_finds_its_own_pixel),
      SANDBOXED(test_faces_are_wound_outward_around_all_points),
      SANDBOXED(test_flat_points_give_no_hull),
      SANDBOXED(test_an_approximate_hull_keeps_to_its_budget),
      SANDBOXED(test_an_approximate_hull_without_a_tolerance_is_exact),
      SANDBOXED(test_a_line_enters_and_leaves_a_box),
      SANDBOXED(test_a_cut_polygon_keeps_the_right_area),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
