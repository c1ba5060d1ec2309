# Sets sct_papi_library to what dlopen needs to find the shared library behind PAPI_LIBS, or to
# nothing if that is an archive.
AC_DEFUN([SCT_SHARED_PAPI], [
  AC_MSG_CHECKING([for PAPI's shared library])
  sct_saved_CPPFLAGS=$CPPFLAGS sct_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $PAPI_CFLAGS" LIBS="$PAPI_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <papi.h>]], [[PAPI_library_init(0);]])],
    [sct_papi_library=`$OBJDUMP -p conftest$EXEEXT | sed -n 's/^ *NEEDED  *\(.*libpapi.*\)/\1/p'`])
  CPPFLAGS=$sct_saved_CPPFLAGS LIBS=$sct_saved_LIBS
  for sct_word in $PAPI_LIBS; do
    AS_CASE([$enable_rpath:$sct_word],
      [no:*], [continue],
      [*:-L/*], [[sct_folder=${sct_word#-L}]],
      [*:/*], [sct_folder=${sct_word%/*}],
      [continue])
    test ! -f "$sct_folder/$sct_papi_library" || sct_papi_library=$sct_folder/$sct_papi_library
  done
  AC_MSG_RESULT([${sct_papi_library:-none}])
])

# PAPI_LIBS is left with what a static link of libsct needs, which is nothing for a shared PAPI.
# PAPI_PROGRAM_LIBS is for the tests that call PAPI themselves.
AC_DEFUN([SCT_PAPI], [
  SCT_OPTIONAL([papi], [event counters through PAPI],
    [SCT_LIBRARY([papi], [PAPI], [papi.h], [PAPI_library_init(PAPI_VER_CURRENT);])])
  sct_papi_library=
  AS_IF([test "$have_papi" = yes], [SCT_SHARED_PAPI], [PAPI_CFLAGS= PAPI_LIBS=])
  AC_SUBST([PAPI_PROGRAM_LIBS], [$PAPI_LIBS])
  test -z "$sct_papi_library" || PAPI_LIBS=
  AM_CONDITIONAL([WITH_SHARED_PAPI], [test -n "$sct_papi_library"])
  AC_DEFINE_UNQUOTED([SCT_PAPI_LIBRARY], ["$sct_papi_library"], [The PAPI that libsct loads.])
  SCT_DEFINE_FLAG([SCT_EVENTS_BY_DEFAULT], [test "$enable_papi" = yes],
    [Whether the default events are recorded unasked.])
])
