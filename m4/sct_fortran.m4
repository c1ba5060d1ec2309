AC_DEFUN([SCT_FORTRAN], [
  SCT_OPTIONAL([fortran], [the Fortran module], [
    AS_IF([test -n "$FC" && test "$FC" != no], [
      AC_LANG_PUSH([Fortran])
      AC_FC_PP_SRCEXT([F90], [
        AC_MSG_CHECKING([whether $FC links a program that uses iso_c_binding])
        AC_LINK_IFELSE([AC_LANG_PROGRAM([], [      use, intrinsic :: iso_c_binding])],
          [have_fortran=yes])
        AC_MSG_RESULT([$have_fortran])], [:])
      AC_LANG_POP([Fortran])])])
  AS_IF([test "$have_fortran" = yes], [
    AC_FC_LIBRARY_LDFLAGS
    AC_FC_PP_DEFINE
    AC_FC_MODULE_FLAG
    AC_FC_MODULE_OUTPUT_FLAG], [FC=no])
  AC_SUBST([SCT_FCFLAGS])
])
