! Calls every module procedure of SCT 1.0. It never starts MPI, so any communicator will do.
program client
  use, intrinsic :: iso_c_binding, only: c_long
  use sct
  implicit none
  integer :: timer, contexts(3), i

  call sct_init(4, ' old model ')
  timer = sct_new_timer('step')
  contexts = [0, sct_new_context('general', 0), sct_new_context('global')]
  do i = 1, 3
    if (i > 1) call sct_context_start(contexts(i))
    call sct_start(timer)
    if (.not. sct_active(timer)) error stop 'the timer is not running'
    call sct_stop(timer)
    if (i > 1) call sct_context_stop(contexts(i))
  end do
  call sct_add_report_attribute('int', 7)
  call sct_add_report_attribute('long', 6000000000_c_long)
  call sct_add_report_attribute('float', 0.25)
  call sct_add_report_attribute('double', 0.1d0)
  call sct_add_report_attribute('a string', 'text  ')
  call sct_report()
end program
