! A stand-in for the module of SCT 1.0: its procedures have the names that a binary looks for.
module sct
  use, intrinsic :: iso_c_binding, only: c_int, c_long
  implicit none

  interface sct_new_context
    module procedure new_general_context, new_global_context
  end interface
  interface sct_add_report_attribute
    module procedure sct_add_report_attribute_int_f, sct_add_report_attribute_long_f, &
      sct_add_report_attribute_float_f, sct_add_report_attribute_double_f, &
      sct_add_report_attribute_string_f
  end interface

contains

  subroutine sct_init(timer_max, default_context_name, default_comm)
    integer, intent(in) :: timer_max
    character(len=*), intent(in), optional :: default_context_name
    integer, intent(in), optional :: default_comm
  end subroutine

  integer function sct_new_timer(label)
    character(len=*), intent(in) :: label
    sct_new_timer = -1
  end function

  logical function sct_active(itimer)
    integer, intent(in) :: itimer
    sct_active = .false.
  end function

  subroutine sct_report(timer_choice, proc_choice, thread_choice, sp_merging)
    integer, intent(in), optional :: timer_choice, proc_choice, thread_choice, sp_merging
  end subroutine

  integer function new_general_context(label, comm)
    character(len=*), intent(in) :: label
    integer, intent(in) :: comm
    new_general_context = -1
  end function

  integer function new_global_context(label)
    character(len=*), intent(in) :: label
    new_global_context = -1
  end function

  subroutine sct_add_report_attribute_int_f(key, val)
    character(len=*), intent(in) :: key
    integer, intent(in) :: val
  end subroutine

  subroutine sct_add_report_attribute_long_f(key, val)
    character(len=*), intent(in) :: key
    integer(c_long), intent(in) :: val
  end subroutine

  subroutine sct_add_report_attribute_float_f(key, val)
    character(len=*), intent(in) :: key
    real, intent(in) :: val
  end subroutine

  subroutine sct_add_report_attribute_double_f(key, val)
    character(len=*), intent(in) :: key
    double precision, intent(in) :: val
  end subroutine

  subroutine sct_add_report_attribute_string_f(key, val)
    character(len=*), intent(in) :: key
    character(len=*), intent(in) :: val
  end subroutine

  subroutine sct_start(itimer) bind(C)
    integer(c_int), value, intent(in) :: itimer
  end subroutine

  subroutine sct_stop(itimer) bind(C)
    integer(c_int), value, intent(in) :: itimer
  end subroutine

  subroutine sct_context_start(icon) bind(C)
    integer(c_int), value, intent(in) :: icon
  end subroutine

  subroutine sct_context_stop(icon) bind(C)
    integer(c_int), value, intent(in) :: icon
  end subroutine
end module sct
