src_libmodel_la_CPPFLAGS += $(PAPI_CFLAGS)
src_libmodel_la_LIBADD += $(PAPI_LIBS)
src_libmodel_la_SOURCES += src/counters/event_names.c src/counters/events.h

if WITH_PAPI
src_libmodel_la_SOURCES += src/counters/kernel_events.c src/counters/kernel_events.h src/counters/papi.c
else
src_libmodel_la_SOURCES += src/counters/papi_none.c
endif
