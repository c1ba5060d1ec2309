/* Two ranks take ten steps in each of three timers. In a step one works 80 ms and the other 20. */
#include <mpi.h>
#include <sct.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static int rank;

static void barrier(bool slow) { MPI_Barrier(MPI_COMM_WORLD); }

static void send_to_slow(bool slow) {
  if (slow) MPI_Recv(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!slow) MPI_Ssend(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD);
}

static void run(const char *name, bool alternate, void (*meet)(bool slow)) {
  char inner[40];
  snprintf(inner, sizeof inner, "%s_work", name);
  MPI_Barrier(MPI_COMM_WORLD);
  sct_start(sct_timer(name));
  for (int step = 0; step < 10; step++) {
    bool slow = rank == (alternate ? step % 2 : 1);
    sct_start(sct_timer(inner));
    usleep(slow ? 80000 : 20000);
    sct_stop(sct_timer(inner));
    meet(slow);
  }
  sct_stop(sct_timer(name));
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(0, "known", MPI_COMM_WORLD);
  run("fixed", false, barrier);
  run("alternating", true, barrier);
  run("synchronous", true, send_to_slow);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return MPI_Finalize();
}
