/* Two ranks with different jobs: rank 0 writes a file, and rank 1 computes. */
#include <fcntl.h>
#include <mpi.h>
#include <sct.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  static char block[1000000];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(2, "", MPI_COMM_WORLD);
  int timers[] = {sct_new_timer("output"), sct_new_timer("ocean")};
  sct_start(timers[rank]);
  if (rank == 0 && pwrite(creat("field", 0600), block, sizeof block, 0) < 0) return 1;
  nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
  sct_stop(timers[rank]);
  MPI_Finalize();
  return 0;
}
