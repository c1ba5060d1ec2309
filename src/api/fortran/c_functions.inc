! The C functions that the module sct binds to. It is included, so that sct.mod is the only module.
! Each is spelt out: through an abstract interface, gfortran 12 can drop the value attribute.
interface
  subroutine sct_finalize() bind(C, name='sct_finalize')
  end subroutine
  subroutine sct_reset_all() bind(C, name='sct_reset_all')
  end subroutine
  subroutine sct_pause() bind(C, name='sct_pause')
  end subroutine
  subroutine sct_resume() bind(C, name='sct_resume')
  end subroutine
  subroutine sct_stop_all() bind(C, name='sct_stop_all')
  end subroutine
  subroutine sct_start(itimer) bind(C, name='sct_start')
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end subroutine
  subroutine sct_stop(itimer) bind(C, name='sct_stop')
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end subroutine
  subroutine sct_del_timer(itimer) bind(C, name='sct_del_timer')
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end subroutine
  subroutine sct_reset_timer(itimer) bind(C, name='sct_reset_timer')
    import :: c_int
    integer(c_int), value, intent(in) :: itimer
  end subroutine
  subroutine sct_context_start(icon) bind(C, name='sct_context_start')
    import :: c_int
    integer(c_int), value, intent(in) :: icon
  end subroutine
  subroutine sct_context_stop(icon) bind(C, name='sct_context_stop')
    import :: c_int
    integer(c_int), value, intent(in) :: icon
  end subroutine
  subroutine sct_set_callstats(val) bind(C, name='sct_set_callstats')
    import :: c_int
    integer(c_int), value, intent(in) :: val
  end subroutine
  subroutine sct_set_eventcounters(val) bind(C, name='sct_set_eventcounters')
    import :: c_int
    integer(c_int), value, intent(in) :: val
  end subroutine
  subroutine sct_set_nestedtimers(val) bind(C, name='sct_set_nestedtimers')
    import :: c_int
    integer(c_int), value, intent(in) :: val
  end subroutine
  real(c_double) function sct_val(itimer) bind(C, name='sct_val')
    import :: c_double, c_int
    integer(c_int), value, intent(in) :: itimer
  end function
  real(c_double) function sct_last_dt(itimer) bind(C, name='sct_last_dt')
    import :: c_double, c_int
    integer(c_int), value, intent(in) :: itimer
  end function
  integer(c_int) function c_new_timer(name) bind(C, name='sct_new_timer')
    import :: c_char, c_int
    character(kind=c_char), intent(in) :: name(*)
  end function
  integer(c_int) function c_timer(name, length) bind(C, name='sct_timer_fortran')
    import :: c_char, c_int, c_size_t
    character(kind=c_char), intent(in) :: name(*)
    integer(c_size_t), value, intent(in) :: length
  end function
  integer(c_int) function c_new_counter(name) bind(C, name='sct_new_counter')
    import :: c_char, c_int
    character(kind=c_char), intent(in) :: name(*)
  end function
  integer(c_int) function c_init(timer_max, name, comm) bind(C, name='sct_init_fortran')
    import :: c_int, c_ptr
    integer(c_int), value, intent(in) :: timer_max
    type(c_ptr), value, intent(in) :: name, comm
  end function
  integer(c_int) function c_new_context(name, comm) bind(C, name='sct_new_context_fortran')
    import :: c_char, c_int, c_ptr
    character(kind=c_char), intent(in) :: name(*)
    type(c_ptr), value, intent(in) :: comm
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
  subroutine c_progress(amount, unit) bind(C, name='sct_progress')
    import :: c_char, c_double
    real(c_double), value, intent(in) :: amount
    character(kind=c_char), intent(in) :: unit(*)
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
  subroutine flush_output() bind(C, name='sct_flush_fortran_output')
  end subroutine
end interface
