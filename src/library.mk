# The model is all that libsct shares with the sct command: it needs no MPI and no clock.
noinst_LTLIBRARIES += src/libmodel.la
src_libmodel_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS) $(PAPI_CFLAGS)
src_libmodel_la_LIBADD = $(HDF5_LIBS) $(PAPI_LIBS)
src_libmodel_la_SOURCES = \
  src/base/diagnostics.c src/base/diagnostics.h \
  src/base/file.c src/base/file.h \
  src/base/json.c src/base/json.h \
  src/base/machine.c src/base/machine.h \
  src/base/map.c src/base/map.h \
  src/base/memory.c src/base/memory.h \
  src/base/names.c src/base/names.h \
  src/base/text.c src/base/text.h \
  src/profile/measures.c src/profile/measures.h \
  src/profile/order.c \
  src/profile/process.c src/profile/process.h \
  src/profile/profile.c src/profile/profile.h \
  src/profile/view.c src/profile/view.h

lib_LTLIBRARIES += src/libsct.la
src_libsct_la_SOURCES = src/sct_reporter.c
src_libsct_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
