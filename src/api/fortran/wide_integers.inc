! The forms of the module's calls that take 64-bit integers, as a model passes them if it is built
! with -fdefault-integer-8 or -i8. Such a model mixes both sizes in one call, since the module's
! constants and results, and often MPI's handles, keep 32 bits.

! A number that does not fit must not wrap around to the handle of another timer.
pure integer(c_int) function narrow(number)
  integer(int64), intent(in) :: number
  integer(int64), parameter :: most = huge(narrow)
  narrow = int(max(-most, min(most, number)), c_int)
end function

! An optional integer of either size. Anything else becomes a choice that no report has.
pure integer(c_int) function choice_of(choice)
  class(*), intent(in), optional :: choice
  choice_of = SCT_GETENV
  if (.not. present(choice)) return
  select type (choice)
  type is (integer(c_int))
    choice_of = choice
  type is (integer(int64))
    choice_of = narrow(choice)
  class default
    choice_of = -huge(choice_of)
  end select
end function

subroutine init_wide_max(timer_max, default_context_name, default_comm)
  integer(int64), intent(in) :: timer_max
  character(len=*), intent(in), optional :: default_context_name
  integer(c_int), intent(in), optional :: default_comm
  call init(narrow(timer_max), default_context_name, default_comm)
end subroutine

subroutine init_wide_comm(timer_max, default_context_name, default_comm)
  integer(c_int), intent(in) :: timer_max
  character(len=*), intent(in), optional :: default_context_name
  integer(int64), intent(in) :: default_comm
  call init(timer_max, default_context_name, narrow(default_comm))
end subroutine

subroutine init_wide(timer_max, default_context_name, default_comm)
  integer(int64), intent(in) :: timer_max, default_comm
  character(len=*), intent(in), optional :: default_context_name
  call init(narrow(timer_max), default_context_name, narrow(default_comm))
end subroutine

subroutine init_wide_f08(timer_max, default_context_name, default_comm)
  integer(int64), intent(in) :: timer_max
  character(len=*), intent(in), optional :: default_context_name
  type(MPI_Comm), intent(in) :: default_comm
  call init_f08(narrow(timer_max), default_context_name, default_comm)
end subroutine

integer(c_int) function new_context_wide(label, comm)
  character(len=*), intent(in) :: label
  integer(int64), intent(in) :: comm
  new_context_wide = new_context(label, narrow(comm))
end function

subroutine start_wide(itimer)
  integer(int64), intent(in) :: itimer
  call sct_start(narrow(itimer))
end subroutine

subroutine stop_wide(itimer)
  integer(int64), intent(in) :: itimer
  call sct_stop(narrow(itimer))
end subroutine

subroutine del_timer_wide(itimer)
  integer(int64), intent(in) :: itimer
  call sct_del_timer(narrow(itimer))
end subroutine

subroutine reset_timer_wide(itimer)
  integer(int64), intent(in) :: itimer
  call sct_reset_timer(narrow(itimer))
end subroutine

subroutine context_start_wide(icon)
  integer(int64), intent(in) :: icon
  call sct_context_start(narrow(icon))
end subroutine

subroutine context_stop_wide(icon)
  integer(int64), intent(in) :: icon
  call sct_context_stop(narrow(icon))
end subroutine

subroutine set_callstats_wide(val)
  integer(int64), intent(in) :: val
  call sct_set_callstats(narrow(val))
end subroutine

subroutine set_eventcounters_wide(val)
  integer(int64), intent(in) :: val
  call sct_set_eventcounters(narrow(val))
end subroutine

subroutine set_nestedtimers_wide(val)
  integer(int64), intent(in) :: val
  call sct_set_nestedtimers(narrow(val))
end subroutine

logical(int64) function active_wide(itimer)
  integer(int64), intent(in) :: itimer
  active_wide = sct_active(narrow(itimer))
end function

real(c_double) function val_wide(itimer)
  integer(int64), intent(in) :: itimer
  val_wide = sct_val(narrow(itimer))
end function

real(c_double) function last_dt_wide(itimer)
  integer(int64), intent(in) :: itimer
  last_dt_wide = sct_last_dt(narrow(itimer))
end function

real(c_double) function event_wide(itimer, event)
  integer(int64), intent(in) :: itimer
  character(len=*), intent(in) :: event
  event_wide = sct_event(narrow(itimer), event)
end function

subroutine count_wide_double(counter, amount)
  integer(int64), intent(in) :: counter
  real(c_double), intent(in) :: amount
  call sct_count(narrow(counter), amount)
end subroutine

subroutine count_wide_float(counter, amount)
  integer(int64), intent(in) :: counter
  real(c_float), intent(in) :: amount
  call sct_count(narrow(counter), amount)
end subroutine

subroutine count_wide_int(counter, amount)
  integer(int64), intent(in) :: counter
  integer(c_int), intent(in) :: amount
  call sct_count(narrow(counter), amount)
end subroutine

subroutine count_wide_int64(counter, amount)
  integer(int64), intent(in) :: counter
  integer(int64), intent(in) :: amount
  call sct_count(narrow(counter), amount)
end subroutine

! A report has one form for each argument that can be its first of 64 bits. Those after that one
! may have either size: spelling out every mixture would take 15 forms.
subroutine report_wide_timer(timer_choice, proc_choice, thread_choice, sp_merging)
  integer(int64), intent(in) :: timer_choice
  class(*), intent(in), optional :: proc_choice, thread_choice, sp_merging
  call sct_report(narrow(timer_choice), choice_of(proc_choice), choice_of(thread_choice), &
                  choice_of(sp_merging))
end subroutine

subroutine report_wide_procs(timer_choice, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in), optional :: timer_choice
  integer(int64), intent(in) :: proc_choice
  class(*), intent(in), optional :: thread_choice, sp_merging
  call sct_report(timer_choice, narrow(proc_choice), choice_of(thread_choice), &
                  choice_of(sp_merging))
end subroutine

subroutine report_wide_threads(timer_choice, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in), optional :: timer_choice, proc_choice
  integer(int64), intent(in) :: thread_choice
  class(*), intent(in), optional :: sp_merging
  call sct_report(timer_choice, proc_choice, narrow(thread_choice), choice_of(sp_merging))
end subroutine

subroutine report_wide_merging(timer_choice, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in), optional :: timer_choice, proc_choice, thread_choice
  integer(int64), intent(in) :: sp_merging
  call sct_report(timer_choice, proc_choice, thread_choice, narrow(sp_merging))
end subroutine

subroutine single_wide_timer(itimer, proc_choice, thread_choice, sp_merging)
  integer(int64), intent(in) :: itimer
  class(*), intent(in), optional :: proc_choice, thread_choice, sp_merging
  call sct_report(narrow(itimer), choice_of(proc_choice), choice_of(thread_choice), &
                  choice_of(sp_merging))
end subroutine

subroutine single_wide_procs(itimer, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in) :: itimer
  integer(int64), intent(in) :: proc_choice
  class(*), intent(in), optional :: thread_choice, sp_merging
  call sct_report(itimer, narrow(proc_choice), choice_of(thread_choice), choice_of(sp_merging))
end subroutine

subroutine single_wide_threads(itimer, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in) :: itimer
  integer(c_int), intent(in), optional :: proc_choice
  integer(int64), intent(in) :: thread_choice
  class(*), intent(in), optional :: sp_merging
  call sct_report(itimer, proc_choice, narrow(thread_choice), choice_of(sp_merging))
end subroutine

subroutine single_wide_merging(itimer, proc_choice, thread_choice, sp_merging)
  integer(c_int), intent(in) :: itimer
  integer(c_int), intent(in), optional :: proc_choice, thread_choice
  integer(int64), intent(in) :: sp_merging
  call sct_report(itimer, proc_choice, thread_choice, narrow(sp_merging))
end subroutine
