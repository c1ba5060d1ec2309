/* Launches argv[1] kernels on the stand-in, ten to a timer. A second argument asks for CUPTI's bare
 * records. */
#include "../e2e/programs/gpu/stand_in.h"
#include "gpu_bare_records.h"

#include <sct.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

static double cpu_ns(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

int main(int argc, char **argv) {
  long launches = strtol(argv[1], NULL, 10);
  struct rusage usage;
  gpu_init();
  if (argc > 2) make_bare_records();
  double thread = cpu_ns(CLOCK_THREAD_CPUTIME_ID), process = cpu_ns(CLOCK_PROCESS_CPUTIME_ID);
  for (long i = 0; i < launches / 10; i++) {
    SCT_SCOPE("step");
    for (int j = 0; j < 10; j++) gpu_launch(0, "_Z4spinl", 10);
  }
  printf("thread %g\n", (cpu_ns(CLOCK_THREAD_CPUTIME_ID) - thread) / (double)launches);
  printf("process %g\n", (cpu_ns(CLOCK_PROCESS_CPUTIME_ID) - process) / (double)launches);
  getrusage(RUSAGE_SELF, &usage);
  printf("peak %ld\n", usage.ru_maxrss);
}
