src_libcore_la_SOURCES += \
  src/sources/clock.c src/sources/clock.h \
  src/sources/code.c src/sources/code.h \
  src/sources/cpu_quota.c src/sources/cpu_quota.h \
  src/sources/cpu_timer.c src/sources/cpu_timer.h \
  src/sources/nvtx_tool.c src/sources/nvtx_tool.h \
  src/sources/resources.c src/sources/resources.h \
  src/sources/spinning.c src/sources/spinning.h \
  src/sources/ticks.h \
  src/sources/unwind/cursor.h \
  src/sources/unwind/expression.c \
  src/sources/unwind/objects.c \
  src/sources/unwind/registers.h \
  src/sources/unwind/rule.c src/sources/unwind/rule.h \
  src/sources/unwind/walk.c src/sources/unwind/walk.h

# sct events reads them too.
src_libmodel_la_CPPFLAGS += $(PAPI_CFLAGS)
src_libmodel_la_SOURCES += \
  src/sources/events/event_names.c \
  src/sources/events/events.c src/sources/events/events.h \
  src/sources/events/high_descriptors.c \
  src/sources/events/kernel_events.c \
  src/sources/events/permission.c \
  src/sources/events/scope.c \
  src/sources/events/sde_events.c \
  src/sources/events/source.h

if WITH_PAPI
src_libmodel_la_SOURCES += src/sources/events/papi.c src/sources/events/papi_library.h
if WITH_SHARED_PAPI
src_libmodel_la_SOURCES += src/sources/events/papi_loaded.c
else
src_libmodel_la_SOURCES += src/sources/events/papi_linked.c
src_libmodel_la_LIBADD += $(PAPI_LIBS)
endif
else
src_libmodel_la_SOURCES += src/sources/events/papi_none.c
endif
