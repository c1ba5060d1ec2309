src_libsct_intercept_la_SOURCES = src/intercept/program.c src/intercept/program.h
src_libsct_intercept_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libsct_intercept_la_LDFLAGS = -version-info 1:0:0
src_libsct_intercept_la_LIBADD = src/libsct.la $(MPI_LIBS)

if WITH_INTERCEPT
lib_LTLIBRARIES += src/libsct-intercept.la
endif

src_libcli_la_SOURCES += src/cli/locate.c src/cli/locate.h
src_libcli_la_CPPFLAGS += -DSCT_BINDIR='"$(bindir)"' -DSCT_LIBDIR='"$(libdir)"' \
  -DSCT_PKGLIBEXECDIR='"$(pkglibexecdir)"'
