// Hulls that leave bores, slots and handles open.
#include "bodies.h"
#include "geometry/union.h"
#include "solver/decomposition/open_hollows.h"
#include "solver/lathe.h"

static Hulls hulls_of(Arena* arena, Mesh mesh, double tolerance, int max_hulls) {
  Random random = {3};
  const Affine pose = random_pose(&random);
  const Surface surface =
      surface_build(arena, &mesh, pose, transform(pose, vec3(0.3, 0.2, 0.8)), kUnits);
  Hollows hollows = hollows_find(arena, &surface, tolerance, true);
  const Hulls hulls =
      open_hollows(arena, &hollows, decompose(arena, &surface, max_hulls), max_hulls);
  for (int h = 0; h < hulls.count; h++) {
    assert_true(hulls.items[h].vertex_count <= kSoleHullVertices);
    hulls.items[h] = hull_transform(arena, &hulls.items[h], affine_inverse(pose));
  }
  return hulls;
}

// The share of a cylinder about z, between two heights, that lies in the hulls.
static double share_solid(Hulls hulls, double radius, double low, double high) {
  enum { POINTS = 1000 };
  double share = 0;
  for (int k = 0; k < POINTS; k++) {
    const Vec3 p = vec3(radius * cos(k), radius * sin(k), low + (high - low) * k / (POINTS - 1));
    share += union_contains(hulls.items, hulls.count, -1, p, 0);
  }
  return share / POINTS;
}

static Mesh ring(Arena* arena, double inner, double outer, double height) {
  const double profile[5][2] = {
      {inner, 0}, {outer, 0}, {outer, height}, {inner, height}, {inner, 0}};
  return lathe(arena, profile, 5);
}

static void test_a_bore_stays_open_within_the_limit_on_hulls(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Mesh socket = ring(arena, 0.01, 0.03, 0.04);
  const Hulls hulls = hulls_of(arena, socket, 0, 26);
  assert_true(hulls.count <= 26);
  assert_true(share_solid(hulls, 0.0096, -0.002, 0.042) == 0);
  assert_true(share_solid(hulls, 0.0105, 0.001, 0.039) == 1);
  assert_true(share_solid(hulls, 0.028, 0.001, 0.039) == 1);
  assert_int_equal(hulls_of(arena, socket, 0, 4).count, 4);
}

static void test_a_tolerance_takes_the_hulls_that_it_needs(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Mesh socket = ring(arena, 0.01, 0.03, 0.04);
  const Hulls fine = hulls_of(arena, socket, 0.15e-3, 4), coarse = hulls_of(arena, socket, 2e-3, 1);
  assert_true(share_solid(fine, 0.01 - 0.15e-3 - 0.03e-3, 0, 0.04) == 0);  // less the facets' sag
  assert_true(share_solid(coarse, 0.008, 0, 0.04) == 0);
  assert_true(fine.count > 4 && coarse.count < fine.count / 2);
}

static void test_a_thin_wall_is_not_padded_into_its_bore(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Hulls hulls = hulls_of(arena, ring(arena, 0.01, 0.0108, 0.06), 0, 26);
  assert_true(share_solid(hulls, 0.0096, 0, 0.06) == 0);
  assert_true(share_solid(hulls, 0.0103, 0.002, 0.058) > 0.99);
}

static void test_a_blind_hole_keeps_its_floor(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  static const double kBlock[6][2] = {{0, 0},        {0.03, 0},      {0.03, 0.04},
                                      {0.006, 0.04}, {0.006, 0.015}, {0, 0.015}};
  const Hulls hulls = hulls_of(arena, lathe(arena, kBlock, 6), 0, 26);
  assert_true(share_solid(hulls, 0.0057, 0.016, 0.042) == 0);
  assert_true(share_solid(hulls, 0.003, 0.001, 0.0145) == 1);
}

// Three boxes that cross, and leave a slot of 4 mm between two of them.
static void test_a_slot_stays_open_and_takes_few_hulls(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Hull boxes[3] = {box_at(arena, vec3(0.04, 0.06, 0.04), vec3(-0.022, 0, 0.02)),
                         box_at(arena, vec3(0.04, 0.06, 0.04), vec3(0.022, 0, 0.02)),
                         box_at(arena, vec3(0.02, 0.059, 0.03), vec3(0, 0, 0.0155))};
  Mesh mesh = {NEW(arena, Vec3, 24), 24, NEW(arena, Triangle, 36), 36};
  for (int i = 0; i < 24; i++) mesh.vertices[i] = boxes[i / 8].vertices[i % 8];
  for (int i = 0; i < 36; i++)
    for (int k = 0; k < 3; k++)
      mesh.triangles[i].v[k] = i / 12 * 8 + boxes[i / 12].faces[i % 12].v[k];
  const Hulls hulls = hulls_of(arena, mesh, 0, 26);
  assert_true(hulls.count <= 6);
  assert_true(share_solid(hulls, 0.0018, 0.0315, 0.042) == 0);
  assert_true(share_solid(hulls, 0.0018, 0.002, 0.03) == 1);
}

// The faces between its two halves coincide, and are no surface to keep hulls from.
static void test_a_ring_of_two_shells_needs_no_more_hulls_than_one(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  static const double kHalves[9][2] = {{0.01, 0.02}, {0.01, 0},    {0.03, 0},
                                       {0.03, 0.02}, {0.01, 0.02}, {0.03, 0.02},
                                       {0.03, 0.04}, {0.01, 0.04}, {0.01, 0.02}};
  const Hulls hulls = hulls_of(arena, lathe(arena, kHalves, 9), 0.5e-3, 26);
  assert_true(hulls.count <= 20 && share_solid(hulls, 0.0094, 0, 0.04) == 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_bore_stays_open_within_the_limit_on_hulls),
      SANDBOXED(test_a_tolerance_takes_the_hulls_that_it_needs),
      SANDBOXED(test_a_thin_wall_is_not_padded_into_its_bore),
      SANDBOXED(test_a_ring_of_two_shells_needs_no_more_hulls_than_one),
      SANDBOXED(test_a_blind_hole_keeps_its_floor),
      SANDBOXED(test_a_slot_stays_open_and_takes_few_hulls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
