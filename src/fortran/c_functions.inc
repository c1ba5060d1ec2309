! The C functions that the module sct binds to. It is included, so that sct.mod is the only module.
abstract interface
  subroutine plain_call() bind(C)
  end subroutine
  subroutine timer_call(itimer) bind(C)
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end subroutine
  subroutine context_call(icon) bind(C)
    import :: c_int
    integer(c_int), value, intent(in) :: icon
  end subroutine
  subroutine setting_call(val) bind(C)
    import :: c_int
    integer(c_int), value, intent(in) :: val
  end subroutine
  real(c_double) function timer_seconds(itimer) bind(C)
    import :: c_double, c_int
    integer(c_int), value, intent(in) :: itimer
  end function
  integer(c_int) function handle_for(name) bind(C)
    import :: c_char, c_int
    character(kind=c_char), intent(in) :: name(*)
  end function
end interface

procedure(plain_call), bind(C, name='sct_finalize') :: sct_finalize
procedure(plain_call), bind(C, name='sct_reset_all') :: sct_reset_all
procedure(plain_call), bind(C, name='sct_stop_all') :: sct_stop_all
procedure(timer_call), bind(C, name='sct_start') :: sct_start
procedure(timer_call), bind(C, name='sct_stop') :: sct_stop
procedure(timer_call), bind(C, name='sct_del_timer') :: sct_del_timer
procedure(timer_call), bind(C, name='sct_reset_timer') :: sct_reset_timer
procedure(context_call), bind(C, name='sct_context_start') :: sct_context_start
procedure(context_call), bind(C, name='sct_context_stop') :: sct_context_stop
procedure(setting_call), bind(C, name='sct_set_callstats') :: sct_set_callstats
procedure(setting_call), bind(C, name='sct_set_eventcounters') :: sct_set_eventcounters
procedure(setting_call), bind(C, name='sct_set_nestedtimers') :: sct_set_nestedtimers
procedure(timer_seconds), bind(C, name='sct_val') :: sct_val
procedure(timer_seconds), bind(C, name='sct_last_dt') :: sct_last_dt
procedure(handle_for), bind(C, name='sct_new_timer') :: c_new_timer
procedure(handle_for), bind(C, name='sct_timer') :: c_timer
procedure(handle_for), bind(C, name='sct_new_counter') :: c_new_counter

interface
  integer(c_int) function c_init(timer_max, name, comm) bind(C, name='sct_init_fortran')
    import :: c_char, c_int
    integer(c_int), value, intent(in) :: timer_max
    character(kind=c_char), intent(in), optional :: name(*)
    integer(c_int), intent(in), optional :: comm
  end function
  integer(c_int) function c_new_context(name, comm) bind(C, name='sct_new_context_fortran')
    import :: c_char, c_int
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int), intent(in), optional :: comm
  end function
  integer(c_int) function c_active(itimer) bind(C, name='sct_active')
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end function
  real(c_double) function c_event(itimer, event) bind(C, name='sct_event')
    import :: c_char, c_double, c_int
    integer(c_int), value, intent(in) :: itimer
    character(kind=c_char), intent(in) :: event(*)
  end function
  real(c_double) function sct_resolution() bind(C, name='sct_resolution')
    import :: c_double
  end function
  subroutine sct_count(counter, amount) bind(C, name='sct_count')
    import :: c_double, c_int
    integer(c_int), value, intent(in) :: counter
    real(c_double), value, intent(in) :: amount
  end subroutine
  subroutine c_add_int(key, val) bind(C, name='sct_add_report_attribute_int')
    import :: c_char, c_int
    character(kind=c_char), intent(in) :: key(*)
    integer(c_int), value, intent(in) :: val
  end subroutine
  subroutine c_add_long(key, val) bind(C, name='sct_add_report_attribute_long')
    import :: c_char, c_long
    character(kind=c_char), intent(in) :: key(*)
    integer(c_long), value, intent(in) :: val
  end subroutine
  subroutine c_add_float(key, val) bind(C, name='sct_add_report_attribute_float')
    import :: c_char, c_float
    character(kind=c_char), intent(in) :: key(*)
    real(c_float), value, intent(in) :: val
  end subroutine
  subroutine c_add_double(key, val) bind(C, name='sct_add_report_attribute_double')
    import :: c_char, c_double
    character(kind=c_char), intent(in) :: key(*)
    real(c_double), value, intent(in) :: val
  end subroutine
  subroutine c_add_string(key, val) bind(C, name='sct_add_report_attribute_string')
    import :: c_char
    character(kind=c_char), intent(in) :: key(*), val(*)
  end subroutine
  subroutine c_single_report(timer, procs, threads, merging) bind(C, name='sct_single_report')
    import :: c_int
    integer(c_int), value, intent(in) :: timer, procs, threads, merging
  end subroutine
end interface
