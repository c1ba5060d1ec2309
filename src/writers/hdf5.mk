# HDF5 must stay out of a program that did not link it. So the writer is a library of its own, and
# the shared libsct has a stand-in that runs it in a helper process.
noinst_LTLIBRARIES += src/libhdf5writer.la
src_libhdf5writer_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS)
src_libhdf5writer_la_LIBADD = $(HDF5_LIBS)

# The model and the writer call each other, so our own programs link them as one archive.
noinst_LTLIBRARIES += src/libmodel-hdf5.la
src_libmodel_hdf5_la_SOURCES =
src_libmodel_hdf5_la_LIBADD = src/libmodel.la src/libhdf5writer.la

if WITH_HDF5
src_libhdf5writer_la_SOURCES = \
  src/writers/hdf5.c src/writers/hdf5.h \
  src/writers/hdf5_driver.c \
  src/writers/hdf5_file.c src/writers/hdf5_file.h \
  src/writers/hdf5_layout.h \
  src/writers/hdf5_ranks.c src/writers/hdf5_ranks.h
src_libcli_la_SOURCES += \
  src/cli/hdf5_input.c src/cli/hdf5_input.h \
  src/cli/read_hdf5.c \
  src/cli/read_hdf5_ranks.c src/cli/read_hdf5_ranks.h
else
src_libhdf5writer_la_SOURCES = src/writers/hdf5_none.c
src_libcli_la_SOURCES += src/cli/read_hdf5_none.c
endif

src_libhdf5client_la_SOURCES = \
  src/base/hidden_child.c src/base/hidden_child.h \
  src/writers/hdf5_client.c src/writers/hdf5_protocol.h
src_libhdf5client_la_CPPFLAGS = $(AM_CPPFLAGS) -DSCT_LIBDIR='"$(libdir)"' \
  -DSCT_PKGLIBEXECDIR='"$(pkglibexecdir)"'
src_sct_hdf5_SOURCES = src/writers/hdf5_helper.c src/writers/hdf5_protocol.h
src_sct_hdf5_LDADD = src/libmodel-hdf5.la
hdf5helperdir = $(pkglibexecdir)

if WITH_HDF5_HELPER
noinst_LTLIBRARIES += src/libhdf5client.la
hdf5helper_PROGRAMS = src/sct-hdf5
src_libsct_la_LIBADD += src/libhdf5client.la
else
src_libsct_la_LIBADD += src/libhdf5writer.la
endif

# Libtool would put the stand-in into libsct.a too. So where both kinds are built, it makes only
# the shared one, and the archive is made here. It comes second, as linking libsct.la removes it.
src_libarchive_la_SOURCES =
src_libarchive_la_LIBADD = $(src_libsct_la_LIBADD:hdf5client.la=hdf5writer.la)
archivedir = $(libdir)
if WITH_OWN_ARCHIVE
noinst_LTLIBRARIES += src/libarchive.la
src_libsct_la_LDFLAGS += -shared
archive_DATA = src/.libs/libsct.a
src/.libs/libsct.a: src/libarchive.la src/libsct.la
	$(AM_V_GEN)cp src/.libs/libarchive.a $@
endif

if WITH_HDF5
EXTRA_PROGRAMS += tests/bench/hdf5
BENCHMARKS += tests/bench/hdf5
if WITH_CLI
UNIT_TESTS += tests/unit/hdf5 tests/unit/hdf5_layout tests/unit/read_hdf5
endif
endif
E2E_TESTS += tests/e2e/test_hdf5.py tests/e2e/test_hdf5_helper.py

HDF5_TEST_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_bench_hdf5_SOURCES = tests/bench/hdf5.c tests/unit/made_up_job.h
tests_bench_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_bench_hdf5_LDADD = src/libmodel-hdf5.la
tests_unit_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_hdf5_layout_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_hdf5_layout_LDADD = $(UNIT_LIBS)
tests_unit_read_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_read_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
