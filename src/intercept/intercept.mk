src_libsct_intercept_la_SOURCES =
src_libsct_intercept_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libsct_intercept_la_LIBADD = src/libsct.la $(MPI_LIBS)

if WITH_INTERCEPT
lib_LTLIBRARIES += src/libsct-intercept.la
endif
