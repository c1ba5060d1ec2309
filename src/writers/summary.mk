src_libmodel_la_SOURCES += \
  src/analysis/derived.c src/analysis/derived.h \
  src/analysis/efficiency.c src/analysis/efficiency.h \
  src/analysis/verdict.c src/analysis/verdict.h \
  src/writers/document.c src/writers/document.h \
  src/writers/summary/counters.c \
  src/writers/summary/factors.c \
  src/writers/summary/outline.c src/writers/summary/outline.h \
  src/writers/summary/summary.c src/writers/summary/summary.h \
  src/writers/summary/timers.c
