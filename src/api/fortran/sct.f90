! The Fortran interface of libsct. sct.h and the man page sct(3) say what each call does.
! Calls without strings or optional arguments are the C functions themselves, and cost the same.
! C programs load this too, so it avoids all that calls the Fortran runtime: trim, adjustl, joining
! and comparing strings, and I/O.
module sct
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_int, c_int64_t, c_loc, &
                                         c_long, c_null_char, c_null_ptr, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  private

  public :: sct_init, sct_finalize, sct_new_timer, sct_timer, sct_del_timer, sct_reset_timer, &
            sct_reset_all, sct_start, sct_stop, sct_stop_all, sct_active, sct_val, sct_last_dt, &
            sct_event, sct_resolution, sct_new_counter, sct_count, sct_new_context, &
            sct_new_global_context, sct_context_start, sct_context_stop, sct_set_callstats, &
            sct_set_eventcounters, sct_set_nestedtimers, sct_add_report_attribute, sct_report, &
            sct_single_report, sct_progress, sct_pause, sct_resume

  include 'communicators.inc'
  integer(c_int), parameter, public :: &
    SCT_SELECT_ALL = -1, SCT_REDUCE_ALL = -2, SCT_GETENV = -255, SCT_GET_ENV = SCT_GETENV, &
    SCT_SP_MERGE_SIMPLE = 1, SCT_SP_SERIAL_ONLY = 2, SCT_SP_PARALLEL_ONLY = 4, &
    SCT_SP_SELECT_ALL = 8, &
    SCT_WITHOUT_CALLSTATS = 0, SCT_WITH_CALLSTATS = 1, SCT_DEFAULT_CALLSTATS = 2

  ! Types with bind(C) are the same if their names and components are. So this is the communicator
  ! of mpi_f08, and that module need not exist.
  type, bind(C) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

  interface sct_init
    module procedure init, init_f08, init_wide_max, init_wide_comm, init_wide, init_wide_f08
  end interface
  interface sct_new_context
    module procedure new_context, new_context_f08, new_context_wide
  end interface
  interface sct_progress
    module procedure progress_double, progress_float, progress_int, progress_int64
  end interface
  interface sct_add_report_attribute
    module procedure add_int, add_long, add_float, add_double, add_string
  end interface

  include 'c_functions.inc'

  ! Each of these generics has the name of its plainest form, so a program can pass that as an
  ! argument.
  interface sct_start
    procedure sct_start, start_named, start_wide
  end interface
  interface sct_stop
    procedure sct_stop, stop_named, stop_wide
  end interface
  interface sct_count
    procedure sct_count, count_float, count_int, count_int64, &
              count_wide_double, count_wide_float, count_wide_int, count_wide_int64
  end interface
  interface sct_del_timer
    procedure sct_del_timer, del_timer_wide
  end interface
  interface sct_reset_timer
    procedure sct_reset_timer, reset_timer_wide
  end interface
  interface sct_context_start
    procedure sct_context_start, context_start_wide
  end interface
  interface sct_context_stop
    procedure sct_context_stop, context_stop_wide
  end interface
  interface sct_set_callstats
    procedure sct_set_callstats, set_callstats_wide
  end interface
  interface sct_set_eventcounters
    procedure sct_set_eventcounters, set_eventcounters_wide
  end interface
  interface sct_set_nestedtimers
    procedure sct_set_nestedtimers, set_nestedtimers_wide
  end interface
  interface sct_active
    procedure sct_active, active_wide
  end interface
  interface sct_val
    procedure sct_val, val_wide
  end interface
  interface sct_last_dt
    procedure sct_last_dt, last_dt_wide
  end interface
  interface sct_event
    procedure sct_event, event_wide
  end interface
  interface sct_report
    procedure sct_report, report_wide_timer, report_wide_procs, report_wide_threads, &
              report_wide_merging
  end interface
  interface sct_single_report
    procedure sct_single_report, single_wide_timer, single_wide_procs, single_wide_threads, &
              single_wide_merging
  end interface

contains

  ! The text without leading and trailing blanks. The length is fixed, since gfortran keeps that of
  ! an allocatable result in a static variable, which threads would share.
  pure function c_string(text)
    character(len=*), intent(in) :: text
    character(kind=c_char, len=len(text) + 1) :: c_string
    integer :: i, first, last
    first = 1
    last = 0
    do i = 1, len(text)
      if (iachar(text(i:i)) == iachar(' ')) cycle
      if (last == 0) first = i
      last = i
    end do
    c_string = text(first:last)
    i = last - first + 2
    c_string(i:i) = c_null_char
  end function

  pure integer(c_int) function given_or(default, choice)
    integer(c_int), intent(in) :: default
    integer(c_int), intent(in), optional :: choice
    given_or = default
    if (present(choice)) given_or = choice
  end function

  integer(c_int) function init_named(timer_max, name, comm)
    integer(c_int), intent(in) :: timer_max
    character(kind=c_char), intent(in), target :: name(*)
    type(c_ptr), intent(in) :: comm
    init_named = c_init(timer_max, c_loc(name), comm)
  end function

  subroutine init(timer_max, default_context_name, default_comm)
    integer(c_int), intent(in) :: timer_max
    character(len=*), intent(in), optional :: default_context_name
    integer(c_int), intent(in), optional :: default_comm
    integer(c_int), target :: handle
    type(c_ptr) :: comm
    integer(c_int) :: room
    comm = c_null_ptr
    if (present(default_comm)) then
      handle = default_comm
      comm = c_loc(handle)
    end if
    if (present(default_context_name)) then
      room = init_named(timer_max, c_string(default_context_name), comm)
    else
      room = c_init(timer_max, c_null_ptr, comm)
    end if
  end subroutine

  subroutine init_f08(timer_max, default_context_name, default_comm)
    integer(c_int), intent(in) :: timer_max
    character(len=*), intent(in), optional :: default_context_name
    type(MPI_Comm), intent(in) :: default_comm
    call init(timer_max, default_context_name, default_comm%MPI_VAL)
  end subroutine

  integer(c_int) function sct_new_timer(label)
    character(len=*), intent(in) :: label
    sct_new_timer = c_new_timer(c_string(label))
  end function

  integer(c_int) function sct_timer(label)
    character(len=*), intent(in) :: label
    sct_timer = c_timer(label, len(label, c_size_t))
  end function

  subroutine start_named(label)
    character(len=*), intent(in) :: label
    call sct_start(c_timer(label, len(label, c_size_t)))
  end subroutine

  subroutine stop_named(label)
    character(len=*), intent(in) :: label
    call sct_stop(c_timer(label, len(label, c_size_t)))
  end subroutine

  logical function sct_active(itimer)
    integer(c_int), intent(in) :: itimer
    sct_active = c_active(itimer) /= 0
  end function

  real(c_double) function sct_event(itimer, event)
    integer(c_int), intent(in) :: itimer
    character(len=*), intent(in) :: event
    sct_event = c_event(itimer, c_string(event))
  end function

  integer(c_int) function sct_new_counter(label)
    character(len=*), intent(in) :: label
    sct_new_counter = c_new_counter(c_string(label))
  end function

  subroutine count_float(counter, amount)
    integer(c_int), intent(in) :: counter
    real(c_float), intent(in) :: amount
    call sct_count(counter, real(amount, c_double))
  end subroutine

  subroutine count_int(counter, amount)
    integer(c_int), intent(in) :: counter
    integer(c_int), intent(in) :: amount
    call sct_count(counter, real(amount, c_double))
  end subroutine

  subroutine count_int64(counter, amount)
    integer(c_int), intent(in) :: counter
    integer(c_int64_t), intent(in) :: amount
    call sct_count(counter, real(amount, c_double))
  end subroutine

  subroutine progress_double(amount, unit)
    real(c_double), intent(in) :: amount
    character(len=*), intent(in) :: unit
    call c_progress(amount, c_string(unit))
  end subroutine

  subroutine progress_float(amount, unit)
    real(c_float), intent(in) :: amount
    character(len=*), intent(in) :: unit
    call c_progress(real(amount, c_double), c_string(unit))
  end subroutine

  subroutine progress_int(amount, unit)
    integer(c_int), intent(in) :: amount
    character(len=*), intent(in) :: unit
    call c_progress(real(amount, c_double), c_string(unit))
  end subroutine

  subroutine progress_int64(amount, unit)
    integer(c_int64_t), intent(in) :: amount
    character(len=*), intent(in) :: unit
    call c_progress(real(amount, c_double), c_string(unit))
  end subroutine

  integer(c_int) function new_context(label, comm)
    character(len=*), intent(in) :: label
    integer(c_int), intent(in), optional :: comm
    integer(c_int), target :: handle
    if (present(comm)) then
      handle = comm
      new_context = c_new_context(c_string(label), c_loc(handle))
    else
      new_context = c_new_context(c_string(label), c_null_ptr)
    end if
  end function

  integer(c_int) function new_context_f08(label, comm)
    character(len=*), intent(in) :: label
    type(MPI_Comm), intent(in) :: comm
    new_context_f08 = new_context(label, comm%MPI_VAL)
  end function

  integer(c_int) function sct_new_global_context(label)
    character(len=*), intent(in) :: label
    sct_new_global_context = new_context(label)
  end function

  subroutine add_int(key, val)
    character(len=*), intent(in) :: key
    integer(c_int), intent(in) :: val
    call c_add_int(c_string(key), val)
  end subroutine

  subroutine add_long(key, val)
    character(len=*), intent(in) :: key
    integer(c_long), intent(in) :: val
    call c_add_long(c_string(key), val)
  end subroutine

  subroutine add_float(key, val)
    character(len=*), intent(in) :: key
    real(c_float), intent(in) :: val
    call c_add_float(c_string(key), val)
  end subroutine

  subroutine add_double(key, val)
    character(len=*), intent(in) :: key
    real(c_double), intent(in) :: val
    call c_add_double(c_string(key), val)
  end subroutine

  subroutine add_string(key, val)
    character(len=*), intent(in) :: key, val
    call c_add_string(c_string(key), c_string(val))
  end subroutine

  subroutine sct_report(timer_choice, proc_choice, thread_choice, sp_merging)
    integer(c_int), intent(in), optional :: timer_choice, proc_choice, thread_choice, sp_merging
    ! Fortran and C buffer standard output apart.
    call flush_output()
    call c_single_report(given_or(SCT_SELECT_ALL, timer_choice), &
                         given_or(SCT_GETENV, proc_choice), &
                         given_or(SCT_GETENV, thread_choice), given_or(SCT_GETENV, sp_merging))
  end subroutine

  subroutine sct_single_report(itimer, proc_choice, thread_choice, sp_merging)
    integer(c_int), intent(in) :: itimer
    integer(c_int), intent(in), optional :: proc_choice, thread_choice, sp_merging
    call sct_report(itimer, proc_choice, thread_choice, sp_merging)
  end subroutine

  include 'wide_integers.inc'
end module sct
