src_libmodel_la_SOURCES += \
  src/analysis/derived.c src/analysis/derived.h \
  src/analysis/efficiency.c src/analysis/efficiency.h \
  src/analysis/verdict.c src/analysis/verdict.h
