// The trees and the vector kernels, against searches that try everything.
#include "geometry/face_table.h"
#include "geometry/kdtree.h"
#include "geometry/keyed_sort.h"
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

static void test_a_patch_has_the_nearest_points(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 800, WANTED = 20 };
  Random random = {3};
  Vec3 points[COUNT];
  for (int i = 0; i < COUNT; i++)  // some are crowded, and some sparse
    points[i] = scale(random_direction(&random), i % 5 == 0 ? 0.02 : i % 31 == 0 ? 3 : 1);
  const KdTree tree = kdtree_build(arena, points, COUNT);
  double usual = 0;
  for (int i = 0; i < COUNT; i++) {
    const double reach = i % 3 ? INFINITY : 0.3;
    Neighbor patch[WANTED], plain[WANTED];
    const int count = kdtree_nearest(&tree, points[i], reach, WANTED, plain);
    assert_int_equal(kdtree_patch(&tree, points[i], reach, WANTED, &usual, patch), count);
    for (int k = 0; k < count; k++)
      assert_near(distance2(points[patch[k].index], points[i]), plain[k].distance2,
                  2e-5 * plain[k].distance2 + 1e-30);
  }
}

static void test_a_face_table_agrees_with_the_plain_search(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { HULLS = 11 };
  Random random = {4};
  Hull hulls[HULLS];
  for (int h = 0; h < HULLS; h++) {
    const Vec3 center = add_scaled(vec3(3, 0, 0), random_direction(&random), 0.05);
    hulls[h] = random_hull(arena, &random, center, 0.03, 8 + 5 * h);
  }
  for (int count = 1; count <= HULLS; count += 5) {
    FaceTable* table = face_table_create(arena, hulls, count);
    for (int i = 0; i < 600; i++) {
      const Vec3 p = add_scaled(vec3(3, 0, 0), random_direction(&random), 0.0002 * i);
      const Facing filters[2] = {{random_direction(&random), -0.05},
                                 {random_direction(&random), 0}};
      const double reach = i % 2 ? INFINITY : 0.01;
      SurfacePoint fast, plain;
      const bool is_found = union_nearest(hulls, count, p, filters, i % 3, reach, &plain);
      assert_int_equal(face_table_nearest(table, p, filters, i % 3, reach, &fast), is_found);
      if (is_found) assert_near(fast.distance, plain.distance, 1e-7);
      bool meets = false;
      for (int h = 0; h < count; h++) {
        meets |= box_distance2(hulls[h].box, p) < square(reach) &&
                 hull_clip_line(&hulls[h], p, filters->direction, &(Span){0});
      }
      assert_int_equal(face_table_meets_line(table, p, filters->direction, reach), meets);
    }
  }
}

static void test_equal_keys_keep_their_order(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 500 };
  Random random = {5};
  Keyed items[COUNT];
  for (int i = 0; i < COUNT; i++) items[i] = (Keyed){random_bits(&random) & 0xc000000300001801U, i};
  keyed_sort(arena, items, COUNT);
  for (const Keyed* item = items + 1; item < items + COUNT; item++)
    assert_true(item[-1].key < item->key ||
                (item[-1].key == item->key && item[-1].index < item->index));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_tree_finds_the_nearest_points),
      SANDBOXED(test_rays_meet_a_hull_where_its_planes_say),
      SANDBOXED(test_a_patch_has_the_nearest_points),
      SANDBOXED(test_a_face_table_agrees_with_the_plain_search),
      SANDBOXED(test_equal_keys_keep_their_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
