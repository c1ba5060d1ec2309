# The tables of a report, in the order in which they stand.
REPORT_TABLES = \
  src/report/tables/length.c \
  src/report/tables/throughput.c \
  src/report/tables/breakdown.c \
  src/report/tables/libraries.c \
  src/report/tables/losses.c \
  src/report/tables/timers.c \
  src/report/tables/efficiency.c \
  src/report/tables/devices.c \
  src/report/tables/groups.c \
  src/report/tables/stacks.c \
  src/report/tables/operations.c \
  src/report/tables/sites.c \
  src/report/tables/functions.c \
  src/report/tables/regions.c \
  src/report/tables/kernels.c \
  src/report/tables/gpu.c \
  src/report/tables/io.c \
  src/report/tables/calls.c \
  src/report/tables/metrics.c \
  src/report/tables/timer_efficiency.c \
  src/report/tables/nodes.c \
  src/report/tables/gains.c \
  src/report/tables/traffic.c \
  src/report/tables/partners.c \
  src/report/tables/slowest_calls.c \
  src/report/tables/sizes.c \
  src/report/tables/resources.c \
  src/report/tables/attributes.c

src_libmodel_la_SOURCES += $(REPORT_TABLES) \
  src/report/caveats.c \
  src/report/code_rows.c \
  src/report/facts.c \
  src/report/metric_cells.c \
  src/report/of_run.c src/report/of_run.h \
  src/report/report.c src/report/report.h \
  src/report/selection.c src/report/selection.h \
  src/report/source.c src/report/source.h \
  src/report/table.c src/report/table.h \
  src/report/tree.c

src_libcli_la_SOURCES += \
  src/report/compare/diff.c src/report/compare/diff.h \
  src/report/compare/diff_report.c \
  src/report/compare/differences.c \
  src/report/compare/gate.c \
  src/report/compare/join.c src/report/compare/join.h \
  src/report/compare/match.c src/report/compare/match.h \
  src/report/compare/noise.c \
  src/report/compare/scaling.c src/report/compare/scaling.h \
  src/report/compare/scaling_report.c \
  src/report/compare/scaling_timers.c \
  src/report/compare/scaling_words.c

LIST_TABLES = $(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/src/report/table_list.sh $(REPORT_TABLES)
nodist_src_libmodel_la_SOURCES += src/report/table_list.c
src/report/table_list.c: src/report/table_list.sh src/report/report.mk
	$(AM_V_GEN)$(LIST_TABLES) >$@.part && mv $@.part $@
CLEANFILES += src/report/table_list.c
EXTRA_DIST += src/report/table_list.sh
