/* Rank 1 has four times the work of rank 0. Beside that, each has a thread that uses a CPU all the
 * time and has nothing to do. With -rdynamic it is one of OpenBLAS's, and with -DHINTS it spins
 * beside the processor's hint for that. For the scripted machine. */
#include "../../machine/work.h"

#include <mpi.h>
#include <pthread.h>

#ifdef __x86_64__
#define HINT "pause"
#else
#define HINT "yield"
#endif

static void *wait_for_work(void *unused) {
#ifdef HINTS
  __typeof__(machine_begin_computing) *begin =
      dlsym(dlopen(NULL, RTLD_LAZY), "machine_begin_computing");
  atomic_int *state = begin(400000000);
  for (int seen; (seen = *state) != MACHINE_RUNNING;) {
    kernel(SYS_futex, (long)state, FUTEX_WAIT, seen, 0, 0, 0);
    __asm__ volatile(HINT ::: "memory");
  }
#else
  compute(0.4);
#endif
  return unused;
}

pthread_t blas_thread_init(void);

pthread_t blas_thread_init(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_work, NULL);
  return thread;
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pthread_t thread = blas_thread_init();
  for (int step = 0; step < 5; step++) {
    compute(rank ? 0.08 : 0.02);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  pthread_join(thread, NULL);
  return MPI_Finalize();
}
