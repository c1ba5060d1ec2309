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
  AS_CASE([$FCLIBS], [*-lgfortran*], [sct_gfortran=yes], [sct_gfortran=no])
  AM_CONDITIONAL([WITH_GFORTRAN], [test $sct_gfortran = yes])
])

# libsct-intercept opens MPI's Fortran libraries only when it needs them, so it must know their names.
AC_DEFUN([SCT_FORTRAN_MPI_SONAMES], [
  sct_sonames=
  AS_IF([test "$have_fortran:$have_mpi:$have_intercept" = yes:yes:yes], [
    AC_MSG_CHECKING([for MPI's Fortran libraries])
    sct_saved_LIBS=$LIBS LIBS="-Wl,--no-as-needed $MPI_FCLIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM], [sct_sonames=`$OBJDUMP -p conftest$EXEEXT |
      sed -n 's/^ *NEEDED *\(.*mpi.*\)/"\1",/p' | tr -d '\n'`])
    LIBS=$sct_saved_LIBS
    AC_MSG_RESULT([$sct_sonames])])
  AC_DEFINE_UNQUOTED([SCT_MPI_FORTRAN_SONAMES], [$sct_sonames],
    [The libraries that hold MPI's Fortran bindings: strings, each followed by a comma.])
])
