src_libmodel_la_SOURCES += src/naming/naming.c src/naming/naming.h src/naming/protocol.h

pkglibexec_PROGRAMS += src/sct-names
src_sct_names_SOURCES = \
  src/naming/helper.c \
  src/naming/objects.h \
  src/naming/symbol_names.c
src_sct_names_CPPFLAGS = $(AM_CPPFLAGS)
src_sct_names_LDADD = src/libmodel.la

if WITH_ELFUTILS
src_sct_names_SOURCES += \
  src/naming/debug_info.c src/naming/debug_info.h \
  src/naming/objects_elfutils.c
src_sct_names_CPPFLAGS += $(DW_CFLAGS)
src_sct_names_LDADD += $(DW_LIBS)
else
src_sct_names_SOURCES += src/naming/objects_none.c
endif
