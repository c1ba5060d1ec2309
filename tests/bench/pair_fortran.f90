! The Fortran contenders of pair.c.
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

subroutine fortran_named_pairs(rounds) bind(c)
  use, intrinsic :: iso_c_binding, only: c_int
  use sct, only: sct_start, sct_stop
  implicit none
  integer(c_int), value, intent(in) :: rounds
  integer :: i

  do i = 1, rounds
    call sct_start('halo')
    call sct_stop('halo')
    call sct_start('dynamics')
    call sct_stop('dynamics')
    call sct_start('radiation')
    call sct_stop('radiation')
    call sct_start('output_write')
    call sct_stop('output_write')
    call sct_start('vertical_diffusion')
    call sct_stop('vertical_diffusion')
    call sct_start('nh_solve.veltend')
    call sct_stop('nh_solve.veltend')
    call sct_start('tracer_advection_horizontal')
    call sct_stop('tracer_advection_horizontal')
    call sct_start('physics/microphysics/saturation_adjust')
    call sct_stop('physics/microphysics/saturation_adjust')
  end do
end subroutine fortran_named_pairs
