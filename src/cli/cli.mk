# The command's parts are a library of their own, so that tests and fuzzers can link them.
src_libcli_la_SOURCES = \
  src/cli/claims.c src/cli/claims.h \
  src/cli/command.c src/cli/command.h \
  src/cli/events.c \
  src/cli/json/input.c src/cli/json/input.h \
  src/cli/json/pieces.c src/cli/json/pieces.h \
  src/cli/json/profile.c \
  src/cli/json/ranks.c \
  src/cli/json/timers.c \
  src/cli/load.c src/cli/load.h \
  src/cli/report.c \
  src/cli/select.c src/cli/select.h
src_libcli_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(HDF5_CFLAGS)
src_libcli_la_LIBADD = $(JANSSON_LIBS)

src_sct_SOURCES = src/cli/main.c
src_sct_LDADD = src/libcli.la src/libmodel-hdf5.la

E2E_TESTS += tests/e2e/test_claims.py

if WITH_CLI
noinst_LTLIBRARIES += src/libcli.la
bin_PROGRAMS += src/sct
endif
