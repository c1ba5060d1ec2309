src_libmodel_la_SOURCES += src/writers/html.h
