// Seeded random directions.
#ifndef ATREST_GEOMETRY_RANDOM_H_
#define ATREST_GEOMETRY_RANDOM_H_

#include "core/random.h"
#include "geometry/vec.h"

/// Uniform over the unit sphere.
static inline Vec3 random_direction(Random* random) {
  double z = random_uniform(random, -1, 1), angle = random_uniform(random, 0, 2 * M_PI);
  return vec3(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

#endif  // ATREST_GEOMETRY_RANDOM_H_
