#include "geometry/primitive.h"
#include "harness/shapes.h"

static const Vec3 kSizes[PRIMITIVE_KINDS] = {[PRIMITIVE_BOX] = {0.03, 0.05, 0.02},
                                             [PRIMITIVE_CYLINDER] = {0.03, 0.03, 0.06},
                                             [PRIMITIVE_SPHERE] = {0.03, 0.03, 0},
                                             [PRIMITIVE_CAPSULE] = {0.03, 0.03, 0.04}};

static void test_heights_are_distances(void** state) {
  (void)state;
  const Vec3 p = {0.06, 0, 0.1};
  const double expected[PRIMITIVE_KINDS] = {0, hypot(0.03, 0.08), 0.05, norm(p) - 0.03,
                                            hypot(0.06, 0.06) - 0.03};
  const double depths[PRIMITIVE_KINDS] = {0, 0.02, 0.03, 0.03, 0.03};
  Random random = {1};
  for (int kind = PRIMITIVE_BOX; kind < PRIMITIVE_KINDS; kind++) {
    const Primitive solid = {kind, random_pose(&random), kSizes[kind]};
    const Vec3 outside = transform(solid.frame, p);
    Vec3 normal;
    assert_near(primitive_height(&solid, outside, &normal), expected[kind], 1e-12);
    assert_near(primitive_height(&solid, add_scaled(outside, normal, -expected[kind]), NULL), 0,
                1e-12);
    assert_near(primitive_height(&solid, solid.frame.offset, NULL), -depths[kind], 1e-12);
  }
}

static void test_a_hull_encloses_its_primitive_closely(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {2};
  for (int kind = PRIMITIVE_BOX; kind < PRIMITIVE_KINDS; kind++) {
    Hull own;
    assert_true(
        hull_of_primitive(arena, &(Primitive){kind, random_pose(&random), kSizes[kind]}, &own));
    const Hull hull = hull_transform(arena, &own, random_pose(&random));
    for (int i = 0; i < hull.vertex_count; i++) {
      const double height = primitive_height(hull.primitive, hull.vertices[i], NULL);
      assert_true(height > -1e-12 && height < (kind == PRIMITIVE_BOX ? 1e-12 : 0.02 * 0.03));
    }
    for (const Plane* face = hull.planes; face < hull.planes + hull.face_count; face++) {
      const Vec3 farthest = primitive_farthest(hull.primitive, face->normal);
      assert_near(primitive_height(hull.primitive, farthest, NULL), 0, 1e-12);
      assert_true(height_above(*face, farthest) < 1e-12);
    }
  }
}

static void test_a_swept_primitive_holds_both_ends_closely(void** state) {
  (void)state;
  Random random = {3};
  for (int trial = 0; trial < 400; trial++) {
    const PrimitiveKind kind = PRIMITIVE_BOX + trial % (PRIMITIVE_KINDS - PRIMITIVE_BOX);
    const Primitive solid = {kind, random_pose(&random), kSizes[kind]};
    const Vec3 move = scale(random_direction(&random), 0.002), out = random_direction(&random);
    const Primitive swept = primitive_swept(&solid, move);
    const double needed = dot(primitive_farthest(&solid, out), out) + greater(0, dot(move, out)),
                 spare = dot(primitive_farthest(&swept, out), out) - needed;
    assert_true(swept.kind == kind && spare > -1e-12 && spare < 0.002);
  }
}

static void test_a_primitive_without_volume_has_no_hull(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Primitive flat[] = {{PRIMITIVE_BOX, affine_identity(), {1, 1, 0}},
                            {PRIMITIVE_CYLINDER, affine_identity(), {1, 1, 0}},
                            {PRIMITIVE_SPHERE, affine_identity(), {-1, -1, 0}},
                            {PRIMITIVE_CAPSULE, affine_identity(), {1, 1, NAN}}};
  Hull hull;
  for (size_t i = 0; i < sizeof flat / sizeof *flat; i++)
    assert_false(hull_of_primitive(arena, &flat[i], &hull));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_heights_are_distances),
      SANDBOXED(test_a_hull_encloses_its_primitive_closely),
      SANDBOXED(test_a_swept_primitive_holds_both_ends_closely),
      SANDBOXED(test_a_primitive_without_volume_has_no_hull),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
