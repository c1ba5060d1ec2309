! STOP names every floating-point flag that is set, and unit 10 is flushed only at the end.
program traps
#ifdef TIMED
  use sct
#endif
#ifdef WITH_MPI
  use mpi
#endif
  implicit none
  integer :: i, total, rank
#ifdef TIMED
  integer :: timer, counter
#endif
#ifdef WITH_MPI
  integer :: error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
#else
  rank = 0
#endif
#ifdef TIMED
  timer = sct_new_timer('loop')
  counter = sct_new_counter('items')
  call sct_start(timer)
  call sct_count(counter, 100d0)
#endif
  total = 0
  !$omp parallel do reduction(+:total)
  do i = 1, 100
    total = total + i
  end do
#ifdef WITH_MPI
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
#endif
  if (rank == 0) then
    print *, total
    open(10, file='total.txt')
    write(10, *) total
  end if
#ifdef TIMED
  call sct_stop(timer)
  call sct_report()
#endif
#ifdef WITH_MPI
  call MPI_Finalize(error)
#endif
  stop
end program traps
