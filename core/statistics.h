// Order statistics.
#ifndef ATREST_CORE_STATISTICS_H_
#define ATREST_CORE_STATISTICS_H_

/// The value that a share of the `count` > 0 values lie below. It sorts them.
double quantile(double* values, int count, double share);

#endif  // ATREST_CORE_STATISTICS_H_
