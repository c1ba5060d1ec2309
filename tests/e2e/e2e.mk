# The slowest come first, so that no core idles at the end.
E2E_TESTS += \
  tests/e2e/test_report_page.py \
  tests/e2e/test_guest.py \
  tests/e2e/test_guest_signal_stacks.py \
  tests/e2e/test_guest_ending.py \
  tests/e2e/test_guest_names.py \
  tests/e2e/test_ending.py \
  tests/e2e/test_no_memory.py \
  tests/e2e/test_run.py \
  tests/e2e/test_baseline.py \
  tests/e2e/test_ranks.py \
  tests/e2e/test_history_page.py \
  tests/e2e/test_one_report.py \
  tests/e2e/test_mpi_replay.py \
  tests/e2e/test_snapshots.py \
  tests/e2e/test_diagnosis.py

E2E_TESTS += \
  tests/e2e/test_all_threads.py \
  tests/e2e/test_annotations.py \
  tests/e2e/test_claims.py \
  tests/e2e/test_cube.py \
  tests/e2e/test_detail_reports.py \
  tests/e2e/test_code_views.py \
  tests/e2e/test_diff.py \
  tests/e2e/test_events.py \
  tests/e2e/test_examples.py \
  tests/e2e/test_exports.py \
  tests/e2e/test_fortran.py \
  tests/e2e/test_gpu_page.py \
  tests/e2e/test_gpu.py \
  tests/e2e/test_guest_machine.py \
  tests/e2e/test_hdf5.py \
  tests/e2e/test_hdf5_helper.py \
  tests/e2e/test_history_reports.py \
  tests/e2e/test_io.py \
  tests/e2e/test_left_out.py \
  tests/e2e/test_lifetimes.py \
  tests/e2e/test_machine.py \
  tests/e2e/test_manuals.py \
  tests/e2e/test_marks.py \
  tests/e2e/test_metrics.py \
  tests/e2e/test_names.py \
  tests/e2e/test_resources.py \
  tests/e2e/test_mpi_efficiency.py \
  tests/e2e/test_mpi_evidence.py \
  tests/e2e/test_mpi_layers.py \
  tests/e2e/test_mpi_wrappers.py \
  tests/e2e/test_nvtx_ranges.py \
  tests/e2e/test_openmp.py \
  tests/e2e/test_places.py \
  tests/e2e/test_process.py \
  tests/e2e/test_rank_threads.py \
  tests/e2e/test_released_files.py \
  tests/e2e/test_report_command.py \
  tests/e2e/test_report_views.py \
  tests/e2e/test_sampling.py \
  tests/e2e/test_stacks.py \
  tests/e2e/test_scaling.py \
  tests/e2e/test_scaling_page.py \
  tests/e2e/test_snapshot_jobs.py \
  tests/e2e/test_stored_runs.py \
  tests/e2e/test_summary.py \
  tests/e2e/test_timeline.py \
  tests/e2e/test_verdict_rules.py

renew-reports: all
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/e2e/stored_runs.py
.PHONY: renew-reports

EXTRA_DIST += $(srcdir)/tests/e2e/*.py tests/e2e/programs tests/fixtures tests/counters

# The sct command with one more table. Its list takes the place of the library's.
if WITH_CLI
check_PROGRAMS += tests/e2e/sct_with_pace
endif
tests_e2e_sct_with_pace_SOURCES = $(src_sct_reader_SOURCES) tests/e2e/pace.c
nodist_tests_e2e_sct_with_pace_SOURCES = tests/e2e/table_list.c
tests_e2e_sct_with_pace_LDADD = $(src_sct_reader_LDADD)
tests/e2e/table_list.c: src/report/table_list.sh src/report/report.mk
	$(AM_V_GEN)$(LIST_TABLES) pace.c >$@.part && mv $@.part $@
CLEANFILES += tests/e2e/table_list.c
