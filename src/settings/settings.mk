src_libmodel_la_SOURCES += \
  src/settings/duration.c src/settings/duration.h \
  src/settings/settings.c src/settings/settings.h \
  src/settings/spelling.c src/settings/spelling.h
