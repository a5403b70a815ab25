#include "geometry/distance.h"
#include "geometry/kdtree.h"
#include "geometry/random.h"
#include "geometry/rays.h"
#include "geometry/union.h"
#include "harness/shapes.h"

// A separating plane and two points that attain its gap prove the distance.
static void test_separations_carry_their_own_proof(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  int apart = 0;
  for (int i = 0; i < 300; i++) {
    Hull a = random_hull(arena, &random, vec3(0, 0, 0), 1, 12);
    Hull b = random_hull(arena, &random, scale(random_direction(&random), 1.5), 1, 12);
    Separation s = convex_separation(convex_of(&a), convex_of(&b), INFINITY);
    if (s.distance == 0) {
      assert_true(gap_along(convex_of(&a), convex_of(&b), overlap_normal(&a, &b)) < 1e-9);
      continue;
    }
    apart++;
    assert_near(gap_along(convex_of(&a), convex_of(&b), s.normal), s.distance, 1e-9);
    assert_near(distance(s.point[0], s.point[1]), s.distance, 1e-12);
    assert_true(hull_height(&a, s.point[0]) < 1e-9 && hull_height(&b, s.point[1]) < 1e-9);
  }
  assert_true(apart > 50 && apart < 250);
}

static void test_parallel_faces_a_hair_apart(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull a = box_hull(arena, vec3(0.3, 0.2, 0.1)),
       b = box_at(arena, vec3(0.1, 0.1, 0.1), vec3(0.12, 0.03, 0.10001));
  Separation s = convex_separation(convex_of(&a), convex_of(&b), INFINITY);
  assert_near(s.distance, 1e-5, 1e-12);
  assert_vec_near(s.normal, vec3(0, 0, 1), 1e-6);
}

static void test_an_overlap_is_left_by_the_shallow_side(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull a = box_hull(arena, vec3(1, 1, 0.1)),
       b = box_at(arena, vec3(0.1, 0.1, 0.1), vec3(0.4, 0.3, 0.09));
  assert_vec_near(overlap_normal(&a, &b), vec3(0, 0, 1), 1e-9);
}

static void test_the_nearest_point_is_on_the_outer_surface(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull hulls[2] = {box_at(arena, vec3(2, 1, 2), vec3(-0.9, 0, 0)),
                   box_at(arena, vec3(2, 1.2, 2), vec3(0.9, 0, 0))};
  SurfacePoint found;
  assert_true(union_nearest(hulls, 2, vec3(0.09, 0.2, 0), NULL, 0, 9, &found));
  assert_true(found.distance > 0.3);
  assert_true(union_nearest(hulls, 2, vec3(1, 0.2, 0), &(Facing){{0, -1, 0}, 0.5}, 1, 9, &found));
  assert_vec_near(found.point, vec3(1, -0.6, 0), 1e-12);
  assert_false(union_nearest(hulls, 2, vec3(0, 5, 0), NULL, 0, 1, &found));
}

static bool is_even(const void* context, int index) {
  (void)context;
  return index % 2 == 0;
}

static void test_the_tree_agrees_with_brute_force(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 500, WANTED = 5 };
  Random random = {2};
  Vec3 points[COUNT];
  for (int i = 0; i < COUNT; i++) points[i] = i % 7 ? random_direction(&random) : vec3(0, 0, 1);
  KdTree tree = kdtree_build(arena, points, COUNT);
  for (int trial = 0; trial < 50; trial++) {
    KdQuery query = {random_direction(&random), INFINITY, is_even, NULL};
    Neighbor found[WANTED];
    assert_int_equal(kdtree_search(&tree, query, WANTED, found), WANTED);
    int nearer = 0;
    for (int i = 0; i < COUNT; i += 2)
      nearer += distance2(points[i], query.point) < found[WANTED - 1].distance2;
    assert_true(nearer < WANTED);
    for (int k = 0; k < WANTED; k++)
      assert_true(found[k].index % 2 == 0 &&
                  found[k].distance2 == distance2(points[found[k].index], query.point));
  }
}

static void test_rays_meet_the_right_face_far_from_the_origin(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Vec3 center = {1000, 0, 0};
  Hull box = box_at(arena, vec3(0.01, 0.01, 0.01), center);
  Mesh mesh = {box.vertices, box.vertex_count, box.faces, box.face_count};
  const RayTarget* target = ray_target_create(arena, &mesh);
  int face = ray_first_hit(target, add(center, vec3(0.00499, 0, 1)), vec3(0, 0, -1), 0);
  assert_true(face >= 0 && box.planes[face].normal.z > 0.99);
  assert_int_equal(ray_first_hit(target, add(center, vec3(0.00501, 0, 1)), vec3(0, 0, -1), 0), -1);
}

// How far along the ray it meets the triangle's inside, by planes alone; INFINITY if it does not.
static double way_to(const Mesh* mesh, int index, Vec3 origin, Vec3 direction) {
  const int* v = mesh->triangles[index].v;
  const Vec3 normal = triangle_cross(mesh->vertices, mesh->triangles[index]);
  const double t = dot(sub(mesh->vertices[v[0]], origin), normal) / dot(direction, normal);
  for (int k = 0; k < 3; k++) {
    const Vec3 from = mesh->vertices[v[k]], edge = sub(mesh->vertices[v[(k + 1) % 3]], from);
    if (dot(cross(edge, sub(add_scaled(origin, direction, t), from)), normal) < 0) return INFINITY;
  }
  return t;
}

static void test_rays_agree_with_brute_force(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { COUNT = 400, COPIES = 20 };
  const double start = 0.1;
  Random random = {5};
  Mesh mesh = {NEW(arena, Vec3, 3 * COUNT), 3 * COUNT, NEW(arena, Triangle, COUNT), COUNT};
  for (int t = 0; t < COUNT; t++) {
    const Vec3 place = random_direction(&random);
    for (int k = 0; k < 3; k++) {
      mesh.vertices[3 * t + k] = add_scaled(place, random_direction(&random), 0.2);
      mesh.triangles[t].v[k] = t < COPIES ? k : 3 * t + k;  // copies cannot be split by position
    }
  }
  const RayTarget* target = ray_target_create(arena, &mesh);
  int hits = 0;
  for (int r = 0; r < 1000; r++) {
    const Vec3 origin = random_direction(&random);
    const Vec3 direction = r % 4 ? random_direction(&random) : unit_axis(r % 3);
    double nearest = INFINITY;
    for (int t = 0; t < COUNT; t++) {
      const double way = way_to(&mesh, t, origin, direction);
      if (way >= start) nearest = lesser(nearest, way);
    }
    const int hit = ray_first_hit(target, origin, direction, start);
    assert_true(nearest == (hit < 0 ? INFINITY : way_to(&mesh, hit, origin, direction)));
    hits += hit >= 0;
  }
  assert_int_in_range(hits, 200, 800);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_separations_carry_their_own_proof),
      SANDBOXED(test_parallel_faces_a_hair_apart),
      SANDBOXED(test_an_overlap_is_left_by_the_shallow_side),
      SANDBOXED(test_the_nearest_point_is_on_the_outer_surface),
      SANDBOXED(test_the_tree_agrees_with_brute_force),
      SANDBOXED(test_rays_meet_the_right_face_far_from_the_origin),
      SANDBOXED(test_rays_agree_with_brute_force),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
