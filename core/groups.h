// Disjoint sets of indices.
#ifndef ATREST_CORE_GROUPS_H_
#define ATREST_CORE_GROUPS_H_

#include "core/arena.h"

/// Each index in a group of its own.
static inline int* groups_create(Arena* arena, int count) {
  int* parents = NEW(arena, int, count);
  for (int i = 0; i < count; i++) parents[i] = i;
  return parents;
}

/// The lowest index in the group of `i`.
static inline int group_of(int* parents, int i) {
  while (parents[i] != i) i = parents[i] = parents[parents[i]];
  return i;
}

static inline void groups_join(int* parents, int a, int b) {
  a = group_of(parents, a);
  b = group_of(parents, b);
  parents[a > b ? a : b] = a > b ? b : a;
}

#endif  // ATREST_CORE_GROUPS_H_
