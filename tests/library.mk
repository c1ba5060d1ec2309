# The tests of libsct itself.
SCRIPTED_LIBS = tests/unit/libscripted.la src/libcore.la $(UNIT_LIBS)
SCRIPTED_CLOCK = -Wl,--wrap=sct_monotonic_ns
tests_unit_libscripted_la_SOURCES = tests/unit/scripted.c tests/unit/scripted.h tests/unit/random_job.h
tests_unit_libscripted_la_CPPFLAGS = $(UNIT_CPPFLAGS)
if WITH_CHECK
check_LTLIBRARIES += tests/unit/libscripted.la
endif

UNIT_TESTS += tests/unit/classic tests/unit/merging tests/unit/no_memory tests/unit/random_calls \
  tests/unit/events tests/unit/settings tests/unit/threads tests/unit/timers
if WITH_CLI
UNIT_TESTS += tests/unit/json_profile
endif

tests_unit_classic_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_classic_LDADD = $(SCRIPTED_LIBS)
tests_unit_classic_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_events_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_events_LDADD = $(SCRIPTED_LIBS)
tests_unit_events_LDFLAGS = $(SCRIPTED_CLOCK) -Wl,--wrap=sct_events_add,--wrap=sct_events_read
tests_unit_json_profile_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_json_profile_LDADD = src/libcli.la $(SCRIPTED_LIBS)
tests_unit_json_profile_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_merging_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_merging_LDADD = $(SCRIPTED_LIBS)
tests_unit_merging_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_no_memory_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_no_memory_LDADD = $(SCRIPTED_LIBS)
tests_unit_no_memory_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_random_calls_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_random_calls_LDADD = $(SCRIPTED_LIBS)
tests_unit_random_calls_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_settings_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_settings_LDADD = $(SCRIPTED_LIBS)
tests_unit_settings_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_threads_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_threads_LDADD = $(SCRIPTED_LIBS)
tests_unit_threads_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_timers_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_timers_LDADD = $(SCRIPTED_LIBS)
tests_unit_timers_LDFLAGS = $(SCRIPTED_CLOCK)
tests_unit_no_memory_LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc

E2E_TESTS += tests/e2e/test_guest.py tests/e2e/test_lifetimes.py tests/e2e/test_released_files.py
E2E_TESTS += tests/e2e/test_events.py tests/e2e/test_process.py tests/e2e/test_ranks.py \
  tests/e2e/test_report_command.py
EXTRA_DIST += tests/e2e/scripts.py tests/fixtures
