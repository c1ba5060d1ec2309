! Thread 0 works 80 ms per step and thread 1 20 ms. Prints the work and the time it all took.
program openmp_losses
  use, intrinsic :: iso_c_binding, only: c_int
  use omp_lib
  implicit none
  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value, intent(in) :: microseconds
    end function
  end interface
  double precision :: start, began, useful
  integer :: step, thread

  useful = 0
  start = omp_get_wtime()
  do step = 1, 10
    !$omp parallel do private(began) reduction(+:useful)
    do thread = 0, 1
      began = omp_get_wtime()
      if (usleep(merge(80000, 20000, thread == 0)) /= 0) error stop
      useful = useful + omp_get_wtime() - began
    end do
  end do
  print *, useful, omp_get_wtime() - start
end program
