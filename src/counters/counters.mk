src_libmodel_la_CPPFLAGS += $(PAPI_CFLAGS)
src_libmodel_la_SOURCES += \
  src/counters/event_names.c \
  src/counters/events.c src/counters/events.h \
  src/counters/kernel_events.c \
  src/counters/scope.c src/counters/scope.h \
  src/counters/sde_events.c \
  src/counters/source.h

if WITH_PAPI
src_libmodel_la_SOURCES += src/counters/papi.c src/counters/papi_library.h
if WITH_SHARED_PAPI
src_libmodel_la_SOURCES += src/counters/papi_loaded.c
else
src_libmodel_la_SOURCES += src/counters/papi_linked.c
src_libmodel_la_LIBADD += $(PAPI_LIBS)
endif
else
src_libmodel_la_SOURCES += src/counters/papi_none.c
endif
