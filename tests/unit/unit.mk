SCRIPTED_LIBS = tests/unit/libscripted.la src/libcore.la $(UNIT_LIBS)
SCRIPTED_CLOCK = -Wl,--wrap=sct_monotonic_ns
tests_unit_libscripted_la_SOURCES = tests/unit/scripted.c tests/unit/scripted.h tests/unit/random_job.h
tests_unit_libscripted_la_CPPFLAGS = $(UNIT_CPPFLAGS)
if WITH_CHECK
check_LTLIBRARIES += tests/unit/libscripted.la
endif

UNIT_TESTS += \
  tests/unit/baseline \
  tests/unit/classic \
  tests/unit/cpu_quota \
  tests/unit/critical_path \
  tests/unit/efficiency \
  tests/unit/events \
  tests/unit/findings \
  tests/unit/frames \
  tests/unit/growth \
  tests/unit/history \
  tests/unit/kernel_files \
  tests/unit/merging \
  tests/unit/no_memory \
  tests/unit/planted \
  tests/unit/pause \
  tests/unit/samples \
  tests/unit/losses \
  tests/unit/places \
  tests/unit/gpu \
  tests/unit/random_calls \
  tests/unit/replay \
  tests/unit/settings \
  tests/unit/snapshot_signals \
  tests/unit/summary \
  tests/unit/threads \
  tests/unit/timers \
  tests/unit/unwind \
  tests/unit/verdict
if WITH_ELFUTILS
UNIT_TESTS += tests/unit/naming
endif
if WITH_CLI
UNIT_TESTS += \
  tests/unit/job_state \
  tests/unit/json_profile \
  tests/unit/read_snapshots \
  tests/unit/snapshot_format \
  tests/unit/snapshot_saver
if WITH_HDF5
UNIT_TESTS += \
  tests/unit/hdf5 \
  tests/unit/hdf5_layout \
  tests/unit/read_hdf5
endif
endif

tests_unit_baseline_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_baseline_LDADD = $(UNIT_LIBS)
tests_unit_classic_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_classic_LDADD = $(SCRIPTED_LIBS)
tests_unit_classic_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_cpu_quota_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_cpu_quota_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_critical_path_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_critical_path_LDADD = $(UNIT_LIBS)
tests_unit_kernel_files_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_kernel_files_LDADD = $(UNIT_LIBS)
tests_unit_efficiency_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_efficiency_LDADD = $(UNIT_LIBS)
tests_unit_events_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_events_LDADD = $(SCRIPTED_LIBS)
tests_unit_events_LDFLAGS = $(SCRIPTED_CLOCK) -Wl,--wrap=sct_events_add,--wrap=sct_events_read \
  -Wl,--wrap=sct_events_exact_on_processor
tests_unit_findings_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_findings_LDADD = $(UNIT_LIBS)
tests_unit_growth_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_growth_LDADD = $(SCRIPTED_LIBS)
tests_unit_growth_LDFLAGS = $(SCRIPTED_CLOCK) -Wl,--wrap=sct_peak_memory_quickly
tests_unit_hdf5_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_unit_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_hdf5_layout_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_unit_hdf5_layout_LDADD = $(UNIT_LIBS)
tests_unit_history_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_history_LDADD = $(SCRIPTED_LIBS)
tests_unit_history_LDFLAGS = $(SCRIPTED_CLOCK)

tests_unit_samples_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_samples_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_pause_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_pause_LDADD = $(SCRIPTED_LIBS)
tests_unit_pause_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_places_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_places_LDADD = $(SCRIPTED_LIBS)
tests_unit_places_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_gpu_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_gpu_LDADD = $(SCRIPTED_LIBS)
tests_unit_gpu_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_job_state_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_job_state_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_json_profile_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_json_profile_LDADD = src/libcli.la $(SCRIPTED_LIBS)
tests_unit_json_profile_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_merging_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_merging_LDADD = $(SCRIPTED_LIBS)
tests_unit_merging_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_naming_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_naming_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_naming_LDFLAGS = -Wl,--wrap=sct_helper_find,--build-id
EXTRA_tests_unit_naming_DEPENDENCIES = src/sct-names$(EXEEXT)
tests_unit_no_memory_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_no_memory_LDADD = $(SCRIPTED_LIBS)
tests_unit_no_memory_LDFLAGS = $(SCRIPTED_CLOCK) \
  -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc
tests_unit_planted_SOURCES = tests/unit/planted.c tests/unit/planted.h tests/unit/planted_job.c \
  tests/unit/planted_measurement.c tests/unit/planted_simulation.c \
  tests/unit/replay_in_process.c
tests_unit_planted_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_planted_LDADD = $(SCRIPTED_LIBS)
tests_unit_planted_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_random_calls_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_random_calls_LDADD = $(SCRIPTED_LIBS)
tests_unit_random_calls_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_replay_SOURCES = tests/unit/replay.c tests/unit/replay_in_process.c
tests_unit_replay_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_replay_LDADD = $(SCRIPTED_LIBS)
tests_unit_replay_LDFLAGS = $(SCRIPTED_CLOCK) -Wl,--wrap=calloc
tests_unit_read_hdf5_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_unit_read_hdf5_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_read_snapshots_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_read_snapshots_LDADD = src/libcli.la $(UNIT_LIBS)
tests_unit_settings_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_settings_LDADD = $(SCRIPTED_LIBS)
tests_unit_settings_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_snapshot_format_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_format_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_snapshot_saver_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_saver_LDADD = src/libcli.la src/libcore.la $(UNIT_LIBS)
tests_unit_snapshot_signals_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_snapshot_signals_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_summary_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_summary_LDADD = $(UNIT_LIBS)
tests_unit_threads_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_threads_LDADD = $(SCRIPTED_LIBS)
tests_unit_threads_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_timers_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_timers_LDADD = $(SCRIPTED_LIBS)
tests_unit_timers_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_unwind_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_unwind_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_frames_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_frames_LDADD = src/libcore.la $(UNIT_LIBS)
tests_unit_losses_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_losses_LDADD = $(UNIT_LIBS)
tests_unit_verdict_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_verdict_LDADD = $(UNIT_LIBS)

EXTRA_DIST += $(srcdir)/tests/unit/*.h
