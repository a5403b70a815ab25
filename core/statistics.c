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
