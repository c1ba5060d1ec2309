! Threads pass names of different lengths at once, and the report comes with stdout closed.
program fortran_threads
  use, intrinsic :: iso_fortran_env, only: output_unit
  use sct
  implicit none
  integer :: i

  !$omp parallel do num_threads(4) schedule(static, 1)
  do i = 0, 39999
    call time_once(repeat('x', 1 + 20*mod(i, 4)))
  end do
  close (output_unit)
  call sct_report(thread_choice=SCT_REDUCE_ALL)

contains

  recursive subroutine time_once(name)
    character(len=*), intent(in) :: name
    integer :: timer
    timer = sct_timer(name)
    call sct_start(name)
    call sct_stop(timer)
  end subroutine
end program fortran_threads
