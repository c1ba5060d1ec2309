/* What the wrapper adds to an almost empty parallel region. Where a guest's two cores lie changes
 * from one run to the next, and a region's time with it. So short rounds alternate between the
 * wrapper and libgomp's own function in one process, and each figure is the median of them.
 * Prints the bare region's nanoseconds, and those of the wrapped one. */
#define _GNU_SOURCE
#include "median.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>

enum { ROUNDS = 101, REGIONS = 200 };

typedef void opener(void (*body)(void *), void *data, unsigned threads, unsigned flags);

/* As in any real region, the team reads something that the opener has just written. */
static void body(void *data) { __asm__ volatile("" : : "r"(*(int *)data)); }

static double nanoseconds_of(opener *open_region) {
  double start = omp_get_wtime();
  for (int i = 0; i < REGIONS; i++) open_region(body, &(int){i}, 0, 0);
  return (omp_get_wtime() - start) * 1e9 / REGIONS;
}

int main(void) {
  void *libgomp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!libgomp) return 77;
  opener *own = (opener *)dlsym(libgomp, "GOMP_parallel"),
         *first = (opener *)dlsym(RTLD_DEFAULT, "GOMP_parallel");
  if (own == first) return 1;
  double bare[ROUNDS], wrapped[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) {
    bare[i] = nanoseconds_of(own);
    wrapped[i] = nanoseconds_of(first);
  }
  printf("region %.3f %.3f\n", median(bare, ROUNDS), median(wrapped, ROUNDS));
}
