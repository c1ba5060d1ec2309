src_libmodel_la_SOURCES += \
  src/analysis/baseline.c src/analysis/baseline.h \
  src/analysis/demand.c \
  src/analysis/expected.c src/analysis/expected.h \
  src/analysis/explain.c \
  src/analysis/findings.c src/analysis/findings.h \
  src/analysis/judgement.h \
  src/analysis/machines.c \
  src/analysis/scanner.c src/analysis/scanner.h \
  src/writers/findings.c src/writers/findings.h
