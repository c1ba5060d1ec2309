! Lets one source use any Fortran binding: BINDING is 77 (mpif.h), 90 (use mpi) or 8 (use mpi_f08).
! Under mpi_f08 the calls leave ierror out.
#if BINDING == 8
#define HANDLE(kind) type(kind)
#define STATUS(name) type(MPI_Status) :: name
#define SOURCE_OF(status) status%MPI_SOURCE
#define ERR
#define ONLY_ERR
  use mpi_f08
  implicit none
#else
#define HANDLE(kind) integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define SOURCE_OF(status) status(MPI_SOURCE)
#define ERR , ierror
#define ONLY_ERR ierror
#if BINDING == 90
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer :: ierror
#endif
