src_libmodel_la_SOURCES += \
  src/analysis/derived.c src/analysis/derived.h \
  src/analysis/efficiency.c src/analysis/efficiency.h \
  src/analysis/verdict.c src/analysis/verdict.h \
  src/writers/document.c src/writers/document.h \
  src/writers/summary/counters.c \
  src/writers/summary/factors.c \
  src/writers/summary/outline.c src/writers/summary/outline.h \
  src/writers/summary/summary.c src/writers/summary/summary.h \
  src/writers/summary/timers.c

UNIT_TESTS += tests/unit/efficiency tests/unit/summary tests/unit/verdict
tests_unit_efficiency_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_efficiency_LDADD = $(UNIT_LIBS)
tests_unit_summary_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_summary_LDADD = $(UNIT_LIBS)
tests_unit_verdict_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_verdict_LDADD = $(UNIT_LIBS)

E2E_TESTS += tests/e2e/test_summary.py
EXTRA_DIST += tests/unit/made_up_paths.h
