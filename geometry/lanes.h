// Eight floats side by side, for the loops of a VECTOR_KERNEL. They take the arithmetic operators,
// also with a scalar, and a comparison gives a LaneMask.
#ifndef ATREST_GEOMETRY_LANES_H_
#define ATREST_GEOMETRY_LANES_H_

#include <limits.h>
#include <string.h>

#include "geometry/vec.h"

enum { LANES = 8 };

/// Aligned as one float is, so that an arena can hold them.
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4)));
/// In each lane, -1 for true and 0 for false; or else any whole number.
typedef int LaneMask __attribute__((vector_size(4 * LANES), aligned(4)));

typedef struct {
  Lanes x, y, z;
} LaneVec;

/// For a function that takes or gives Lanes by value: it must become part of each version of the
/// kernel that calls it, since those pass them in different ways.
#define LANE_FUNCTION static inline __attribute__((always_inline))

/// How many Lanes hold `count` floats.
static inline int lane_blocks(int count) {
  return (count + LANES - 1) / LANES;
}

// Each of these loops becomes one instruction or a few, unless it is unrolled first.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the counter.
#define EACH_LANE(k) _Pragma("GCC unroll 1") for (int k = 0; (k) < LANES; (k)++)

LANE_FUNCTION Lanes lanes_of(float x) {
  Lanes all;
  EACH_LANE(k) all[k] = x;
  return all;
}
LANE_FUNCTION Lanes lanes_load(const float* values) {
  Lanes all;
  memcpy(&all, values, sizeof all);
  return all;
}
LANE_FUNCTION Lanes lanes_lesser(Lanes a, Lanes b) {
  Lanes least;
  EACH_LANE(k) least[k] = a[k] < b[k] ? a[k] : b[k];
  return least;
}
LANE_FUNCTION Lanes lanes_greater(Lanes a, Lanes b) {
  Lanes most;
  EACH_LANE(k) most[k] = a[k] > b[k] ? a[k] : b[k];
  return most;
}
LANE_FUNCTION Lanes lanes_sqrt(Lanes a) {
  Lanes root;
  EACH_LANE(k) root[k] = sqrtf(a[k]);
  return root;
}
LANE_FUNCTION Lanes lanes_select(LaneMask mask, Lanes yes, Lanes no) {
  return (Lanes)((mask & (LaneMask)yes) | (~mask & (LaneMask)no));
}
LANE_FUNCTION float lanes_sum(Lanes a) {
  return ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]));
}
LANE_FUNCTION LaneMask lane_numbers(void) {
  return (LaneMask){0, 1, 2, 3, 4, 5, 6, 7};
}
/// Bit k is set if lane k is true.
LANE_FUNCTION unsigned lanes_bits(LaneMask mask) {
  const LaneMask own = mask & (LaneMask){1, 2, 4, 8, 16, 32, 64, 128};
  int bits = 0;
  EACH_LANE(k) bits |= own[k];
  return (unsigned)bits;
}
LANE_FUNCTION LaneMask lanes_lesser_whole(LaneMask a, LaneMask b) {
  LaneMask least;
  EACH_LANE(k) least[k] = imin(a[k], b[k]);
  return least;
}
LANE_FUNCTION int lanes_least(LaneMask a) {
  int least = INT_MAX;
  EACH_LANE(k) least = imin(least, a[k]);
  return least;
}

/// Floats that are not negative have the order of their bits. So these keys, whose last bits are
/// the lane's number, give the least value and its place in one lanes_least.
LANE_FUNCTION LaneMask lanes_keys(Lanes a) {
  return ((LaneMask)a & -LANES) | lane_numbers();
}
/// The float that a key stands for, rounded down.
static inline float key_value(int key) {
  const union {
    int bits;
    float value;
  } both = {key & -LANES};
  return both.value;
}

LANE_FUNCTION LaneVec lanes_of_vec(Vec3 a) {
  return (LaneVec){lanes_of((float)a.x), lanes_of((float)a.y), lanes_of((float)a.z)};
}
LANE_FUNCTION LaneVec lanes_sub(LaneVec a, LaneVec b) {
  return (LaneVec){a.x - b.x, a.y - b.y, a.z - b.z};
}
LANE_FUNCTION Lanes lanes_dot(LaneVec a, LaneVec b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
/// The squared distance of a point from a box, given how far it lies below and above the sides.
LANE_FUNCTION Lanes lanes_gap2(LaneVec below, LaneVec above) {
  const Lanes zero = {0};
  const LaneVec gap = {lanes_greater(zero, lanes_greater(below.x, above.x)),
                       lanes_greater(zero, lanes_greater(below.y, above.y)),
                       lanes_greater(zero, lanes_greater(below.z, above.z))};
  return lanes_dot(gap, gap);
}
static inline void lane_set(LaneVec* all, int lane, Vec3 a) {
  all->x[lane] = (float)a.x;
  all->y[lane] = (float)a.y;
  all->z[lane] = (float)a.z;
}

#endif  // ATREST_GEOMETRY_LANES_H_
