/* Functions that each use a known CPU time. */
#include "../../machine/work.h"

#include <pthread.h>
#include <sct.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

__attribute__((noinline)) void heavy(double seconds) { compute(seconds); }
__attribute__((noinline)) void light(double seconds) { compute(seconds); }
__attribute__((noinline)) void unwanted(double seconds) { compute(seconds); }

static void shares(void) {
  {
    SCT_SCOPE("first");
    heavy(0.3);
    light(0.1);
    usleep(100000);
  }
  SCT_SCOPE("second");
  heavy(0.1);
  light(0.3);
}

static void forgotten(void) {
  int timer = sct_timer("first");
  sct_start(timer);
  unwanted(0.1);
  sct_reset_timer(timer);
  sct_pause();
  unwanted(0.1);
  sct_resume();
  heavy(0.2);
  sct_stop(timer);
}

static void *thread_body(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  light(0.1);
  return unused;
}

static void *until_cancelled(void *unused) {
  pause();
  return unused;
}

static void threads(void) {
  pthread_t victim;
  pthread_create(&victim, NULL, until_cancelled, NULL);
  pthread_cancel(victim);
  pthread_join(victim, NULL);
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, thread_body, NULL);
    pthread_join(thread, NULL);
  }
}

/* One thread waits at the barrier, and then the worker has nothing to do. */
static void team(void) {
  SCT_SCOPE("first");
#pragma omp parallel num_threads(2)
  {
    heavy(0.1);
#pragma omp single
    heavy(0.1);
  }
  light(0.2);
}

static void endless(void) {
  SCT_SCOPE("first");
  for (;;) heavy(1);
}

#ifdef WITH_MPI
static void uneven(int rank) {
  SCT_SCOPE("first");
  heavy(rank ? 0.45 : 0.15);
  MPI_Barrier(MPI_COMM_WORLD);
}

/* Rank 0 polls while rank 1 works, and then works. */
static void polling(int rank, double seconds) {
  SCT_SCOPE("first");
  for (int round = 0; round < 10; round++) {
    if (rank) {
      heavy(seconds);
      MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else {
      for (int found = 0; !found;) MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
      MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      light(0.02);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}
#endif

int main(int argc, char **argv) {
#ifdef WITH_MPI
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "uneven") == 0) uneven(rank);
  if (strcmp(argv[1], "polling") == 0) polling(rank, atof(argv[2]));
  MPI_Finalize();
#else
  if (strcmp(argv[1], "shares") == 0) shares();
  if (strcmp(argv[1], "forgotten") == 0) forgotten();
  if (strcmp(argv[1], "threads") == 0) threads();
  if (strcmp(argv[1], "team") == 0) team();
  if (strcmp(argv[1], "endless") == 0) endless();
  if (argc > 2) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
#endif
}
