! mpi_known.c in Fortran.
program known
  use, intrinsic :: iso_c_binding, only: c_int
  use sct
#include "mpi_binding.h"
  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import
      integer(c_int), value, intent(in) :: microseconds
    end function
  end interface
  integer :: rank

  call MPI_Init(ONLY_ERR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank ERR)
  call sct_init(8)
  call run('fixed')
  call run('alternating')
  call run('synchronous')
  call sct_report()
  call MPI_Finalize(ONLY_ERR)

contains

  subroutine run(name)
    character(*), intent(in) :: name
    integer :: step, nothing(1)
    logical :: slow
    call MPI_Barrier(MPI_COMM_WORLD ERR)
    call sct_start(sct_timer(name))
    do step = 1, 10
      slow = rank == merge(1, mod(step, 2), name == 'fixed')
      call sct_start(sct_timer(name//'_work'))
      if (usleep(merge(80000, 20000, slow)) /= 0) error stop 'interrupted'
      call sct_stop(sct_timer(name//'_work'))
      if (name /= 'synchronous') then
        call MPI_Barrier(MPI_COMM_WORLD ERR)
      else if (slow) then
        call MPI_Recv(nothing, 0, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE ERR)
      else
        call MPI_Ssend(nothing, 0, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD ERR)
      end if
    end do
    call sct_stop(sct_timer(name))
  end subroutine

end program
