/* The programs in this folder are unusual but correct. With -DTIMED they also use libsct, and with
 * -DWITH_MPI they are MPI programs, of which only rank 0 prints. */
#ifndef GUEST_H
#define GUEST_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef TIMED
#include <sct.h>
#define COUNT(amount) sct_count(sct_new_counter("items"), amount)
#define PROGRESS() sct_progress(0.1, "s")
#define PAUSE() sct_pause()
#define RESUME() sct_resume()
#define REPORT() sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV)
#else
#define SCT_SCOPE(name)
#define COUNT(amount)
#define PROGRESS()
#define PAUSE()
#define RESUME()
#define REPORT()
#endif

#ifdef WITH_MPI
#include <mpi.h>
#endif

static int rank;

#define SAY(...) (rank ? 0 : printf(__VA_ARGS__), fflush(stdout))

static inline void begin(void) {
#ifdef WITH_MPI
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
}

/* One step of a model: threads, a count and a collective. */
static inline long step(void) {
  SCT_SCOPE("step");
  long sum = 0;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum)
#endif
  for (int i = 0; i < 100; i++) {
    SCT_SCOPE("item");
    COUNT(i);
    sum += i;
  }
#ifdef WITH_MPI
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
#endif
  PROGRESS();
  PAUSE();
#ifdef WITH_MPI
  MPI_Pcontrol(0);
  MPI_Pcontrol(1);
#endif
  RESUME();
  return sum;
}

static inline void end(void) {
  REPORT();
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}

#endif
