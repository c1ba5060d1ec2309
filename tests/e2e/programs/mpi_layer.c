/* Another tool's wrappers of MPI_Barrier, in C and in Fortran. They say when they are called. */
#include <mpi.h>
#include <stdio.h>

int MPI_Barrier(MPI_Comm comm) {
  fputs("layer\n", stdout);
  return PMPI_Barrier(comm);
}

void mpi_barrier_(const MPI_Fint *comm, MPI_Fint *error) {
  fputs("layer\n", stdout);
  *error = PMPI_Barrier(PMPI_Comm_f2c(*comm));
}
