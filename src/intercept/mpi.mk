if WITH_MPI
src_libsct_intercept_la_SOURCES += \
  src/intercept/mpi/bytes.c src/intercept/mpi/bytes.h \
  src/intercept/mpi/call.h \
  src/intercept/mpi/declarations.h \
  src/intercept/mpi/fortran.c src/intercept/mpi/fortran.h \
  src/intercept/mpi/fortran_libraries.c src/intercept/mpi/fortran_libraries.h \
  src/intercept/mpi/handles.c src/intercept/mpi/handles.h \
  src/intercept/mpi/lifecycle.c \
  src/intercept/mpi/lock.h \
  src/intercept/mpi/next.c src/intercept/mpi/next.h \
  src/intercept/mpi/persistent.c src/intercept/mpi/persistent.h \
  src/intercept/mpi/table.c src/intercept/mpi/table.h \
  src/intercept/mpi/ideal/clock.c \
  src/intercept/mpi/ideal/collectives.c \
  src/intercept/mpi/ideal/comms.c \
  src/intercept/mpi/ideal/ideal.h src/intercept/mpi/ideal/internal.h \
  src/intercept/mpi/ideal/messages.c \
  src/intercept/mpi/ideal/post.c \
  src/intercept/mpi/ideal/requests.c \
  src/intercept/mpi/ideal/tickets.c
nodist_src_libsct_intercept_la_SOURCES = src/intercept/mpi/wrappers.c
endif

src/intercept/mpi/wrappers.c: src/intercept/mpi/wrappers.awk src/intercept/mpi/calls.table \
  src/intercept/mpi/declarations.h config.status
	$(AM_V_GEN)$(MKDIR_P) src/intercept/mpi && \
	  $(CC) -E $(MPI_CFLAGS) $(CPPFLAGS) $(srcdir)/src/intercept/mpi/declarations.h >$@.mpi && \
	  $(AWK) -v declarations=$@.mpi -f $(srcdir)/src/intercept/mpi/wrappers.awk \
	    $(srcdir)/src/intercept/mpi/calls.table >$@.tmp && rm $@.mpi && mv $@.tmp $@

CLEANFILES += src/intercept/mpi/wrappers.c
EXTRA_DIST += src/intercept/mpi/calls.table src/intercept/mpi/wrappers.awk

E2E_TESTS += tests/e2e/test_mpi_efficiency.py tests/e2e/test_mpi_ideal.py \
  tests/e2e/test_mpi_layers.py tests/e2e/test_mpi_wrappers.py
