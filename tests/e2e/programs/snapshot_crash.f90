! Ends inside the timer "stuck", in the way that its argument names.
program snapshot_crash
  use sct
  implicit none
  character(len=16) :: way
  integer, pointer, volatile :: nowhere => null()

  call get_command_argument(1, way)
  call sct_init(1)
  call sct_start(sct_new_timer("stuck"))
  if (way == "fault") nowhere = 1
  error stop 3
end program snapshot_crash
