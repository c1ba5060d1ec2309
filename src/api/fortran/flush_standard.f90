! Flushes standard output with a compiler whose runtime has no known entry to refer to weakly.
subroutine sct_flush_fortran_output() bind(C, name='sct_flush_fortran_output')
  use, intrinsic :: iso_fortran_env, only: output_unit
  implicit none
  integer :: status
  ! The program may have closed it.
  flush (output_unit, iostat=status)
end subroutine
