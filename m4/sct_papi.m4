AC_DEFUN([SCT_PAPI], [
  SCT_OPTIONAL([papi], [event counters through PAPI],
    [SCT_LIBRARY([papi], [PAPI], [papi.h], [PAPI_library_init(PAPI_VER_CURRENT);])])
  test "$have_papi" = yes || PAPI_CFLAGS= PAPI_LIBS=
  SCT_DEFINE_FLAG([SCT_EVENTS_BY_DEFAULT], [test "$enable_papi" = yes],
    [Whether the default events are recorded unasked.])
])
