// Forces between rigid bodies. Vectors and matrices over the bodies have two blocks for each: its
// force and its torque, or its shift and its turn.
#ifndef ATREST_GEOMETRY_SPARSE_LEVERS_H_
#define ATREST_GEOMETRY_SPARSE_LEVERS_H_

#include "geometry/sparse/sparse.h"

/// Where a force acts on a body. A force f there gives the body the wrench (sign·f, arm × f).
typedef struct {
  int body;  ///< negative for none
  double sign;
  Vec3 arm;
} Lever;

/// For a point at `offset` from the centre of a body whose torques are divided by `length`.
static inline Lever lever_to(int body, Vec3 offset, double length, double sign) {
  return body < 0 ? (Lever){.body = -1} : (Lever){body, sign, scale(offset, sign / length)};
}

/// Adds the wrenches of a force at two levers: A·force.
static inline void levers_apply(const Lever levers[2], Vec3 force, Vec3* wrenches) {
  for (const Lever* h = levers; h < levers + 2; h++) {
    if (h->body < 0) continue;
    Vec3* wrench = wrenches + 2 * (size_t)h->body;
    wrench[0] = add_scaled(wrench[0], force, h->sign);
    wrench[1] = add(wrench[1], cross(h->arm, force));
  }
}

/// The transpose: how the motions of the bodies move the levers against each other.
static inline Vec3 levers_gather(const Lever levers[2], const Vec3* motions) {
  Vec3 sum = {0};
  for (const Lever* h = levers; h < levers + 2; h++) {
    if (h->body < 0) continue;
    const Vec3* motion = motions + 2 * (size_t)h->body;
    sum = add(add_scaled(sum, motion[0], h->sign), cross(motion[1], h->arm));
  }
  return sum;
}

/// A sum over the levers between the same two bodies, on its way into a matrix.
typedef struct {
  Sparse* matrix;
  int bodies[2];
  double sum[12][12];  ///< column by column; only the blocks on and under the diagonal
} LeverSum;

static inline LeverSum lever_sum_start(Sparse* matrix) {
  return (LeverSum){matrix, .bodies = {-1, -1}};
}

/// Adds A·spread·Aᵀ, for a symmetric `spread`. It is fastest if levers between the same bodies
/// follow one another.
void lever_sum_add(LeverSum* total, const Lever levers[2], const Mat3* spread);

/// Must be called after the last of those.
void lever_sum_flush(LeverSum* total);

#endif  // ATREST_GEOMETRY_SPARSE_LEVERS_H_
