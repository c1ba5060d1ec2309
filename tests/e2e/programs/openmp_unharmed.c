/* With "state", checks errno and the floating-point state around OpenMP's constructs. With "stack",
 * prints the bytes of stack for a level of nested tasks. */
#define _GNU_SOURCE
#include "unharmed.h"

#include <omp.h>
#include <string.h>

static volatile int sink;

static void constructs(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
  /* A runtime itself may change errno where a thread sleeps, so no thread waits in UNHARMED. */
#pragma omp parallel
  {
    feenableexcept(TRAPS);
#pragma omp barrier
#pragma omp single
    {
      UNHARMED(omp_set_lock(&lock), omp_unset_lock(&lock));
      UNHARMED(_Pragma("omp critical") sink++);
      UNHARMED(_Pragma("omp task if (0)") sink++);
      UNHARMED(_Pragma("omp taskwait"));
    }
    if (fetestexcept(TRAPS)) complain("flags", "a region");
  }
  give_verdict();
}

enum { LEVELS = 1000 };
static char *deepest;

/* Each task carries 12 numbers of 32 bytes. */
static void descend(int levels) {
  deepest = __builtin_frame_address(0);
  if (!levels) return;
  _Complex long double a = sink, b = sink, c = sink, d = sink, e = sink, f = sink, g = sink,
                       h = sink, i = sink, j = sink, k = sink, l = sink;
#pragma omp task if (0)
  {
    sink = (int)(a + b + c + d + e + f + g + h + i + j + k + l);
    descend(levels - 1);
  }
}

static void stack(void) {
  char *top = __builtin_frame_address(0);
  descend(LEVELS);
  printf("%td\n", (top - deepest) / LEVELS);
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "state") == 0) {
    constructs();
    return 0;
  }
#pragma omp parallel num_threads(1)
  stack();
}
