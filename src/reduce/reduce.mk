src_libcore_la_SOURCES += \
  src/reduce/comm.h \
  src/reduce/gather.c src/reduce/gather.h \
  src/reduce/missing.c src/reduce/missing.h \
  src/reduce/place.c src/reduce/place.h \
  src/reduce/watchdog.c src/reduce/watchdog.h

if WITH_MPI
src_libcore_la_SOURCES += src/reduce/comm_mpi.c
else
src_libcore_la_SOURCES += src/reduce/comm_none.c
endif
