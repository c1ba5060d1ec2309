! Built with 64-bit default integers, it mixes them with the module's own in every way.
program fortran_wide
  use, intrinsic :: iso_c_binding, only: c_int
  use sct
  implicit none
  integer, parameter :: no_comm = SCT_COMM_NULL, procs = SCT_GETENV, merging = SCT_SP_MERGE_SIMPLE
  integer :: inner, cells
  integer(c_int) :: short

  call sct_init(2, 'first', SCT_COMM_NULL)
  call sct_finalize()
  call sct_init(2_c_int, default_comm=no_comm)
  call sct_finalize()
  call sct_init(2, 'wide', no_comm)
  if (sct_new_context('side', no_comm) /= 1) error stop 'no context'
  inner = sct_new_timer('inner')
  short = sct_timer('inner')
  cells = sct_new_counter('cells')

  call sct_start(inner + 2**32)
  if (sct_active(inner)) error stop 'a handle wrapped around'
  call sct_start(inner)
  call sct_count(cells, 5000000000)
  call sct_count(cells, 2_c_int)
  call sct_count(cells, 0.5)
  call sct_stop(short)
  if (abs(sct_event(inner, 'cells') - 5000000002.5d0) > 0.1d0) error stop 'a count is lost'
  call sct_start('scratch')
  call sct_stop('scratch')

  print '(a)', '== 1'
  call sct_report(inner)
  print '(a)', '== 2'
  call sct_report(short, procs, SCT_GETENV, merging)
  print '(a)', '== 3'
  call sct_report(short, thread_choice=procs)
  print '(a)', '== 4'
  call sct_report(short, sp_merging=merging)
  print '(a)', '== 5'
  call sct_single_report(inner)
  print '(a)', '== 6'
  call sct_single_report(short, procs, SCT_GETENV, merging)
  print '(a)', '== 7'
  call sct_single_report(short, thread_choice=procs)
  print '(a)', '== 8'
  call sct_single_report(short, sp_merging=merging)
  print '(a)', '== 9'
  call sct_report(proc_choice=procs)
end program fortran_wide
