src_libmodel_la_SOURCES += \
  src/naming/inlining.c src/naming/inlining.h \
  src/naming/naming.c src/naming/naming.h src/naming/protocol.h

pkglibexec_PROGRAMS += src/sct-names
src_sct_names_SOURCES = \
  src/naming/helper.c \
  src/naming/objects.h \
  src/naming/symbol_names.c
src_sct_names_CPPFLAGS = $(AM_CPPFLAGS)
src_sct_names_LDADD = src/libmodel.la

if WITH_ELFUTILS
src_sct_names_SOURCES += \
  src/naming/call_targets.c src/naming/call_targets.h \
  src/naming/debug_info.c src/naming/debug_info.h \
  src/naming/objects_elfutils.c \
  src/naming/symbol_table.c src/naming/symbol_table.h
src_sct_names_CPPFLAGS += $(DW_CFLAGS)
src_sct_names_LDADD += $(DW_LIBS)
else
src_sct_names_SOURCES += src/naming/objects_none.c
endif
