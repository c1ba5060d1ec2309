! One barrier in a pause and one after it, through the module mpi or mpi_f08.
program pcontrol
#ifdef F08
  use mpi_f08
#else
  use mpi
#endif
  implicit none
  integer :: error

  call MPI_Init(error)
  call MPI_Pcontrol(0)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Pcontrol(1)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
