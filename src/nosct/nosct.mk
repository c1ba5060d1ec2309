# --enable-fakelib: a second prefix, whose libsct has the same soname and does nothing.
nosctlibdir = $(prefix)_nosct/lib
nosctincludedir = $(prefix)_nosct/include
nosctpkgconfigdir = $(nosctlibdir)/pkgconfig

src_nosct_libsct_la_SOURCES = src/nosct/nothing.c
src_nosct_libsct_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_nosct_libsct_la_LDFLAGS = $(filter-out -shared,$(src_libsct_la_LDFLAGS))
src_nosct_libsct_la_LIBADD = $(FORTRAN_LIBRARY)

if WITH_FAKELIB
nosctlib_LTLIBRARIES = src/nosct/libsct.la
nosctinclude_DATA = include/sct.h include/sct_config.h $(FORTRAN_MODULE)
nosctpkgconfig_DATA = src/nosct/sct.pc
endif
