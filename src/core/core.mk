src_libcore_la_SOURCES += \
  src/core/activity.h \
  src/core/attributes.c src/core/attributes.h \
  src/core/capture.c src/core/capture.h \
  src/core/capture_gpu.c \
  src/core/capture_history.c src/core/capture_history.h \
  src/core/capture_operations.c \
  src/core/capture_recent.c \
  src/core/capture_regions.c \
  src/core/capture_samples.c \
  src/core/corrections.c src/core/corrections.h \
  src/core/events.c src/core/events.h \
  src/core/facts.c src/core/facts.h \
  src/core/file_calls.c src/core/file_calls.h \
  src/core/gpu.c src/core/gpu.h \
  src/core/gpu_clock.c src/core/gpu_clock.h \
  src/core/gpu_idle.c src/core/gpu_idle.h \
  src/core/gpu_ledger.c src/core/gpu_ledger.h \
  src/core/gpu_submissions.c src/core/gpu_submissions.h \
  src/core/growth.c src/core/growth.h \
  src/core/history.c src/core/history.h \
  src/core/ideal_clock.c \
  src/core/io.c src/core/io.h \
  src/core/life.c src/core/life.h \
  src/core/lookup.c src/core/lookup.h \
  src/core/nvtx.c src/core/nvtx.h \
  src/core/observed_calls.c src/core/observed_calls.h \
  src/core/observer.c src/core/observer.h \
  src/core/openmp.c src/core/openmp.h \
  src/core/operations.c src/core/operations.h \
  src/core/own_events.c src/core/own_events.h \
  src/core/own_slots.c src/core/own_slots.h \
  src/core/pause.c src/core/pause.h \
  src/core/paused.h \
  src/core/polling.c src/core/polling.h \
  src/core/progress.c src/core/progress.h \
  src/core/ranges.c src/core/ranges.h \
  src/core/rank_rule.c src/core/rank_rule.h \
  src/core/rank_state.c src/core/rank_state.h \
  src/core/rank_values.c src/core/rank_values.h \
  src/core/readings.c src/core/readings.h \
  src/core/regions.c src/core/regions.h \
  src/core/registry.c src/core/registry.h \
  src/core/reset.c src/core/reset.h \
  src/core/samplers.c src/core/samplers.h \
  src/core/samples.c src/core/samples.h \
  src/core/sampling.c src/core/sampling.h \
  src/core/side_door.c src/core/side_door.h \
  src/core/slot.h \
  src/core/slot_state.c src/core/slot_state.h \
  src/core/slow_path.c src/core/slow_path.h \
  src/core/state_change.c src/core/state_change.h \
  src/core/taking.c src/core/taking.h \
  src/core/team_counts.c src/core/team_counts.h \
  src/core/team_size.c src/core/team_size.h \
  src/core/thread.c src/core/thread.h \
  src/core/timer_index.c src/core/timer_index.h \
  src/core/totals.c src/core/totals.h \
  src/core/unlisted.c src/core/unlisted.h \
  src/core/unloading.c src/core/unloading.h \
  src/core/unsampled.c src/core/unsampled.h \
  src/core/values.c src/core/values.h
