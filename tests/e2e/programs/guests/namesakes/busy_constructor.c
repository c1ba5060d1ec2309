/* A plugin whose constructor waits for a thread that makes the process's first calls of OpenMP, of
 * MPI and on files. With -DSTUCK that thread ends the process instead. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static int answer;

static void *nothing(void *unused) { return unused; }

static void *work(void *unused) {
#ifdef STUCK
  _exit(7);
#endif
#ifdef WITH_MPI
  MPI_Initialized(&answer);
#endif
#ifdef _OPENMP
#pragma omp parallel num_threads(2) reduction(+ : answer)
#endif
  answer++;
  fclose(tmpfile());
  pthread_t thread;
  pthread_create(&thread, NULL, nothing, NULL);
  pthread_join(thread, NULL);
  return unused;
}

__attribute__((constructor)) static void prepare(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}

int solve(void) { return answer; }
