src_libmodel_la_SOURCES += src/analysis/baseline.h src/analysis/findings.h src/writers/findings.h
