ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src -I$(top_builddir)/include -I$(top_srcdir)/include
AM_CFLAGS = $(SCT_CFLAGS)
AM_FCFLAGS = $(SCT_FCFLAGS) $(MPI_FCFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = LICENSE README.md
UNIT_TESTS =
E2E_TESTS =
BENCHMARKS =

include src/library.mk
include src/counters/counters.mk
include src/reduce/reduce.mk
include src/fortran/fortran.mk
include src/nosct/nosct.mk
include src/cli/cli.mk
include src/writers/summary.mk
include src/writers/hdf5.mk
include src/writers/html.mk
include src/cli/compare.mk
include src/snapshots/snapshots.mk
include src/intercept/intercept.mk
include src/intercept/mpi.mk
include src/baseline/baseline.mk
include examples/examples.mk
include tests/tests.mk
include tests/library.mk
include tests/bench/bench.mk
include tests/fuzz/fuzz.mk
include build-aux/packaging.mk
