/* What the wrapper adds to an almost empty parallel region. Where a guest's two cores lie changes
 * from one run to the next, and a region's time with it. So short rounds alternate between the
 * wrapper and libgomp's own function in one process, and each figure is the median of them.
 * Prints a name, the bare region's nanoseconds and those of the wrapped one on each line. */
#define _GNU_SOURCE
#include "median.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>

enum { ROUNDS = 101, REGIONS = 200 };

typedef void opener(void (*body)(void *), void *data, unsigned threads, unsigned flags);

/* As in any real region, the team reads something that the opener has just written. */
static void body(void *data) { __asm__ volatile("" : : "r"(*(int *)data)); }

static opener *libgomps;

/* The least that any wrapper adds: its workers must learn from the opener what to run. */
static struct { _Alignas(128) void (*volatile body)(void *); } passed;

static void run_passed(void *data) { passed.body(data); }

static void only_pass_on(void (*function)(void *), void *data, unsigned threads, unsigned flags) {
  passed.body = function;
  libgomps(run_passed, data, threads, flags);
}

static double nanoseconds_of(opener *open_region) {
  double start = omp_get_wtime();
  for (int i = 0; i < REGIONS; i++) open_region(body, &(int){i}, 0, 0);
  return (omp_get_wtime() - start) * 1e9 / REGIONS;
}

int main(void) {
  void *libgomp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!libgomp) return 77;
  libgomps = (opener *)dlsym(libgomp, "GOMP_parallel");
  opener *first = (opener *)dlsym(RTLD_DEFAULT, "GOMP_parallel");
  if (first == libgomps) return 1;
  double bare[ROUNDS], wrapped[ROUNDS], least[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) {
    bare[i] = nanoseconds_of(libgomps);
    wrapped[i] = nanoseconds_of(first);
    least[i] = nanoseconds_of(only_pass_on);
  }
  printf("region %.3f %.3f\n", median(bare, ROUNDS), median(wrapped, ROUNDS));
  printf("floor %.3f %.3f\n", median(bare, ROUNDS), median(least, ROUNDS));
}
