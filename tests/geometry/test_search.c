// The trees and the vector kernels, against searches that try everything.
#include "geometry/kdtree.h"
#include "geometry/random.h"
#include "geometry/rays.h"
#include "harness/shapes.h"

static bool is_odd(const void* context, int index) {
  (void)context;
  return index % 2;
}

// The cloud lies far from the origin, and has copies of one point, and a stray one.
static void test_a_tree_finds_the_nearest_points(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 1500, WANTED = 5 };
  Random random = {1};
  Vec3* points = NEW(arena, Vec3, COUNT);
  for (int i = 0; i < COUNT; i++)
    points[i] = add_scaled(vec3(900, 0, 0), random_direction(&random), i < 100 ? 0 : 0.1);
  points[COUNT - 1].z = 1e4;
  for (int count = 0; count <= COUNT; count = count < 20 ? count + 1 : count + COUNT - 20) {
    const Vec3* own = points + COUNT - count;
    const KdTree tree = kdtree_build(arena, own, count);
    for (int trial = 0; trial < 40; trial++) {
      const KdQuery query = {add_scaled(points[0], random_direction(&random), 0.003 * trial),
                             trial % 3 ? INFINITY : 0.05, trial % 2 ? is_odd : NULL, NULL};
      Neighbor found[WANTED];
      const int got = kdtree_search(&tree, query, WANTED, found);
      const double limit2 = got == WANTED ? found[got - 1].distance2 : square(query.reach);
      int nearer = 0;
      for (int i = 0; i < count; i++)
        nearer += (!query.accept || i % 2) && distance2(own[i], query.point) < limit2;
      for (int k = 0; k < got; k++) {
        assert_true(found[k].distance2 == distance2(own[found[k].index], query.point));
        assert_true(k == 0 || found[k - 1].distance2 <= found[k].distance2);
        nearer -= found[k].distance2 < limit2;
      }
      assert_int_equal(nearer, 0);
    }
  }
}

static void test_rays_meet_a_hull_where_its_planes_say(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {2};
  const Hull hull = random_hull(arena, &random, vec3(40, 0, 0), 0.1, 300);
  const RayTarget* target = ray_target_create(
      arena, &(Mesh){hull.vertices, hull.vertex_count, hull.faces, hull.face_count});
  for (int i = 0; i < 1000; i++) {
    const Vec3 origin = add_scaled(vec3(40, 0, 0), random_direction(&random), 0.0002 * i),
               direction = i % 4 ? random_direction(&random) : side_normal(i / 4 % 6);
    Span span;
    const bool meets = hull_clip_line(&hull, origin, direction, &span);
    const int hit = ray_first_hit(target, origin, direction, i % 2 ? 0 : -5);
    assert_int_equal(hit >= 0, meets && (span.leave > 0 || i % 2 == 0));
    if (hit >= 0 && (span.enter > 0 || i % 2 == 0)) assert_int_equal(hit, span.enter_face);
    const double height = hull_height(&hull, origin);
    assert_int_equal(ray_winding(target, origin, direction), height < 0);
    assert_false(ray_target_is_near(target, origin, 0.999 * fabs(height)));
    if (height < 0) assert_true(ray_target_is_near(target, origin, -1.001 * height));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_tree_finds_the_nearest_points),
      SANDBOXED(test_rays_meet_a_hull_where_its_planes_say),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
