src_libmodel_la_SOURCES += \
  src/analysis/diagnosis/awaited.c \
  src/analysis/diagnosis/baseline.c src/analysis/diagnosis/baseline.h \
  src/analysis/diagnosis/calls.c \
  src/analysis/diagnosis/delays.c \
  src/analysis/diagnosis/demand.c \
  src/analysis/diagnosis/diagnosis.c \
  src/analysis/diagnosis/evidence.c src/analysis/diagnosis/evidence.h \
  src/analysis/diagnosis/machine.c \
  src/analysis/diagnosis/gpu.c \
  src/analysis/diagnosis/hang.c \
  src/analysis/diagnosis/page_faults.c \
  src/analysis/diagnosis/places.c \
  src/analysis/diagnosis/ranks.c \
  src/analysis/diagnosis/rare_work.c \
  src/analysis/diagnosis/timers.c \
  src/analysis/diagnosis/diagnosis.h \
  src/analysis/diagnosis/expected.c \
  src/analysis/diagnosis/explain.c \
  src/analysis/diagnosis/findings.c src/analysis/diagnosis/findings.h \
  src/analysis/diagnosis/formatting.c \
  src/analysis/diagnosis/groups.c src/analysis/diagnosis/groups.h \
  src/analysis/diagnosis/judgement.h \
  src/analysis/diagnosis/baseline_machine.c \
  src/analysis/diagnosis/communication.c \
  src/analysis/diagnosis/routines.c src/analysis/diagnosis/routines.h \
  src/analysis/diagnosis/slow_core.c \
  src/analysis/diagnosis/threads.c \
  src/analysis/diagnosis/verdict.c \
  src/analysis/diagnosis/work.c \
  src/analysis/efficiency/breakdown.c src/analysis/efficiency/breakdown.h \
  src/analysis/efficiency/functions.c \
  src/analysis/efficiency/derived.c src/analysis/efficiency/derived.h \
  src/analysis/efficiency/devices.c \
  src/analysis/efficiency/efficiency.c src/analysis/efficiency/efficiency.h \
  src/analysis/efficiency/figures.c src/analysis/efficiency/figures.h \
  src/analysis/efficiency/planned.c \
  src/analysis/efficiency/throughput.c src/analysis/efficiency/throughput.h \
  src/analysis/efficiency/trend.c src/analysis/efficiency/trend.h \
  src/analysis/stacks/hot_path.c src/analysis/stacks/hot_path.h \
  src/analysis/stacks/outline.c src/analysis/stacks/outline.h \
  src/analysis/timeline/critical_path.c \
  src/analysis/timeline/timeline.c src/analysis/timeline/timeline.h

src_libcli_la_SOURCES += \
  src/analysis/diagnosis/job_state.c src/analysis/diagnosis/job_state.h \
  src/analysis/diagnosis/position.c
