src_libmodel_la_SOURCES += \
  src/base/interrupted.h \
  src/base/signal_stack.c src/base/signal_stack.h \
  src/snapshots/format.c src/snapshots/format.h \
  src/snapshots/gains.c src/snapshots/gains.h
src_libcore_la_SOURCES += \
  src/snapshots/aborts.c src/snapshots/aborts.h \
  src/snapshots/identity.c src/snapshots/identity.h \
  src/snapshots/imports.c src/snapshots/imports.h \
  src/snapshots/saver.c src/snapshots/saver.h \
  src/snapshots/second_thread.c src/snapshots/second_thread.h \
  src/snapshots/series.c src/snapshots/series.h \
  src/snapshots/signal_calls.c src/snapshots/signal_calls.h \
  src/snapshots/signals.c src/snapshots/signals.h
src_libcli_la_SOURCES += \
  src/analysis/job_state.c src/analysis/job_state.h \
  src/analysis/position.c \
  src/cli/progress.c src/cli/progress.h \
  src/cli/read_snapshots.c \
  src/cli/snapshot_folder.c src/cli/snapshot_folder.h \
  src/cli/snapshot_job.c src/cli/snapshot_job.h \
  src/cli/terminal.c src/cli/terminal.h \
  src/cli/watch.c \
  src/writers/job_text.c src/writers/job_text.h

UNIT_TESTS += tests/unit/snapshot_format tests/unit/snapshot_signals
if WITH_CLI
UNIT_TESTS += tests/unit/job_state tests/unit/read_snapshots tests/unit/snapshot_saver
EXTRA_PROGRAMS += tests/bench/snapshots
BENCHMARKS += tests/bench/snapshots
endif
E2E_TESTS += tests/e2e/test_snapshots.py tests/e2e/test_snapshot_jobs.py
EXTRA_DIST += tests/e2e/snapshot_case.py \
  tests/unit/made_up_snapshots.h tests/unit/scratch_folder.h

tests_bench_snapshots_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_bench_snapshots_LDADD = src/libcli.la src/libcore.la src/libmodel-hdf5.la
tests_unit_job_state_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_job_state_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_read_snapshots_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_read_snapshots_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_snapshot_format_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_format_LDADD = $(UNIT_LIBS)
tests_unit_snapshot_saver_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_saver_LDADD = src/libcli.la src/libcore.la $(UNIT_LIBS)
tests_unit_snapshot_signals_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_signals_LDADD = src/libcore.la $(UNIT_LIBS)
