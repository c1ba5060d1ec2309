! Gives the module communicators of BINDING, which is mpi or mpi_f08.
program fortran_comms
  use BINDING
  use sct
  implicit none
  COMMUNICATOR :: alone
  integer :: ierror, rank, timer, contexts(3), i

  call MPI_Init(ierror)
  if (SCT_COMM_WORLD /= HANDLE(MPI_COMM_WORLD)) error stop 'SCT_COMM_WORLD'
  if (SCT_COMM_NULL /= HANDLE(MPI_COMM_NULL)) error stop 'SCT_COMM_NULL'
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_split(MPI_COMM_WORLD, rank, 0, alone, ierror)
  if (command_argument_count() == 0) then
    call sct_init(1, default_comm=MPI_COMM_WORLD)
  else
    call sct_init(1, 'named', alone)
  end if
  contexts = [sct_new_context('alone', comm=alone), sct_new_context('implied'), &
              sct_new_global_context('global')]
  call MPI_Comm_free(alone, ierror)

  timer = sct_new_timer('work')
  call sct_start(timer)
  call sct_stop(timer)
  do i = 1, size(contexts)
    call sct_context_start(contexts(i))
    call sct_start(timer)
    call sct_stop(timer)
    call sct_context_stop(contexts(i))
  end do
  call sct_report(proc_choice=SCT_REDUCE_ALL)
  call MPI_Finalize(ierror)
end program fortran_comms
