/* Rank 1 has four times the work of rank 0. Beside that, each has a thread that uses a CPU all the
 * time and has nothing to do. With -rdynamic it is one of OpenBLAS's, and with -DHINTS it spins
 * beside the processor's hint for that. Those are for the scripted machine, and -DYIELDS is for
 * real time. */
#include "../../machine/work.h"

#include <mpi.h>
#include <pthread.h>
#include <sched.h>

#ifdef __x86_64__
#define HINT "pause"
#else
#define HINT "yield"
#endif

static atomic_int done;

static void *wait_for_work(void *unused) {
#ifdef HINTS
  __typeof__(machine_begin_computing) *begin =
      dlsym(dlopen(NULL, RTLD_LAZY), "machine_begin_computing");
  atomic_int *state = begin(400000000);
  for (int seen; (seen = *state) != MACHINE_RUNNING;) {
    kernel(SYS_futex, (long)state, FUTEX_WAIT, seen, 0, 0, 0);
    __asm__ volatile(HINT ::: "memory");
  }
#elif defined YIELDS
  while (!done) sched_yield();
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
    usleep(rank ? 80000 : 20000);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  done = 1;
  pthread_join(thread, NULL);
  return MPI_Finalize();
}
