! Makes every call of the module that needs no MPI. It stops with a message at a wrong value.
program fortran_tour
  use, intrinsic :: iso_c_binding, only: c_long
  use sct
  implicit none
  character(len=30) :: padded = '  outer loop'
  integer :: outer, inner, scratch, cells, side, global, i
  double precision :: before

  call sct_init(timer_max=4, default_context_name=' tour  ')
  call sct_set_callstats(val=SCT_WITH_CALLSTATS)
  call sct_set_nestedtimers(val=1)
  call sct_set_eventcounters(val=0)
  outer = sct_new_timer(label=padded)
  inner = sct_timer(label='inner')
  scratch = sct_new_timer('scratch')
  cells = sct_new_counter(label=' cells ')
  call expect(outer == 0 .and. inner == 1 .and. scratch == 2, 'handles count up')
  call expect(sct_timer('outer loop') == outer, 'sct_timer finds a trimmed name')
  call expect(sct_new_counter('cells') == cells, 'sct_new_counter finds a trimmed name')
  call expect(sct_resolution() > 0 .and. sct_resolution() < 1d-3, 'sct_resolution')

  call sct_start(itimer=outer)
  call expect(sct_active(itimer=outer) .and. .not. sct_active(inner), 'sct_active')
  do i = 1, 3
    call sct_start(inner)
    before = sct_val(itimer=inner)
    do while (sct_val(inner) < before + 0.002d0)
    end do
    call sct_count(counter=cells, amount=2.5d0)
    call sct_stop(itimer=inner)
  end do
  call sct_start(scratch)
  call sct_stop_all()
  call expect(.not. (sct_active(outer) .or. sct_active(scratch)), 'sct_stop_all')
  call sct_pause()
  call sct_start(outer)
  call sct_stop(outer)
  call sct_resume()
  call expect(sct_last_dt(itimer=inner) > 0.0019d0, 'sct_last_dt is a whole interval')
  call expect(sct_last_dt(inner) < sct_val(inner) - 0.0039d0, 'sct_last_dt is only one')
  call expect(abs(sct_event(itimer=outer, event=' cells ') - 7.5d0) < 1d-9, 'sct_event')
  call sct_del_timer(itimer=scratch)

  side = sct_new_context(label=' side ', comm=SCT_COMM_NULL)
  global = sct_new_global_context(label='global')
  call expect(side == 1 .and. global == 2, 'contexts count up')
  call sct_context_start(icon=side)
  call expect(sct_val(inner) <= 0, 'a context has its own values')
  call sct_start(inner)
  call sct_stop(inner)
  call sct_context_stop(icon=side)

  call sct_add_report_attribute(key=' levels ', val=90)
  call sct_add_report_attribute('cells', 5000000000_c_long)
  call sct_add_report_attribute('cfl', 0.5)
  call sct_add_report_attribute('dt', 0.1d0)
  call sct_add_report_attribute('experiment name', padded)
  call sct_add_report_attribute('empty', '')

  print '(a)', '== all'
  call sct_report()
  print '(a)', '== inner'
  call sct_report(inner, SCT_SELECT_ALL, SCT_GET_ENV, SCT_SP_MERGE_SIMPLE)
  print '(a)', '== outer'
  call sct_single_report(itimer=outer, sp_merging=SCT_SP_SERIAL_ONLY)

  call sct_reset_timer(itimer=inner)
  call expect(sct_val(inner) <= 0 .and. sct_val(outer) > 0, 'sct_reset_timer')
  call sct_reset_all()
  call expect(sct_val(outer) <= 0, 'sct_reset_all')
  call sct_finalize()
  call sct_init(1)
  call expect(sct_new_timer('afresh') == 0, 'sct_finalize')

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (holds) return
    print '(2a)', 'wrong: ', what
    error stop
  end subroutine
end program fortran_tour
