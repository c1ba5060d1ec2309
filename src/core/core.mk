src_libcore_la_SOURCES += \
  src/core/capture/capture.c src/core/capture/capture.h \
  src/core/capture/facts.c \
  src/core/capture/parts.h \
  src/core/capture/state.c src/core/capture/state.h \
  src/core/capture/take_gpu.c \
  src/core/capture/take_history.c \
  src/core/capture/take_log.c \
  src/core/capture/take_stacks.c \
  src/core/capture/take_tallies.c \
  src/core/gpu/clock.c src/core/gpu/clock.h \
  src/core/gpu/gpu.c src/core/gpu/gpu.h \
  src/core/gpu/idle.c \
  src/core/gpu/ledger.c src/core/gpu/ledger.h \
  src/core/gpu/submissions.c src/core/gpu/submissions.h \
  src/core/life.c src/core/life.h \
  src/core/metrics/events.c src/core/metrics/events.h \
  src/core/metrics/growth.c src/core/metrics/growth.h \
  src/core/metrics/own_events.c \
  src/core/metrics/rank_values.c src/core/metrics/rank_values.h \
  src/core/metrics/readings.c src/core/metrics/readings.h \
  src/core/metrics/team_counts.c \
  src/core/metrics/totals.c src/core/metrics/totals.h \
  src/core/modules.c src/core/modules.h \
  src/core/runtimes/calls.c src/core/runtimes/calls.h \
  src/core/runtimes/corrections.c src/core/runtimes/corrections.h \
  src/core/runtimes/call_log.c src/core/runtimes/call_log.h \
  src/core/runtimes/io.c \
  src/core/runtimes/observations.c src/core/runtimes/observations.h \
  src/core/runtimes/polling.c \
  src/core/runtimes/program.c src/core/runtimes/program.h \
  src/core/runtimes/rank_rule.c src/core/runtimes/rank_rule.h \
  src/core/runtimes/rank_state.c src/core/runtimes/rank_state.h \
  src/core/runtimes/regions.c src/core/runtimes/regions.h \
  src/core/runtimes/state_change.c src/core/runtimes/state_change.h \
  src/core/sampling/sampling.c src/core/sampling/sampling.h \
  src/core/sampling/stacks.c src/core/sampling/stacks.h \
  src/core/sampling/unloading.c \
  src/core/timers/activity.h \
  src/core/timers/history.c src/core/timers/history.h \
  src/core/timers/lookup.c src/core/timers/lookup.h \
  src/core/timers/nvtx.c src/core/timers/nvtx.h \
  src/core/timers/openmp.c src/core/timers/openmp.h \
  src/core/timers/range_calls.c src/core/timers/range_calls.h \
  src/core/timers/range_names.c src/core/timers/range_names.h \
  src/core/timers/ranges.c src/core/timers/ranges.h \
  src/core/timers/registry.c src/core/timers/registry.h \
  src/core/timers/reset.c src/core/timers/reset.h \
  src/core/timers/side_door.c src/core/timers/side_door.h \
  src/core/timers/slot.h \
  src/core/timers/slot_state.c src/core/timers/slot_state.h \
  src/core/timers/slow_path.c src/core/timers/slow_path.h \
  src/core/timers/statements.c src/core/timers/statements.h \
  src/core/timers/tallies.c src/core/timers/tallies.h \
  src/core/timers/thread.c src/core/timers/thread.h \
  src/core/timers/timer_index.c src/core/timers/timer_index.h \
  src/core/timers/unlisted.c src/core/timers/unlisted.h \
  src/core/timers/values.c src/core/timers/values.h
