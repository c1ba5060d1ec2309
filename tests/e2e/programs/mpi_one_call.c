/* Makes the one MPI call that -DCALL gives. */
#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

void mpi_barrier_(const MPI_Fint *comm, MPI_Fint *error);
void mpi_bcast_f08ts_(void *descriptor, const MPI_Fint *count, const MPI_Fint *type,
                      const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *error);
int MPI_Rendezvous(MPI_Comm comm);
int MPI_Comm_get_colour(MPI_Comm comm);

static int in, out;
static MPI_Fint error;

#define FORTRAN_WORLD (&(MPI_Fint){MPI_Comm_c2f(WORLD)})
#define FORTRAN_BARRIER mpi_barrier_(FORTRAN_WORLD, &error)
#define FORTRAN_BCAST                                                                              \
  mpi_bcast_f08ts_(&(void *){&out}, &(MPI_Fint){1}, &(MPI_Fint){MPI_Type_c2f(MPI_INT)},            \
                   &(MPI_Fint){0}, FORTRAN_WORLD, &error)
#define ISENDRECV                                                                                  \
  MPI_Request request;                                                                             \
  MPI_Isendrecv(&in, 1, MPI_INT, 0, 0, &out, 1, MPI_INT, 0, 0, WORLD, &request);                   \
  MPI_Wait(&request, MPI_STATUS_IGNORE)

int main(void) {
  MPI_Init(NULL, NULL);
#ifdef CALL
  CALL;
#endif
  return MPI_Finalize();
}
