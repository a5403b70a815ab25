#include "geometry/polygon.h"
#include "geometry/random.h"
#include "geometry/union.h"
#include "harness/shapes.h"

static void assert_inertia(Mat3 inertia, Vec3 diagonal, double tolerance) {
  for (int k = 0; k < 3; k++)
    assert_vec_near(column(inertia, k), scale(unit_axis(k), component(diagonal, k)), tolerance);
}

static Vec3 box_inertia(double mass, Vec3 s) {
  return scale(vec3(s.y * s.y + s.z * s.z, s.x * s.x + s.z * s.z, s.x * s.x + s.y * s.y),
               mass / 12);
}

static void test_a_box_anywhere(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  const Vec3 size = {0.1, 0.2, 0.3};
  for (int i = 0; i < 10; i++) {
    Affine pose = random_pose(&random);
    Hull box = box_hull(arena, size), posed = hull_transform(arena, &box, pose);
    Moments moments = hull_moments(&posed);
    MassProperties mass = mass_properties(&moments, (double[]){500}, 1);
    assert_near(mass.mass, 3, 1e-11);
    assert_vec_near(mass.center, pose.offset, 1e-12);
    assert_inertia(mat_mul(transpose(pose.linear), mat_mul(mass.inertia, pose.linear)),
                   box_inertia(3, size), 1e-10);
  }
}

static void test_a_cone(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { SIDES = 720 };
  const double radius = 0.5, height = 2;
  Vec3 points[SIDES + 1] = {{0, 0, height}};
  for (int k = 0; k < SIDES; k++)
    points[k + 1] = vec3(radius * cos(2 * M_PI * k / SIDES), radius * sin(2 * M_PI * k / SIDES), 0);
  Hull cone;
  assert_true(hull_build(arena, points, SIDES + 1, &cone));
  Moments moments = hull_moments(&cone);
  MassProperties mass = mass_properties(&moments, (double[]){1}, 1);
  double m = M_PI * square(radius) * height / 3,
         across = m * (3 * square(radius) / 20 + 3 * square(height) / 80);
  assert_near(mass.mass, m, 1e-5);
  assert_vec_near(mass.center, vec3(0, 0, height / 4), 1e-9);
  assert_inertia(mass.inertia, vec3(across, across, 0.3 * m * square(radius)), 1e-5);
}

static double surface_area(Union solid) {
  double area = 0;
  for (int i = 0; i < solid.facet_count; i++)
    area += polygon_area(solid.facets[i].corners, solid.facets[i].count);
  return area;
}

static void test_an_overlap_counts_once_for_the_earlier_hull(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  // The side faces coincide, and the third box lies within the others.
  Hull hulls[3] = {box_at(arena, vec3(2, 1, 1), vec3(-0.5, 0, 0)),
                   box_at(arena, vec3(2, 1, 1), vec3(0.5, 0, 0)),
                   box_hull(arena, vec3(2.5, 0.5, 1))};
  Union solid = union_build(arena, hulls, 3);
  for (int h = 0; h < 3; h++) assert_near(solid.shares[h].volume, 2 - h, 1e-12);
  assert_near(surface_area(solid), 14, 1e-12);
  assert_inertia(mass_properties(solid.shares, (double[]){1, 1, 9}, 3).inertia,
                 box_inertia(3, vec3(3, 1, 1)), 1e-12);
  assert_vec_near(mass_properties(solid.shares, (double[]){1, 4, 1}, 3).center, vec3(0.5, 0, 0),
                  1e-12);
}

static void test_hulls_that_only_touch_lose_nothing(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull hulls[2] = {box_at(arena, vec3(1, 1, 1), vec3(3, 0, 0)),
                   box_at(arena, vec3(1, 2, 1), vec3(4, 0, 0))};
  Union solid = union_build(arena, hulls, 2);
  assert_near(solid.shares[0].volume, 1, 1e-12);
  assert_near(solid.shares[1].volume, 2, 1e-12);
}

static void test_shares_agree_with_sampling(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { HULLS = 5, SAMPLES = 100000 };
  Random random = {2};
  Hull hulls[HULLS];
  double volumes[HULLS] = {0};
  for (int h = 0; h < HULLS; h++)
    hulls[h] = random_hull(arena, &random, scale(random_direction(&random), 0.3), 0.7, 20);
  for (int i = 0; i < SAMPLES; i++) {
    double x = random_uniform(&random, -1, 1), y = random_uniform(&random, -1, 1),
           z = random_uniform(&random, -1, 1);
    int h = 0;
    while (h < HULLS && !hull_contains(&hulls[h], vec3(x, y, z), 0)) h++;
    if (h < HULLS) volumes[h] += 8.0 / SAMPLES;
  }
  Union solid = union_build(arena, hulls, HULLS);
  for (int h = 0; h < HULLS; h++) assert_near(solid.shares[h].volume, volumes[h], 0.025);
}

// The hulls of a rigid body are like this once the solver has moved them.
static void test_faces_that_nearly_coincide_count_once(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  for (int trial = 0; trial < 200; trial++) {
    const Affine pose = {rotation_from_vector(random_direction(&random)), {0.3, -0.2, 0.4}};
    const double jitter = pow(10, random_uniform(&random, -11, -7));
    Hull halves[2];
    for (int h = 0; h < 2; h++) {
      Hull half = box_at(arena, vec3(0.051, 0.06, 0.03), vec3(h ? 0.0245 : -0.0245, 0, 0));
      for (Vec3* p = half.vertices; p < half.vertices + half.vertex_count; p++)
        *p = add_scaled(transform(pose, *p), random_direction(&random), jitter);
      assert_true(hull_build(arena, half.vertices, half.vertex_count, &halves[h]));
    }
    const Moments* shares = union_build(arena, halves, 2).shares;
    assert_near((shares[0].volume + shares[1].volume) / (0.1 * 0.06 * 0.03), 1, 1e-4);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_faces_that_nearly_coincide_count_once),
      SANDBOXED(test_a_box_anywhere),
      SANDBOXED(test_a_cone),
      SANDBOXED(test_an_overlap_counts_once_for_the_earlier_hull),
      SANDBOXED(test_hulls_that_only_touch_lose_nothing),
      SANDBOXED(test_shares_agree_with_sampling),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
