// Sorting many indices by whole numbers.
#ifndef ATREST_GEOMETRY_KEYED_SORT_H_
#define ATREST_GEOMETRY_KEYED_SORT_H_

#include <stdint.h>

#include "core/arena.h"

typedef struct {
  uint64_t key;
  int index;
} Keyed;

/// By radix, the least key first. Equal keys keep their order.
void keyed_sort(Arena* scratch, Keyed* items, int count);

#endif  // ATREST_GEOMETRY_KEYED_SORT_H_
