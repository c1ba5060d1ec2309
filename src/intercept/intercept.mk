src_libsct_intercept_la_SOURCES = \
  src/intercept/bypass.c src/intercept/bypass.h \
  src/intercept/errno_kept.h \
  src/intercept/gomp.c src/intercept/gomp.h \
  src/intercept/gomp_runtime.c \
  src/intercept/gomp_tasks.c \
  src/intercept/heap.c src/intercept/heap.h \
  src/intercept/mismatch.c \
  src/intercept/objects.c src/intercept/objects.h \
  src/intercept/ompt.c \
  src/intercept/program.c src/intercept/program.h \
  src/intercept/run_protocol.h \
  src/intercept/symbols.c src/intercept/symbols.h \
  src/intercept/team.c src/intercept/team.h \
  src/intercept/threads.c \
  src/intercept/wrapped.c src/intercept/wrapped.h
src_libsct_intercept_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libsct_intercept_la_CFLAGS = $(AM_CFLAGS) $(HOT_CFLAGS)
src_libsct_intercept_la_LDFLAGS = -version-info 1:0:0
src_libsct_intercept_la_LIBADD = src/libsct.la $(MPI_LIBS)

if WITH_MPI
src_libsct_intercept_la_SOURCES += \
  src/intercept/mpi/roll/board.h \
  src/intercept/mpi/roll/name_service.c \
  src/intercept/mpi/roll/pmix.c \
  src/intercept/mpi/roll/roll_call.c src/intercept/mpi/roll/roll_call.h \
  src/intercept/mpi/roll/tree.c src/intercept/mpi/roll/tree.h
endif

if WITH_INTERCEPT
lib_LTLIBRARIES += src/libsct-intercept.la
endif

src_libcli_la_SOURCES += \
  src/cli/executable.c src/cli/executable.h \
  src/cli/locate.c src/cli/locate.h \
  src/cli/run.c
src_libcli_la_CPPFLAGS += -DSCT_BINDIR='"$(bindir)"' -DSCT_LIBDIR='"$(libdir)"' \
  -DSCT_PKGLIBEXECDIR='"$(pkglibexecdir)"'

E2E_TESTS += tests/e2e/test_ending.py tests/e2e/test_openmp.py tests/e2e/test_run.py
EXTRA_DIST += tests/e2e/foreign.py
