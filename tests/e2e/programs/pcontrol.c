/* An uneven set-up, which is left out, and then one barrier. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Pcontrol(0);
  if (rank == 0) usleep(400000);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(1);
  usleep(100000);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
