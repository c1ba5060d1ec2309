src_libmodel_la_SOURCES += \
  src/settings/settings.c src/settings/settings.h \
  src/settings/spelling.c src/settings/spelling.h
