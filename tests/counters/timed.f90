! A timer around a known number of instructions.
program timed
  use, intrinsic :: iso_c_binding, only: c_long
  use sct
  implicit none
  interface
    subroutine spin(instructions) bind(C)
      import :: c_long
      integer(c_long), value, intent(in) :: instructions
    end subroutine spin
  end interface
  integer :: loop

  loop = sct_new_timer('loop')
  call sct_start(loop)
  call spin(10000000_c_long)
  call sct_stop(loop)
  call sct_report()
end program timed
