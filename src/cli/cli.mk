# The command's parts are a library of their own, so that tests and fuzzers can link them.
src_libcli_la_SOURCES = src/cli/command.c src/cli/command.h src/cli/load.h
src_libcli_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(HDF5_CFLAGS)
src_libcli_la_LIBADD = $(JANSSON_LIBS)

if WITH_CLI
noinst_LTLIBRARIES += src/libcli.la
endif
