/* Two ranks, one working 80 ms a step and the other 20. Each writes what really happened to
 * truth.RANK, a line per timer: its name, its time, and the work of each step. */
#include <mpi.h>
#include <sct.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { STEPS = 10 };

static int rank;

static double work(const char *timer, bool slow) {
  double start = MPI_Wtime();
  sct_start(sct_timer(timer));
  usleep(slow ? 80000 : 20000);
  sct_stop(sct_timer(timer));
  return MPI_Wtime() - start;
}

static void barrier(bool slow) { MPI_Barrier(MPI_COMM_WORLD); }

static void send_to_slow(bool slow) {
  if (slow) MPI_Recv(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!slow) MPI_Ssend(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD);
}

static void run(FILE *truth, const char *name, bool alternate, void (*meet)(bool slow)) {
  double steps[STEPS];
  char inner[40];
  snprintf(inner, sizeof inner, "%s_work", name);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  sct_start(sct_timer(name));
  for (int step = 0; step < STEPS; step++) {
    bool slow = rank == (alternate ? step % 2 : 1);
    steps[step] = work(inner, slow);
    meet(slow);
  }
  sct_stop(sct_timer(name));
  fprintf(truth, "%s %f", name, MPI_Wtime() - start);
  for (int step = 0; step < STEPS; step++) fprintf(truth, " %f", steps[step]);
  fputc('\n', truth);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(0, "known", MPI_COMM_WORLD);
  FILE *truth = fopen(rank ? "truth.1" : "truth.0", "w");
  run(truth, "fixed", false, barrier);
  run(truth, "alternating", true, barrier);
  run(truth, "synchronous", true, send_to_slow);
  fclose(truth);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return MPI_Finalize();
}
