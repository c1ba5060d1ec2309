ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src -I$(top_builddir)/include -I$(top_srcdir)/include
AM_CFLAGS = $(SCT_CFLAGS)
AM_FCFLAGS = $(SCT_FCFLAGS) $(MPI_FCFLAGS)

INSTALLED_FOLDERS = \
  -DSCT_BINDIR='"$(bindir)"' -DSCT_LIBDIR='"$(libdir)"' -DSCT_PKGLIBEXECDIR='"$(pkglibexecdir)"'

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
# config.h is among them so that a change to configure reaches it before anything is compiled.
BUILT_SOURCES = src/config.h
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = LICENSE NEWS README.md
UNIT_TESTS =
E2E_TESTS =
BENCHMARKS =

# The model is all that libsct shares with the sct command: it needs no MPI and no clock.
noinst_LTLIBRARIES += src/libmodel.la
src_libmodel_la_SOURCES =
nodist_src_libmodel_la_SOURCES =
src_libmodel_la_CPPFLAGS = $(AM_CPPFLAGS)
src_libmodel_la_LIBADD =

# The rest of libsct, and the command's parts, are libraries so that tests can reach hidden names.
noinst_LTLIBRARIES += src/libcore.la
src_libcore_la_SOURCES =
src_libcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libcore_la_CFLAGS = $(AM_CFLAGS) $(HOT_CFLAGS)
src_libcore_la_LIBADD = $(MPI_FOR_ARCHIVE)

if WITH_CLI
noinst_LTLIBRARIES += src/libcli.la
endif
src_libcli_la_SOURCES =
src_libcli_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(HDF5_CFLAGS) $(INSTALLED_FOLDERS)
src_libcli_la_LIBADD = $(JANSSON_LIBS)

src_libhdf5client_la_SOURCES =

include src/base/base.mk
include src/hooks/hooks.mk
include src/settings/settings.mk
include src/profile/profile.mk
include src/sources/sources.mk
include src/naming/naming.mk
include src/replay/replay.mk
include src/core/core.mk
include src/analysis/analysis.mk
include src/report/report.mk
include src/session/session.mk
include src/api/api.mk
include src/formats/formats.mk
include src/intercept/intercept.mk
include src/cli/cli.mk
include examples/examples.mk
include tests/tests.mk
include tests/unit/unit.mk
include tests/machine/machine.mk
include tests/e2e/e2e.mk
include tests/bench/bench.mk
include tests/accuracy/accuracy.mk
include tests/fuzz/fuzz.mk
include build-aux/packaging.mk
