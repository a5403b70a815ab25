#include "geometry/keyed_sort.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

void keyed_sort(Arena* scratch, Keyed* items, int count) {
  const Arena mark = *scratch;
  Keyed *from = items, *to = NEW_UNSET(scratch, Keyed, count);
  uint64_t varying = 0;
  for (int i = 0; i < count; i++) varying |= items[i].key ^ items->key;
  while (varying) {
    const int shift = __builtin_ctzll(varying);
    varying &= ~((uint64_t)(DIGITS - 1) << shift);
    int starts[DIGITS + 1] = {0};
    for (int i = 0; i < count; i++) starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int k = 1; k < DIGITS; k++) starts[k] += starts[k - 1];
    for (int i = 0; i < count; i++) to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
    Keyed* sorted = to;
    to = from;
    from = sorted;
  }
  if (from != items) memcpy(items, from, (size_t)count * sizeof *items);
  arena_rewind(scratch, mark);
}
