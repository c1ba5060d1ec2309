# Cray's compiler names a module's file in capitals.
AC_DEFUN([SCT_MODULE_FILE], [
  AC_MSG_CHECKING([for the name of the module's file])
  AC_LANG_PUSH([Fortran])
  AC_COMPILE_IFELSE([[
      module conftest_module
      end module]], [test ! -f CONFTEST_MODULE.mod || MODULE_FILE=SCT.mod])
  AC_LANG_POP([Fortran])
  rm -f conftest_module.mod CONFTEST_MODULE.mod
  AC_MSG_RESULT([$MODULE_FILE])
])

# Libtool knows compilers by name, and gives those that are newer than it, such as nvfortran, no
# flag for shared code and no way to reach the linker. This must follow LT_INIT.
AC_DEFUN([SCT_FORTRAN_UNKNOWN_TO_LIBTOOL], [
  AS_IF([test "$have_fortran" = yes && test -z "$lt_prog_compiler_pic_FC"], [
    AC_LANG_PUSH([Fortran])
    AX_CHECK_COMPILE_FLAG([-fPIC], [lt_prog_compiler_pic_FC=" -fPIC"])
    AC_LANG_POP([Fortran])
    : "${lt_prog_compiler_wl_FC:=-Wl,}"])
])

AC_DEFUN([SCT_FORTRAN], [
  AC_SUBST([MODULE_FILE], [sct.mod])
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
    AC_FC_MODULE_OUTPUT_FLAG
    SCT_MODULE_FILE], [FC=no])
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
