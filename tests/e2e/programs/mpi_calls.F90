! On 2 ranks, makes calls whose sizes test_mpi_wrappers.py knows, and checks what they do.
program calls
#ifdef WITH_TIMER
  use sct
#endif
#include "mpi_binding.h"
  integer :: rank, error
  integer, asynchronous :: a(8) = 0, b(8) = 0
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_File) :: file
  STATUS(status)

  call MPI_Init(ONLY_ERR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank ERR)
#ifdef WITH_TIMER
  call sct_init(1)
  call sct_start(sct_timer('calls'))
#endif
  call MPI_Barrier(MPI_COMM_WORLD ERR)

  if (rank == 0) call MPI_Send(a, 3, MPI_INTEGER, 1, 0, MPI_COMM_WORLD ERR)
  if (rank == 1) call MPI_Recv(b, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE ERR)
  call MPI_Irecv(b, 5, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1) ERR)
  call MPI_Isend(a, 5, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2) ERR)
  call MPI_Wait(requests(1), status ERR)
  if (SOURCE_OF(status) /= 1 - rank) error stop 'wrong status'
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE ERR)

  b = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, b, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD ERR)
  if (b(1) /= 3) error stop 'MPI_IN_PLACE was not recognised'
  call MPI_Allgatherv(MPI_IN_PLACE, 99, MPI_DATATYPE_NULL, b, [1, 3], [0, 1], MPI_INTEGER, &
                      MPI_COMM_WORLD ERR)

  call MPI_File_open(MPI_COMM_WORLD, 'a name with a hidden length', &
                     MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file ERR)
  call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL ERR)
  call MPI_File_write_at_all(file, 6_MPI_OFFSET_KIND * rank, a, 6, MPI_INTEGER, MPI_STATUS_IGNORE ERR)
  call MPI_File_close(file ERR)

  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN ERR)
  call MPI_Bcast(a, 1, MPI_INTEGER, 7, MPI_COMM_WORLD, error)
  if (error == MPI_SUCCESS) error stop 'the error was not returned'
#ifdef WITH_TIMER
  call sct_stop(sct_timer('calls'))
  call sct_report()
#endif
  call MPI_Finalize(ONLY_ERR)
end program
