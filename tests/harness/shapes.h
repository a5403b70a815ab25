// Hulls and poses for tests of geometry.
#ifndef ATREST_TESTS_HARNESS_SHAPES_H_
#define ATREST_TESTS_HARNESS_SHAPES_H_

#include "geometry/random.h"
#include "harness/blocks.h"
#include "harness/sandbox.h"

#define assert_vec_near(value, expected, tolerance) \
  assert_near(distance(value, expected), 0, tolerance)

static inline Affine random_pose(Random* random) {
  Vec3 turn = random_direction(random), offset = random_direction(random);
  return (Affine){rotation_from_vector(scale(turn, random_uniform(random, 0, M_PI))), offset};
}

static inline Hull box_at(Arena* arena, Vec3 size, Vec3 center) {
  Hull box = box_hull(arena, size);
  return hull_transform(arena, &box, (Affine){mat_identity(), center});
}

/// Of points on a sphere.
static inline Hull random_hull(Arena* arena, Random* random, Vec3 center, double radius,
                               int count) {
  Vec3* points = NEW(arena, Vec3, count);
  for (int i = 0; i < count; i++) points[i] = add_scaled(center, random_direction(random), radius);
  Hull hull;
  assert_true(hull_build(arena, points, count, &hull));
  return hull;
}

#endif  // ATREST_TESTS_HARNESS_SHAPES_H_
