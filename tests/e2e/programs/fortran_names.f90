! Times by name, and passes amounts of every kind.
program fortran_names
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use sct
  implicit none
  character(len=100) :: name
  integer :: cells, i

  cells = sct_new_counter('cells')
  do i = 1, 6
    name = merge('even', ' odd', mod(i, 2) == 0)
    call sct_start(name)
    call sct_stop(label=trim(adjustl(name)))
  end do

  call sct_start('counts')
  call sct_count(cells, 3)
  call sct_count(cells, 5000000000_int64)
  call sct_count(counter=cells, amount=0.5)
  call sct_count(cells, 0.25_real64)
  call apply(sct_stop, sct_timer('counts  '))
  if (sct_active(sct_timer('counts'))) error stop 'still running'

  call sct_progress(60.0_real64, 's')
  call sct_progress(amount=0.5, unit='s  ')
  call sct_progress(1, 'steps')
  call sct_progress(5000000000_int64, 'steps')
  call sct_report()

contains

  ! The forms that take a handle can be passed as arguments.
  subroutine apply(action, timer)
    procedure(sct_stop) :: action
    integer, intent(in) :: timer
    call action(timer)
  end subroutine
end program fortran_names
