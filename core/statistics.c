#include "core/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void* a, const void* b) {
  double p = *(const double*)a, q = *(const double*)b;
  return (p > q) - (p < q);
}

double quantile(double* values, int count, double share) {
  qsort(values, (size_t)count, sizeof(double), ascending);
  return values[lround(share * (count - 1))];
}

double trimmed_mean(double* values, int count, double share, double power) {
  if (!count) return 0;
  qsort(values, (size_t)count, sizeof(double), ascending);
  const int kept = (int)fmax(1, floor(share * count + 1e-9));
  double sum = 0;
  for (int i = 0; i < kept; i++) sum += pow(values[i], power);
  return sum / kept;
}

int* ascending_order(Arena* arena, const double* keys, int count) {
  int* order = NEW(arena, int, count);
  for (int i = 0; i < count; i++) {
    int slot = i;
    for (; slot > 0 && keys[order[slot - 1]] > keys[i]; slot--) order[slot] = order[slot - 1];
    order[slot] = i;
  }
  return order;
}
