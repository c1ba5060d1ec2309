src_libcore_la_SOURCES += \
  src/session/agreement.c src/session/agreement.h \
  src/session/gather/comm.h \
  src/session/gather/gather.c src/session/gather/gather.h \
  src/session/gather/watchdog.c src/session/gather/watchdog.h \
  src/session/hooks.c src/session/hooks.h \
  src/session/job_rank.c \
  src/session/outputs.c src/session/outputs.h \
  src/session/participants.c \
  src/session/recording.c src/session/recording.h \
  src/session/reduction.c src/session/reduction.h \
  src/session/replaying.c src/session/replaying.h \
  src/session/report.c src/session/report.h \
  src/session/sampler_calls.c \
  src/session/session.c src/session/session.h \
  src/session/snapshots/identity.c \
  src/session/snapshots/imports.c src/session/snapshots/imports.h \
  src/session/snapshots/masked_waits.c \
  src/session/snapshots/saver.c src/session/snapshots/saver.h \
  src/session/snapshots/signal_calls.c \
  src/session/snapshots/signals.c src/session/snapshots/signals.h \
  src/session/snapshots/store.c src/session/snapshots/store.h \
  src/session/unreported.c src/session/unreported.h

if WITH_MPI
src_libcore_la_SOURCES += src/session/gather/comm_mpi.c
else
src_libcore_la_SOURCES += src/session/gather/comm_none.c
endif
