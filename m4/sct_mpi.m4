# SCT_WRAPPER_FLAGS(wrapper, compile-variable, link-variable)
# libsct is built by the plain compilers with the wrapper's flags, which also go into sct.pc.
# Intel MPI puts its folders in double or single quotes, which tr removes. Each option for the
# linker is made one word, since pkg-config drops repeated words such as -Xlinker.
AC_DEFUN([SCT_WRAPPER_FLAGS], [
  $2= $3=
  for sct_word in `$1 -show 2>/dev/null | tr -d '\042\047' |
      sed 's/-Xlinker  */-Wl,/g; s/-Wl,-rpath  *-Wl,/-Wl,-rpath,/g'`; do
    AS_CASE([$sct_word],
      [-I*|-D*], [$2="$$2 $sct_word"],
      [-pthread], [$2="$$2 $sct_word" $3="$$3 $sct_word"],
      [-L*|-l*|-Wl,-rpath*], [$3="$$3 $sct_word"])
  done
])

AC_DEFUN([SCT_MPI_C], [
  dnl An empty MPICC, as ICON passes it, means that CC is the wrapper.
  AS_IF([test "${MPICC+set}" != set], [
    SCT_TRY_LIBRARY([], [], [mpi.h], [MPI_Init(0, 0);], [], [AC_CHECK_PROGS([MPICC], [mpicc mpiicx mpiicc])])])
  SCT_WRAPPER_FLAGS([${MPICC:-$CC}], [MPI_CFLAGS], [MPI_LIBS])
  AC_MSG_CHECKING([for MPI 3])
  SCT_TRY_LIBRARY([$MPI_CFLAGS], [$MPI_LIBS], [mpi.h],
    [MPI_Request request; PMPI_Ibarrier(MPI_COMM_WORLD, &request);], [have_mpi=yes])
  AC_MSG_RESULT([$have_mpi])
  SCT_TRY_LIBRARY([$MPI_CFLAGS], [$MPI_LIBS], [mpi.h], [return OMPI_MAJOR_VERSION;], [MPI_NAME="Open MPI"])
  SCT_TRY_LIBRARY([$MPI_CFLAGS], [$MPI_LIBS], [mpi.h], [return MPICH_NUMVERSION;], [MPI_NAME=MPICH])
])

# The shared libraries do not load MPI's, but know it by its name when the program does. With no
# name, MPI is an archive.
AC_DEFUN([SCT_MPI_SHARED_LIBRARY], [
  AC_MSG_CHECKING([for MPI's shared library])
  sct_saved_CPPFLAGS=$CPPFLAGS CPPFLAGS="$MPI_CFLAGS $CPPFLAGS"
  sct_saved_LIBS=$LIBS LIBS="-Wl,--as-needed $MPI_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [PMPI_Finalize();])],
    [sct_mpi_soname=`$OBJDUMP -p conftest$EXEEXT | sed -n 's/^ *NEEDED *\(.*mpi.*\)/\1/p' | sed 1q`])
  CPPFLAGS=$sct_saved_CPPFLAGS LIBS=$sct_saved_LIBS
  AC_MSG_RESULT([${sct_mpi_soname:-none}])
])

# SCT_FORTRAN_HANDLE(name)
# Sets FORTRAN_name to the handle's value in Fortran, with no program run. The module sct cannot
# simply use the module mpi: libsct would then define MPI's common blocks, such as MPI_IN_PLACE.
AC_DEFUN([SCT_FORTRAN_HANDLE], [
  AC_CACHE_CHECK([for Fortran's $1], [sct_cv_fortran_$1], [
    for sct_cv_fortran_$1 in 0 2 1140850688 67108864 1 256 257 unknown; do
      AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[
      use mpi
      integer(merge(kind(0), -1, $1 == $sct_cv_fortran_$1)) i]])], [break])
    done])
  AS_IF([test "$sct_cv_fortran_$1" = unknown],
    [AC_MSG_ERROR([give the value of $1 in mpif.h as sct_cv_fortran_$1=NUMBER])])
  FORTRAN_$1=$sct_cv_fortran_$1
])

AC_DEFUN([SCT_MPI_FORTRAN], [
  AS_IF([test "${MPIFC+set}" != set && test -n "$MPICC"], [
    dnl The sibling of MPICC first, so that mpicc.mpich brings mpif90.mpich.
    sct_sibling=`echo "$MPICC" | sed -n 's|mpicc\(@<:@^/@:>@*\)$|mpif90\1|p'`
    AS_IF([test -n "$sct_sibling" && command -v "$sct_sibling" >/dev/null], [MPIFC=$sct_sibling],
      [AC_CHECK_PROGS([MPIFC], [mpifort mpif90 mpiifx mpiifort])])])
  SCT_WRAPPER_FLAGS([${MPIFC:-$FC}], [MPI_FCFLAGS], [MPI_FCLIBS])
  AC_LANG_PUSH([Fortran])
  sct_saved_FCFLAGS=$FCFLAGS FCFLAGS="$FCFLAGS $MPI_FCFLAGS"
  AC_MSG_CHECKING([for the Fortran module mpi])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [      use mpi])], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([$FC cannot use this MPI. Set FC and MPIFC to match, or give --disable-fortran.])])
  SCT_FORTRAN_HANDLE([MPI_COMM_WORLD])
  SCT_FORTRAN_HANDLE([MPI_COMM_NULL])
  FCFLAGS=$sct_saved_FCFLAGS
  AC_LANG_POP([Fortran])
  MPI_FCFLAGS="$MPI_FCFLAGS ${FC_DEFINE}SCT_WITH_MPI"
])

AC_DEFUN([SCT_MPI_LAUNCH], [
  AS_IF([test -z "$MPI_LAUNCH"], [
    sct_sibling=`echo "${MPICC:-$CC}" | sed -n 's|mpicc\(@<:@^/@:>@*\)$|mpirun\1|p'`
    AS_IF([test -n "$sct_sibling" && command -v "$sct_sibling" >/dev/null],
      [MPI_LAUNCH=$sct_sibling], [AC_CHECK_PROGS([MPI_LAUNCH], [mpirun mpiexec])])])
  dnl Nothing is launched here: on a login node that may hang, or queue a job.
  AS_IF([test "$enable_mpirun_check" != no && test -n "$MPI_LAUNCH"], [
    AS_IF([command -v ${MPI_LAUNCH%% *} >/dev/null], [],
      [AC_MSG_WARN([cannot find $MPI_LAUNCH, so the tests that need MPI will be skipped])
       MPI_LAUNCH=])])
])

AC_DEFUN([SCT_MPI], [
  AC_ARG_VAR([MPICC], [MPI's C compiler wrapper; empty if CC is one])
  AC_ARG_VAR([MPIFC], [MPI's Fortran compiler wrapper; empty if FC is one])
  AC_ARG_VAR([MPI_LAUNCH], [the command that starts MPI programs in the tests])
  AC_ARG_ENABLE([mpirun-check],
    [AS_HELP_STRING([--disable-mpirun-check], [do not check that MPI_LAUNCH exists])])
  AC_SUBST([FORTRAN_MPI_COMM_WORLD], [0])
  AC_SUBST([FORTRAN_MPI_COMM_NULL], [0])
  SCT_OPTIONAL([mpi], [reports across MPI ranks], [SCT_MPI_C])
  AS_IF([test "$have_mpi" = yes], [
    SCT_WITH_MPI=1
    SCT_MPI_SHARED_LIBRARY
    SCT_MPI_LAUNCH
    AS_IF([test "$have_fortran" = yes], [SCT_MPI_FORTRAN])],
    [SCT_WITH_MPI=0 MPI_CFLAGS= MPI_LIBS= MPI_NAME= MPI_LAUNCH=])
  AS_IF([test -n "$sct_mpi_soname"], [sct_mpi_is_shared=1], [sct_mpi_is_shared=0])
  AC_DEFINE_UNQUOTED([SCT_MPI_SONAME], ["$sct_mpi_soname"], [The soname of MPI's C library, if any.])
  AC_DEFINE_UNQUOTED([SCT_MPI_IS_SHARED], [$sct_mpi_is_shared], [Whether it has one.])
  dnl Only objects for shared libraries import MPI weakly.
  AS_IF([test "$enable_shared:$sct_mpi_is_shared" != yes:1], [MPI_FOR_ARCHIVE=$MPI_LIBS])
  AC_SUBST([MPI_FOR_ARCHIVE])
  AC_SUBST([SCT_WITH_MPI])
  AC_SUBST([MPI_NAME])
  AC_SUBST([MPI_CFLAGS])
  AC_SUBST([MPI_LIBS])
  AC_SUBST([MPI_FCFLAGS])
  AC_SUBST([MPI_FCLIBS])
])
