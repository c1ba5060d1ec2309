src_libmodel_la_SOURCES += \
  src/formats/baseline/read.c src/formats/baseline/read.h \
  src/formats/classic/classic.h \
  src/formats/classic/reductions.c \
  src/formats/classic/report.c \
  src/formats/classic/table.c \
  src/formats/classic/trees.c \
  src/formats/csv/layout.c \
  src/formats/csv/operations.c \
  src/formats/csv/write.c \
  src/formats/cube/anchor.c \
  src/formats/cube/archive.c \
  src/formats/cube/cube.h \
  src/formats/cube/layout.c \
  src/formats/cube/details.c \
  src/formats/cube/values.c \
  src/formats/html/heat.c \
  src/formats/html/histories.c \
  src/formats/html/page.c src/formats/html/page.h \
  src/formats/html/report_page.c \
  src/formats/html/timeline.c \
  src/formats/html/traffic.c \
  src/formats/json/layout.h \
  src/formats/json/write_diagnosis.c \
  src/formats/json/write_history.c \
  src/formats/json/write_details.c \
  src/formats/json/write_parts.c src/formats/json/write_parts.h \
  src/formats/json/write_profile.c \
  src/formats/json/write_ranks.c \
  src/formats/folded/write.c \
  src/formats/layouts.h \
  src/formats/perfetto/window.c src/formats/perfetto/window.h \
  src/formats/perfetto/write.c \
  src/formats/snapshot/file.c src/formats/snapshot/file.h \
  src/formats/snapshot/version1.c \
  src/formats/summary.c \
  src/formats/table.c src/formats/table.h \
  src/formats/text/document.c src/formats/text/document.h \
  src/formats/text/labels.c \
  src/formats/text/layout.c

# libsct writes profiles. Only the command reads them back, or compares them.
src_libcli_la_SOURCES += \
  src/formats/comparisons.h \
  src/formats/json/write_diff.c \
  src/formats/json/input.c src/formats/json/input.h \
  src/formats/json/read_fields.c \
  src/formats/json/read_history.c \
  src/formats/json/read_parts.c \
  src/formats/json/read_profile.c \
  src/formats/json/read_ranks.c \
  src/formats/json/read_timers.c \
  src/formats/load.c src/formats/load.h \
  src/formats/csv/scaling.c \
  src/formats/snapshot/folder.c \
  src/formats/snapshot/job.c src/formats/snapshot/job.h \
  src/formats/snapshot/job_text.c \
  src/formats/snapshot/read.c

PAGE_FILES = src/formats/html/embed.sh \
  src/formats/html/web/callers.js \
  src/formats/html/web/calls.js src/formats/html/web/chart.js src/formats/html/web/common.js \
  src/formats/html/web/flame.js src/formats/html/web/heat.js src/formats/html/web/model.js \
  src/formats/html/web/page.css src/formats/html/web/plot.js src/formats/html/web/report.css \
  src/formats/html/web/report.html src/formats/html/web/report.js src/formats/html/web/series.js \
  src/formats/html/web/tables.js src/formats/html/web/timeline.js \
  src/formats/html/web/traffic.js src/formats/html/web/tree.js
EXTRA_DIST += $(PAGE_FILES) src/formats/html/web/types.js

nodist_src_libmodel_la_SOURCES += src/formats/html/template.c
CLEANFILES += src/formats/html/template.c
src/formats/html/template.c: $(PAGE_FILES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/src/formats/html/embed.sh \
	  $(srcdir)/src/formats/html/web/report.html >$@.part && mv $@.part $@

# HDF5 must stay out of a program that did not link it. So the writer is a library of its own, and
# the shared libsct has a stand-in that runs it in a helper process.
noinst_LTLIBRARIES += src/libhdf5writer.la
src_libhdf5writer_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS)
src_libhdf5writer_la_LIBADD = $(HDF5_LIBS)

# The model and the writer call each other, so our own programs link them as one archive.
noinst_LTLIBRARIES += src/libmodel-hdf5.la
src_libmodel_hdf5_la_SOURCES =
src_libmodel_hdf5_la_LIBADD = src/libmodel.la src/libhdf5writer.la

if WITH_HDF5
src_libhdf5writer_la_SOURCES = \
  src/formats/hdf5/driver.c \
  src/formats/hdf5/layout.h \
  src/formats/hdf5/output.c src/formats/hdf5/output.h \
  src/formats/hdf5/write.c \
  src/formats/hdf5/write_ranks.c
src_libcli_la_SOURCES += \
  src/formats/hdf5/input.c src/formats/hdf5/input.h \
  src/formats/hdf5/read.c \
  src/formats/hdf5/read_ranks.c
else
src_libhdf5writer_la_SOURCES = src/formats/hdf5/write_none.c
src_libcli_la_SOURCES += src/formats/hdf5/read_none.c
endif

src_libhdf5client_la_SOURCES += src/formats/hdf5/client.c src/formats/hdf5/protocol.h
src_libhdf5client_la_CPPFLAGS = $(AM_CPPFLAGS) $(INSTALLED_FOLDERS)
src_sct_hdf5_SOURCES = src/formats/hdf5/helper.c src/formats/hdf5/protocol.h
src_sct_hdf5_LDADD = src/libmodel-hdf5.la
hdf5helperdir = $(pkglibexecdir)

if WITH_HDF5_HELPER
noinst_LTLIBRARIES += src/libhdf5client.la
hdf5helper_PROGRAMS = src/sct-hdf5
src_libsct_la_LIBADD += src/libhdf5client.la
else
src_libsct_la_LIBADD += src/libhdf5writer.la
endif

# Libtool would put the stand-in into libsct.a too. So where both kinds are built, it makes only
# the shared one, and the archive is made here. It comes second, as linking libsct.la removes it.
src_libarchive_la_SOURCES =
src_libarchive_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS) -DSCT_FOR_ARCHIVE
if WITH_MPI
src_libarchive_la_SOURCES += src/session/gather/comm_mpi.c
endif
src_libarchive_la_LIBADD = $(src_libsct_la_LIBADD:hdf5client.la=hdf5writer.la)
archivedir = $(libdir)
if WITH_OWN_ARCHIVE
noinst_LTLIBRARIES += src/libarchive.la
src_libsct_la_LDFLAGS += -shared
archive_DATA = src/.libs/libsct.a
src/.libs/libsct.a: src/libarchive.la src/libsct.la
	$(AM_V_GEN)cp src/.libs/libarchive.a $@ && $(AR) d $@ libcore_la-comm_mpi.o
endif
