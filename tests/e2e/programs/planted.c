/* A job with one known cause of lost time, which its argument names. It sleeps in place of working,
 * so that it needs no cores in real time either; only "spinning" does. A real network and clock are
 * far faster than the scripted ones, and need -DSCALE=100 times the messages and timer calls. */
#include "../../machine/work.h"

#include <fcntl.h>
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#include <sct.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifndef SCALE
#define SCALE 1
#endif

enum { STEPS = 12, USUAL_MS = 20, LARGE = 1000000 };

static const char *flaw;
static int rank, ranks;

static int is(const char *name) { return strcmp(flaw, name) == 0; }
static void work(int ms) { usleep(1000 * ms); }

static void work_in_team(int ms) {
#pragma omp parallel
  work(ms);
}

static void write_file(void) {
  static char block[100000];
  int file = open(rank ? "one" : "zero", O_CREAT | O_WRONLY, 0600);
  double end = MPI_Wtime() + 0.0599;
  while (MPI_Wtime() < end)
    if (pwrite(file, block, sizeof block, 0) < 0) abort();
  close(file);
}

static void exchange_much(void) {
  static char out[LARGE], in[LARGE];
  for (int i = 0; i < 4 * SCALE; i++)
    MPI_Sendrecv(out, LARGE, MPI_CHAR, 1 - rank, 0, in, LARGE, MPI_CHAR, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void work_in_chain(void) {
  if (rank) MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  work(60);
  if (rank + 1 < ranks) MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void lose_time(int step) {
  if ((is("more_work") || is("persistent")) && rank == ranks - 1) work(100);
  if (is("in_turn") && rank == step % ranks) work(100);
  if ((is("coupled") || is("ensemble")) && rank == 1) work(100);
  if (is("apart") && rank == step % 2) work(100);
  if (is("cancelling") && rank == 1) work(20);
  if (is("for_all") && rank == 0) {
    SCT_SCOPE("alone");
    work(80);
  }
  if (is("first_call") && step == 0) work(800);
  if (is("one_call") && step == 6 && rank == 1) work(800);
  if (is("growing")) work(12 * step);
  if (is("chain")) work_in_chain();
  if (is("server")) work(160);
  if (is("messages")) exchange_much();
  if (is("files")) write_file();
  if (is("spinning")) compute(0.05);
  if (is("serial")) work(100);
  if (is("tiny_timer")) {
    static int tiny;
    if (step == 0) tiny = sct_new_timer("tiny");
    for (int i = 0; i < 10000 * SCALE; i++) {
      sct_start(tiny);
      sct_stop(tiny);
    }
  }
#ifdef _OPENMP
#pragma omp parallel
  {
    if (is("one_thread") && omp_get_thread_num() == 1) work(100);
    if (is("lock")) {
#pragma omp critical
      work(50);
    }
  }
#endif
}

static void work_on(const char *surface, int has_it) {
  SCT_SCOPE(surface);
  work(has_it ? 100 : 10);
}

static void meet(MPI_Comm comm) {
  SCT_SCOPE("wait");
  if (!is("persistent")) {
    MPI_Barrier(comm);
    return;
  }
  MPI_Request request;
#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
  MPIX_Barrier_init(comm, MPI_INFO_NULL, &request);
#else
  MPI_Barrier_init(comm, MPI_INFO_NULL, &request);
#endif
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

static __attribute__((noinline)) void wind(void) { compute(0.06); }
static __attribute__((noinline)) void rain(int step) { compute(rank == step % 2 ? 0.12 : 0.02); }

/* It needs nearly as long as the slow rank of the other group. */
static void step_ocean(int step, MPI_Comm comm) {
  SCT_SCOPE("ocean");
  work(rank == 2 + step % 2 ? 125 : 122);
  MPI_Barrier(comm);
}

static void pass_down_pipeline(void) {
  SCT_SCOPE("stage");
  if (rank) MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  work(rank == 1 ? 100 : 20);
  if (rank + 1 < ranks) MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
}

static void set_up_unmeasured(void) {
  if (is("pause")) sct_pause();
  if (rank == 0) work(800);
  if (is("pause")) sct_resume();
  if (is("reset")) sct_reset_all();
}

static void take_step(int step, MPI_Comm comm) {
  if (is("bare")) {
    wind(), rain(step), MPI_Barrier(comm);
    return;
  }
  SCT_SCOPE("step");
  if (is("at_barrier") && rank == ranks - 1) {
    meet(comm);
    return;
  }
  if (is("cancelling")) work_on("land", rank == 0), work_on("sea", rank != 0);
  {
    SCT_SCOPE("sound");
    work_in_team(USUAL_MS);
  }
  {
    SCT_SCOPE("flawed");
    work_in_team(USUAL_MS);
    lose_time(step);
  }
  meet(comm);
}

static void serve(void) {
  SCT_SCOPE("serve");
  for (int i = 1; i < ranks; i++)
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  flaw = argv[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int server = is("server") ? ranks - 1 : -1;
  MPI_Comm comm = MPI_COMM_WORLD;
  if (server >= 0) MPI_Comm_split(MPI_COMM_WORLD, rank == server, rank, &comm);
  int has_ocean = is("coupled") || is("ensemble");
  if (is("pause") || is("reset")) set_up_unmeasured();
  if (is("apart") || has_ocean) MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &comm);
  for (int step = 0; step < STEPS; step++) {
    if (rank == server) {
      serve();
      continue;
    }
    if (has_ocean && rank >= 2)
      step_ocean(step, comm);
    else if (is("pipeline"))
      pass_down_pipeline();
    else
      take_step(step, comm);
    if (is("coupled"))
      MPI_Sendrecv(NULL, 0, MPI_INT, rank ^ 2, 0, NULL, 0, MPI_INT, rank ^ 2, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    if (server >= 0) MPI_Send(NULL, 0, MPI_INT, server, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
