// Order statistics.
#ifndef ATREST_CORE_STATISTICS_H_
#define ATREST_CORE_STATISTICS_H_

#include "core/arena.h"

void sort_ascending(double* values, int count);

/// The value that a share of the `count` > 0 values lie below. It reorders them.
double quantile(double* values, int count, double share);

/// The mean of the `power`th powers of the least `share` of the values, or 0 if there are none.
/// It sorts them.
double trimmed_mean(double* values, int count, double share, double power);

/// The indices of the keys, from the least to the greatest. Equal keys keep their order.
int* ascending_order(Arena* arena, const double* keys, int count);

#endif  // ATREST_CORE_STATISTICS_H_
