! Three lines call MPI_Allreduce. Each says in a comment how often, and with how many bytes.
program call_sites
#include "mpi_binding.h"
  integer :: in(3) = 0, out(3), i

  call MPI_Init(ONLY_ERR)
  do i = 1, 7
    call MPI_Allreduce(in, out, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR) ! site: 7 4
    if (i > 3) cycle
    call MPI_Allreduce(in, out, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR) ! site: 3 8
  end do
  call MPI_Allreduce(in, out, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR) ! site: 1 12
  call MPI_Finalize(ONLY_ERR)
end program
