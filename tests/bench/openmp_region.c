/* Prints the nanoseconds that an almost empty parallel region takes: the median of many batches. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 41, REGIONS = 200 };

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  double times[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = omp_get_wtime();
    for (int i = 0; i < REGIONS; i++) {
      /* As in any real region, the team reads something that the opener has just written. */
#pragma omp parallel
      __asm__ volatile("" : : "r"(i));
    }
    times[batch] = (omp_get_wtime() - start) / REGIONS;
  }
  qsort(times, BATCHES, sizeof *times, ascending);
  printf("%f\n", times[BATCHES / 2] * 1e9);
}
