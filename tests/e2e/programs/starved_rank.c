/* Usage: starved_rank STEP EXTENSION
 * Reports again and again into RANK-N.EXTENSION, while on one rank the Nth allocation of libsct
 * fails. N rises by STEP until a report gets through without it. Rank r has r + 1 timers of its
 * own, so that a file sized without a rank has no room for it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sct.h>
#include <stdbool.h>
#include <stdlib.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static _Thread_local int countdown;

static bool fails(void *caller) {
  Dl_info from, libsct;
  return countdown && dladdr(caller, &from) && dladdr((void *)sct_report, &libsct) &&
         from.dli_fbase == libsct.dli_fbase && --countdown == 0;
}

void *malloc(size_t size) {
  return fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
  return fails(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
  return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(old, size);
}

int main(int argc, char **argv) {
  int rank, size;
  char name[64];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = -1; i <= rank; i++) {
    snprintf(name, sizeof name, i < 0 ? "everyone" : "timer %d of rank %d", i, rank);
    sct_start(sct_timer(name));
    sct_stop(sct_timer(name));
  }
  for (int starved = 0; starved < size; starved++) {
    for (int nth = 1, spare = 0; !spare; nth += atoi(argv[1])) {
      snprintf(name, sizeof name, "%d-%d.%s", starved, nth, argv[2]);
      setenv("SCT_FILENAME", name, 1);
      countdown = rank == starved ? nth : 0;
      sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
      spare = countdown;
      countdown = 0;
      MPI_Bcast(&spare, 1, MPI_INT, starved, MPI_COMM_WORLD);
    }
  }
  return MPI_Finalize();
}
