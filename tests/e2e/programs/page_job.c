/* Three steps, in each of which the other ranks wait in MPI_Allreduce for rank 1's work. */
#include <mpi.h>
#include <sct.h>
#include <time.h>

int main(int argc, char **argv) {
  int rank;
  double sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(2, "", MPI_COMM_WORLD);
  int step = sct_new_timer("step"), work = sct_new_timer("work");
  for (int i = 0; i < 3; i++) {
    sct_start(step);
    sct_start(work);
    nanosleep(&(struct timespec){.tv_nsec = rank == 1 ? 200000000 : 1000000}, NULL);
    sct_stop(work);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    sct_stop(step);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  MPI_Finalize();
  return 0;
}
