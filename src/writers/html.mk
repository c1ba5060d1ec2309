# The HTML pages and the Cube writer.
src_libmodel_la_SOURCES += \
  src/writers/cube/anchor.c src/writers/cube/archive.c src/writers/cube/cube.h \
  src/writers/cube/layout.c src/writers/cube/values.c \
  src/writers/html/heat.c src/writers/html/heat.h \
  src/writers/html/page.c src/writers/html/page.h \
  src/writers/html/report_page.c \
  src/writers/thread_totals.c src/writers/thread_totals.h
src_libcli_la_SOURCES += src/writers/html.h src/writers/html/scaling_page.c

nodist_src_libmodel_la_SOURCES = src/writers/html/report_template.c
nodist_src_libcli_la_SOURCES = src/writers/html/scaling_template.c
CLEANFILES += src/writers/html/report_template.c src/writers/html/scaling_template.c

PAGE_FILES = src/writers/html/embed.sh \
  src/writers/html/web/common.js src/writers/html/web/details.js \
  src/writers/html/web/flame.js src/writers/html/web/heat.js src/writers/html/web/model.js \
  src/writers/html/web/page.css src/writers/html/web/report.css \
  src/writers/html/web/report.html src/writers/html/web/report.js \
  src/writers/html/web/scaling.css src/writers/html/web/scaling.html \
  src/writers/html/web/scaling.js src/writers/html/web/table.js
EXTRA_DIST += $(PAGE_FILES) src/writers/html/web/types.js

EMBED_PAGE = $(MKDIR_P) src/writers/html && $(SHELL) $(srcdir)/src/writers/html/embed.sh \
  sct_$${page}_template $(srcdir)/src/writers/html/web/$$page.html >$@.part && mv $@.part $@

src/writers/html/report_template.c: $(PAGE_FILES)
	$(AM_V_GEN)page=report; $(EMBED_PAGE)
src/writers/html/scaling_template.c: $(PAGE_FILES)
	$(AM_V_GEN)page=scaling; $(EMBED_PAGE)

check_PROGRAMS += tests/bench/large_report
tests_bench_large_report_LDADD = src/libmodel-hdf5.la
BENCHMARKS += tests/bench/large_report

E2E_TESTS += tests/e2e/test_cube.py tests/e2e/test_report_page.py tests/e2e/test_scaling_page.py
EXTRA_DIST += tests/e2e/browser.py tests/e2e/made_up.py
