src_libcli_la_SOURCES += src/analysis/scaling.h
