# A unit test is one Check suite in tests/unit/NAME.c, with tests/unit/main.c to run it.
UNIT_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests/unit $(CHECK_CFLAGS) $(MPI_CFLAGS)
UNIT_LIBS = tests/unit/libunit.la src/libmodel-hdf5.la $(CHECK_LIBS)

tests_unit_libunit_la_SOURCES = tests/unit/main.c tests/unit/unit.h
tests_unit_libunit_la_CPPFLAGS = $(UNIT_CPPFLAGS)

TESTS =
if WITH_CHECK
check_LTLIBRARIES = tests/unit/libunit.la
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif

check-unit: $(check_LTLIBRARIES) $(UNIT_TESTS)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(UNIT_TESTS)'
.PHONY: check-unit

# The tests run side by side unless make was told how many jobs to run. They often wait, so there are
# more of them than cores. The target is a variable's value, or Automake would leave its rule out.
TESTING = check-TESTS
$(TESTING): AM_MAKEFLAGS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell expr 2 '*' "`nproc`"))

LOG_COMPILER = $(LIBTOOL) --mode=execute $(TEST_EMULATOR)

# An end-to-end test builds programs as a user would, and reads what they print. The libraries
# that configure was given through LDFLAGS may be in folders that the loader does not search.
TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
PY_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = TEST_BUILD_DIR='$(abs_top_builddir)' PYTHONDONTWRITEBYTECODE=1; \
  export TEST_BUILD_DIR PYTHONDONTWRITEBYTECODE; \
  $(foreach dir,$(patsubst -L%,%,$(filter -L%,$(LDFLAGS))), \
    export LD_LIBRARY_PATH=$${LD_LIBRARY_PATH:+$$LD_LIBRARY_PATH:}$(dir);)
if WITH_PYTHON
TESTS += $(E2E_TESTS)
endif

# For programs that compile the library anew, with other flags.
MODEL_FILES = $(src_libmodel_la_SOURCES) $(nodist_src_libmodel_la_SOURCES) \
  $(src_libhdf5writer_la_SOURCES)
