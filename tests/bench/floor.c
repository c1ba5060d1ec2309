/* The least that any timer in a shared library can cost: two calls that only read the counter, and
 * the same with the question to OpenMP that tells the serial phase from the parallel. */
#include "../../src/sources/ticks.h"

int omp_get_level(void) __attribute__((weak));

static uint64_t start, sum;

void floor_start(void) { start = sct_counter(); }

void floor_start_asking(void) {
  if (!omp_get_level || omp_get_level() == 0) start = sct_counter();
}

uint64_t floor_stop(void) { return sum += sct_counter() - start; }
