/* Asks which parallel libraries it has, by weak references and with dlsym(). */
#define _GNU_SOURCE
#include "guest.h"

#include <dlfcn.h>

#define NAMES(X)                                                                                   \
  X(MPI_Init)                                                                                      \
  X(MPI_Comm_rank)                                                                                 \
  X(PMPI_Init) X(mpi_init_) X(GOMP_parallel) X(omp_set_lock) X(shmem_init) X(hwloc_topology_init)
/* Under other names in C, as sct.h may declare some. */
#define DECLARE(name) void weak_##name(void) __asm__(#name) __attribute__((weak));
#define ASK(name) ask(#name, weak_##name);
NAMES(DECLARE)

static void ask(const char *name, void (*weak)(void)) {
  SAY("%s: weak %d", name, weak != NULL);
  void *handles[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(NULL, RTLD_LAZY)};
  for (int i = 0; i < 3; i++) {
    int found = dlsym(handles[i], name) != NULL;
    SAY(", found %d error %d", found, dlerror() != NULL);
  }
  SAY("\n");
}

int main(void) {
  step();
  NAMES(ASK)
  SAY("%d\n", ((int (*)(int))dlsym(RTLD_NEXT, "abs"))(-3));
  end();
}
