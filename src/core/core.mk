src_libcore_la_SOURCES += \
  src/core/capture.c src/core/capture.h \
  src/core/counting.c \
  src/core/facts.c src/core/facts.h \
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
  src/core/values.c
