AC_PREREQ([2.69])
AC_INIT([sct], [2.0.0])
AC_CONFIG_SRCDIR([src/sct_reporter.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([src/config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AM_MAINTAINER_MODE([enable])

AC_PROG_CC
AM_PROG_AR
test "$enable_fortran" != no || FC=no
AC_PROG_FC
SCT_FORTRAN
LT_INIT
SCT_FORTRAN_UNKNOWN_TO_LIBTOOL
PKG_PROG_PKG_CONFIG

AX_CHECK_COMPILE_FLAG([-std=gnu11], [SCT_CFLAGS=-std=gnu11])
AX_APPEND_COMPILE_FLAGS([-fvisibility=hidden -Wall -Wextra -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -Wvla], [SCT_CFLAGS], [-Werror])
# Fused multiply-adds would change the last digits of a report from one processor to the next.
AX_APPEND_COMPILE_FLAGS([-ffp-contract=off], [SCT_CFLAGS], [-Werror])
AX_APPEND_COMPILE_FLAGS([-fno-plt -fno-semantic-interposition -fno-tree-slp-vectorize],
  [HOT_CFLAGS], [-Werror])
AC_SUBST([SCT_CFLAGS])
AC_SUBST([HOT_CFLAGS])

SCT_C_EXTENSIONS

AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([dlsym], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([timer_create], [rt])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes],
  [SCT_CFLAGS="$SCT_CFLAGS -Werror" SCT_FCFLAGS="$SCT_FCFLAGS -Wall -Wextra -Werror"])

AC_ARG_ENABLE([initial-exec-tls], [AS_HELP_STRING([--disable-initial-exec-tls],
  [use the default TLS model, which is slower but lets a process load many copies of libsct])])
AS_IF([test "$enable_initial_exec_tls" = no], [sct_tls=],
  [sct_tls='__attribute__((tls_model("initial-exec")))'])
AC_DEFINE_UNQUOTED([SCT_TLS_MODEL], [$sct_tls], [The TLS model of the hot path.])

AC_ARG_ENABLE([check-timer],
  [AS_HELP_STRING([--enable-check-timer], [make SCT_STRICT=1 the default])])
SCT_DEFINE_FLAG([SCT_STRICT_BY_DEFAULT], [test "$enable_check_timer" = yes],
  [Whether misuse aborts unless SCT_STRICT=0.])

dnl SCT 1.0 has these, and build scripts pass them.
AC_ARG_ENABLE([nested-timer], [AS_HELP_STRING([--enable-nested-timer], [accepted; always built])])
AC_ARG_ENABLE([timestamp-counter],
  [AS_HELP_STRING([--enable-timestamp-counter], [accepted; always built])])
AC_ARG_ENABLE([rpath], [AS_HELP_STRING([--disable-rpath],
  [do not record the library folders of PAPI and HDF5 in what is built])])

SCT_OPENMP
SCT_MPI
SCT_PAPI
SCT_HDF5
SCT_OPTIONAL([elfutils], [names of functions and source lines, which need libdw],
  [SCT_LIBRARY([dw], [DW], [elfutils/libdwfl.h], [dwfl_module_addrinfo(0, 0, 0, 0, 0, 0, 0);])
   DW_LIBS="$DW_LIBS -lelf"
   have_elfutils=$have_dw])
SCT_SHMEM
SCT_INTERCEPT
SCT_CUDA
SCT_FORTRAN_MPI_SONAMES
SCT_PACKAGING

SCT_OPTIONAL([cli], [the sct command, which needs Jansson],
  [PKG_CHECK_MODULES([JANSSON], [jansson >= 2.10], [have_cli=yes], [:])])
PKG_CHECK_MODULES([CHECK], [check >= 0.11], [have_check=yes], [have_check=no])
AM_CONDITIONAL([WITH_CHECK], [test "$have_check" = yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_PATH_PROG([PYTHON], [python3])
AM_CONDITIONAL([WITH_PYTHON], [test -n "$PYTHON"])

AC_CONFIG_FILES([Makefile include/sct_config.h src/api/fortran/communicators.inc
  tests/e2e/build.ini])
AC_OUTPUT

cat <<SUMMARY

sct $PACKAGE_VERSION will be installed in $prefix

  C compiler        $CC $CFLAGS
  Fortran module    $have_fortran${FC:+ ($FC)}
  MPI               $have_mpi${MPI_NAME:+ ($MPI_NAME)}
  OpenMP            $have_openmp
  OpenSHMEM         $have_shmem
  PAPI              $have_papi
  HDF5              $have_hdf5
  elfutils          $have_elfutils
  libsct-intercept  $have_intercept
  libsct-cuda       $have_cuda
  sct command       $have_cli
  unit tests        $have_check
SUMMARY
