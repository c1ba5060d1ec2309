! A module procedure, an external one, and a main program.
module ocean
  implicit none
contains
  subroutine step(x)
    real, intent(inout) :: x
    x = x + 1
  end subroutine
end module

subroutine solve(x)
  implicit none
  real, intent(inout) :: x
  x = 2*x
end subroutine

program model
  use ocean
  implicit none
  external :: solve
  real :: x = 0
  call step(x)
  call solve(x)
  print *, x
end program
