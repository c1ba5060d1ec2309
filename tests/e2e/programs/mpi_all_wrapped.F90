! Calls nothing but wrapped functions, so --as-needed sees no use for MPI's Fortran libraries.
program all_wrapped
#include "mpi_binding.h"
  integer :: ranks(1) = 1
  call MPI_Init(ONLY_ERR)
  call MPI_Allreduce(MPI_IN_PLACE, ranks, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR)
  if (ranks(1) /= 2) error stop 'MPI_IN_PLACE was not recognised'
  call MPI_Finalize(ONLY_ERR)
end program
