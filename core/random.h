// Seeded random numbers (SplitMix64): the same on every platform.
#ifndef ATREST_CORE_RANDOM_H_
#define ATREST_CORE_RANDOM_H_

#include <math.h>
#include <stdint.h>

/// Starts as `{seed}`.
typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_bits(Random* random) {
  uint64_t z = random->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/// In [0, count).
static inline int random_below(Random* random, int count) {
  return (int)(random_bits(random) % (uint64_t)count);
}

/// In [low, high).
static inline double random_uniform(Random* random, double low, double high) {
  return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_normal(Random* random) {
  double radius = sqrt(-2 * log(1 - random_uniform(random, 0, 1)));
  return radius * cos(random_uniform(random, 0, 2 * M_PI));
}

#endif  // ATREST_CORE_RANDOM_H_
