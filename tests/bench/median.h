#ifndef SCT_TESTS_BENCH_MEDIAN_H
#define SCT_TESTS_BENCH_MEDIAN_H

#include <stdlib.h>

static inline int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* It sorts the values. */
static inline double median(double *values, size_t count) {
  qsort(values, count, sizeof *values, ascending);
  return values[count / 2];
}

#endif
