! Thread 0 works 80 ms per step and thread 1 20 ms.
program openmp_losses
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value, intent(in) :: microseconds
    end function
  end interface
  integer :: step, thread

  do step = 1, 10
    !$omp parallel do
    do thread = 0, 1
      if (usleep(merge(80000, 20000, thread == 0)) /= 0) error stop
    end do
  end do
end program
