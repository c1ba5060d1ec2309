src_libcore_la_SOURCES += \
  src/replay/candidates.c \
  src/replay/clocks.c \
  src/replay/collectives.c \
  src/replay/links.c \
  src/replay/matching.c \
  src/replay/rank_log.h \
  src/replay/replay.c src/replay/replay.h \
  src/replay/results.c \
  src/replay/state.h \
  src/replay/stretches.c \
  src/replay/timeline.c \
  src/replay/traffic.c \
  src/replay/walk.c \
  src/replay/windows.c
