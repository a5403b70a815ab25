// Seeded random directions, and evenly spread places in a triangle.
#ifndef ATREST_GEOMETRY_RANDOM_H_
#define ATREST_GEOMETRY_RANDOM_H_

#include "core/random.h"
#include "geometry/vec.h"

/// Uniform over the unit sphere.
static inline Vec3 random_direction(Random* random) {
  double z = random_uniform(random, -1, 1), angle = random_uniform(random, 0, 2 * M_PI);
  return vec3(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

/// Barycentric weights from the R2 sequence, any run of which covers a triangle evenly.
static inline Vec3 triangle_sample(int index) {
  const double x = index * 0.7548776662466927, y = index * 0.5698402909980532;
  const double a = x - (int)x, b = y - (int)y;
  return a + b > 1 ? vec3(1 - a, 1 - b, a + b - 1) : vec3(a, b, 1 - a - b);
}

#endif  // ATREST_GEOMETRY_RANDOM_H_
