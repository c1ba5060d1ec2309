# The model is all that libsct shares with the sct command: it needs no MPI and no clock.
noinst_LTLIBRARIES += src/libmodel.la
src_libmodel_la_CPPFLAGS = $(AM_CPPFLAGS)
src_libmodel_la_LIBADD =
src_libmodel_la_SOURCES = \
  src/base/background.c src/base/background.h \
  src/base/csv.c src/base/csv.h \
  src/base/diagnostics.c src/base/diagnostics.h \
  src/base/file.c src/base/file.h \
  src/base/guard.c src/base/guard.h \
  src/base/installed.c src/base/installed.h \
  src/base/json.c src/base/json.h \
  src/base/lock.c src/base/lock.h \
  src/base/machine.c src/base/machine.h \
  src/base/map.c src/base/map.h \
  src/base/memory.c src/base/memory.h \
  src/base/names.c src/base/names.h \
  src/base/stable.c src/base/stable.h \
  src/base/text.c src/base/text.h \
  src/profile/codec.c src/profile/codec.h \
  src/profile/fields.c src/profile/fields.h \
  src/profile/lines.c src/profile/lines.h \
  src/profile/measures.c src/profile/measures.h \
  src/profile/merge.c src/profile/merge.h \
  src/profile/order.c \
  src/profile/pack.c src/profile/pack.h \
  src/profile/process.c src/profile/process.h \
  src/profile/profile.c src/profile/profile.h \
  src/profile/view.c src/profile/view.h \
  src/reduce/ranks.c src/reduce/ranks.h \
  src/reduce/threads.c src/reduce/threads.h \
  src/reduce/usage.c \
  src/settings/duration.c src/settings/duration.h \
  src/settings/settings.c src/settings/settings.h \
  src/settings/spelling.c src/settings/spelling.h \
  src/writers/classic/classic.h \
  src/writers/classic/reductions.c \
  src/writers/classic/report.c \
  src/writers/classic/table.c \
  src/writers/classic/trees.c \
  src/writers/csv.c \
  src/writers/json/parts.c src/writers/json/parts.h \
  src/writers/json/profile.c \
  src/writers/json/ranks.c \
  src/writers/writer.c src/writers/writer.h

# The core is a library of its own, so that unit tests can reach its hidden names.
noinst_LTLIBRARIES += src/libcore.la
src_libcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libcore_la_CFLAGS = $(AM_CFLAGS) $(HOT_CFLAGS)
src_libcore_la_LIBADD = $(MPI_LIBS)
src_libcore_la_SOURCES = \
  src/clock/clock.c src/clock/clock.h \
  src/clock/ticks.h \
  src/core/attributes.c \
  src/core/capture.c src/core/capture.h \
  src/core/contexts.c \
  src/core/counting.c \
  src/core/facts.c src/core/facts.h \
  src/core/hot_path.c \
  src/core/ideal_clock.c \
  src/core/lookup.c src/core/lookup.h \
  src/core/observer.c src/core/observer.h \
  src/core/openmp.c src/core/openmp.h \
  src/core/operations.c src/core/operations.h \
  src/core/readings.c src/core/readings.h \
  src/core/registry.c src/core/registry.h \
  src/core/reset.c src/core/reset.h \
  src/core/slot.c src/core/slot.h \
  src/core/slow_path.c src/core/slow_path.h \
  src/core/thread.c src/core/thread.h \
  src/core/timer_index.c src/core/timer_index.h \
  src/core/values.c \
  src/hooks.h \
  src/outputs.h \
  src/reporter.h \
  src/round.h \
  src/sct_hooks.c \
  src/sct_outputs.c \
  src/sct_reporter.c \
  src/sct_round.c \
  src/sct_session.c \
  src/sct_unreported.c \
  src/session.h \
  src/unreported.h

# It is never unloaded, since threads call it as they end.
lib_LTLIBRARIES += src/libsct.la
src_libsct_la_SOURCES =
src_libsct_la_LIBADD = src/libcore.la src/libmodel.la
src_libsct_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,nodelete -Wl,-Bsymbolic-functions

include_HEADERS = include/sct.h
nodist_include_HEADERS = include/sct_config.h
