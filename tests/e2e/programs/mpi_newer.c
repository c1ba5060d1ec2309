/* Stands in for a later MPI library, which has more names than ours. Like Open MPI's Fortran
 * functions, these go straight to the profiling interface. */
#include <mpi.h>

void pmpi_bcast_f08ts_(void *descriptor, const MPI_Fint *count, const MPI_Fint *type,
                       const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *error) {
  *error =
      PMPI_Bcast(*(void **)descriptor, *count, PMPI_Type_f2c(*type), *root, PMPI_Comm_f2c(*comm));
}
__typeof__(pmpi_bcast_f08ts_) mpi_bcast_f08ts_ __attribute__((alias("pmpi_bcast_f08ts_")));

int MPI_Rendezvous(MPI_Comm comm) { return PMPI_Barrier(comm); }

int MPI_Comm_get_colour(MPI_Comm comm) { return 0; }
