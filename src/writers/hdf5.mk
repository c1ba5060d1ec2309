src_libmodel_la_CPPFLAGS += $(HDF5_CFLAGS)
src_libmodel_la_LIBADD += $(HDF5_LIBS)

if WITH_HDF5
src_libmodel_la_SOURCES += \
  src/writers/hdf5.c \
  src/writers/hdf5_driver.c \
  src/writers/hdf5_file.c src/writers/hdf5_file.h \
  src/writers/hdf5_layout.h \
  src/writers/hdf5_ranks.c src/writers/hdf5_ranks.h
src_libcli_la_SOURCES += \
  src/cli/hdf5_input.c src/cli/hdf5_input.h \
  src/cli/read_hdf5.c \
  src/cli/read_hdf5_ranks.c src/cli/read_hdf5_ranks.h
else
src_libmodel_la_SOURCES += src/writers/hdf5_none.c
src_libcli_la_SOURCES += src/cli/read_hdf5_none.c
endif

if WITH_HDF5
EXTRA_PROGRAMS += tests/bench/hdf5
BENCHMARKS += tests/bench/hdf5
if WITH_CLI
UNIT_TESTS += tests/unit/hdf5 tests/unit/hdf5_layout tests/unit/read_hdf5
endif
endif
E2E_TESTS += tests/e2e/test_hdf5.py

HDF5_TEST_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_bench_hdf5_SOURCES = tests/bench/hdf5.c tests/unit/made_up_job.h
tests_bench_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_bench_hdf5_LDADD = src/libmodel.la
tests_unit_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_hdf5_layout_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_hdf5_layout_LDADD = $(UNIT_LIBS)
tests_unit_read_hdf5_CPPFLAGS = $(HDF5_TEST_CPPFLAGS)
tests_unit_read_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
