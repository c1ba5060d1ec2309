! The Fortran contender of pair.c.
subroutine fortran_pairs(count, timers) bind(c)
  use, intrinsic :: iso_c_binding, only: c_int
  use sct, only: sct_start, sct_stop
  implicit none
  integer(c_int), value, intent(in) :: count
  integer(c_int), intent(in) :: timers(count)
  integer :: i, timer

  do i = 1, count
    timer = timers(i)
    call sct_start(timer)
    call sct_stop(timer)
  end do
end subroutine fortran_pairs
