! Times a matrix product, and gets its instructions per cycle with no call to PAPI.
program ipc
  use, intrinsic :: iso_fortran_env, only: real64
  use sct
  implicit none
  integer, parameter :: n = 600
  real(real64), allocatable :: a(:, :), b(:, :)
  real(real64) :: instructions, cycles
  integer :: timer, flops

  call sct_init(timer_max=1, default_context_name='ipc')
  ! Unless SCT_EVENT_LIST names others, this records loads, instructions and cycles.
  call sct_set_eventcounters(1)
  timer = sct_new_timer('matmul')
  flops = sct_new_counter('flops')
  allocate (a(n, n), b(n, n))
  call random_number(a)

  call sct_start(timer)
  b = matmul(a, a)
  call sct_count(flops, 2*real(n, real64)**3)
  call sct_stop(timer)

  print '(a, f12.2)', 'mean element:', sum(b)/size(b)
  print '(a, f12.2)', 'GFlop/s:     ', sct_event(timer, 'flops')/sct_val(timer)/1e9_real64
  instructions = sct_event(timer, 'PAPI_TOT_INS')
  cycles = sct_event(timer, 'PAPI_TOT_CYC')
  if (cycles > 0) then
    print '(a, f12.2)', 'IPC:         ', instructions/cycles
  else
    print '(a)', 'IPC:          not measured; "sct events" says why'
  end if
  call sct_report()
  call sct_finalize()
end program ipc
