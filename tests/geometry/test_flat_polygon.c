#include "core/random.h"
#include "geometry/flat_polygon.h"
#include "geometry/polygon.h"
#include "harness/shapes.h"

enum { POINTS = 500 };

// Random points of a rectangle of 2 by 1, turned by 0.4 radians, and its four corners.
static Vec3* in_rectangle(Arena* arena, Random* random) {
  Vec3* points = NEW(arena, Vec3, POINTS);
  for (int i = 0; i < POINTS; i++) {
    const Vec3 p = i < 4
                       ? vec3(i % 2 ? 1 : -1, i < 2 ? 0.5 : -0.5, 3)
                       : vec3(random_uniform(random, -1, 1), random_uniform(random, -0.5, 0.5), i);
    points[i] = mat_apply(rotation_from_vector(vec3(0, 0, 0.4)), p);
  }
  return points;
}

static void test_the_hull_holds_every_point(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  for (int trial = 0; trial < 20; trial++) {
    const Vec3* points = in_rectangle(arena, &random) + 4;
    const Polygon exact = polygon_around(arena, points, POINTS - 4, 0, POINTS),
                  coarse = polygon_around(arena, points, POINTS - 4, 0, 5);
    for (int i = 0; i < POINTS - 4; i++) assert_true(polygon_height(exact, points[i]) < 1e-12);
    assert_int_equal(coarse.count, 5);
    assert_true(polygon_area(coarse.corners, 5) > 0.75 * polygon_area(exact.corners, exact.count));
  }
}

static void test_a_rectangle_is_recovered_and_cut(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Polygon polygon =
      polygon_around(arena, in_rectangle(arena, &(Random){2}), POINTS, 1e-9, 16);
  assert_int_equal(polygon.count, 4);
  assert_near(rectangle_area(polygon_rectangle(polygon)), 2, 1e-12);
  assert_near(polygon_height(polygon, vec3(0, 0, 0)), -0.5, 1e-12);
  const Vec3 along = {cos(0.4), sin(0.4), 0};
  assert_vec_near(polygon_nearest(polygon, scale(along, 3)), along, 1e-12);
  const Polygon half = polygon_cut(arena, polygon, (Plane){along, 0});
  assert_near(polygon_area(half.corners, half.count), 1, 1e-12);
}

static void test_points_in_a_line_have_no_area(void** state) {
  const Vec3 points[] = {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}, {1, 1, 0}};
  assert_true(polygon_around(((Sandbox*)*state)->arena, points, 4, 0, 8).count < 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_hull_holds_every_point),
      SANDBOXED(test_a_rectangle_is_recovered_and_cut),
      SANDBOXED(test_points_in_a_line_have_no_area),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
