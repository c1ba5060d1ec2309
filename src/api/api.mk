src_libcore_la_SOURCES += \
  src/api/attributes.c \
  src/api/by_name.c \
  src/api/contexts.c \
  src/api/counters.c \
  src/api/fortran.h \
  src/api/hot_path.c \
  src/api/setup.c \
  src/api/timers.c \
  src/sct_reporter.c

# It is never unloaded, since threads call it as they end.
lib_LTLIBRARIES += src/libsct.la
src_libsct_la_SOURCES =
src_libsct_la_LIBADD = src/libcore.la src/libmodel.la
src_libsct_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,nodelete -Wl,-Bsymbolic-functions

include_HEADERS = include/sct.h
nodist_include_HEADERS = include/sct_config.h

# The Fortran module is a library of its own, so that libsct is still linked by the C compiler.
src_libfortran_la_SOURCES = src/api/fortran/sct.f90 src/api/fortran/c_functions.inc \
  src/api/fortran/wide_integers.inc
if WITH_GFORTRAN
src_libfortran_la_SOURCES += src/api/fortran/flush_gfortran.c src/api/fortran/gfortran_names.c
else
src_libfortran_la_SOURCES += src/api/fortran/flush_standard.f90
endif
comma = ,
AM_FCFLAGS += -Isrc/api/fortran $(FC_MODINC)src $(FC_MODOUT)src

if WITH_FORTRAN
noinst_LTLIBRARIES += src/libfortran.la
FORTRAN_LIBRARY = src/libfortran.la
FORTRAN_MODULE = src/$(MODULE_FILE)
# The module needs the Fortran runtime only with other compilers, or with flags such as -fcheck.
# Libtool keeps the order of options only among those that start with -Wl.
src_libsct_la_LDFLAGS += -Wl,--push-state,--as-needed \
  $(addprefix -Wl$(comma),$(filter -L% -l%,$(FCLIBS))) -Wl,--pop-state
endif
src_libsct_la_LIBADD += $(FORTRAN_LIBRARY)
src_libsct_la_LDFLAGS += $(MPI_IF_NEEDED)

src/api/fortran/sct.lo: src/api/fortran/c_functions.inc src/api/fortran/wide_integers.inc \
  src/api/fortran/communicators.inc
# The module is a by-product of the object. Compilers leave an unchanged one untouched.
src/$(MODULE_FILE): src/api/fortran/sct.lo
	@test -f $@ || { rm -f src/api/fortran/sct.lo && $(MAKE) $(AM_MAKEFLAGS) src/api/fortran/sct.lo; }
	@test -f $@ || { echo "$(FC) did not write $@" >&2; exit 1; }
	@touch $@

moduledir = $(includedir)
module_DATA = $(FORTRAN_MODULE)
CLEANFILES += src/$(MODULE_FILE)

# --enable-fakelib: a second prefix, whose libsct has the same soname and does nothing.
nosctlibdir = $(prefix)_nosct/lib
nosctincludedir = $(prefix)_nosct/include
nosctpkgconfigdir = $(nosctlibdir)/pkgconfig

src_api_nosct_libsct_la_SOURCES = src/api/nosct/nothing.c
src_api_nosct_libsct_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_api_nosct_libsct_la_LDFLAGS = $(filter-out -shared $(MPI_IF_NEEDED),$(src_libsct_la_LDFLAGS))
src_api_nosct_libsct_la_LIBADD = $(FORTRAN_LIBRARY)

if WITH_FAKELIB
nosctlib_LTLIBRARIES = src/api/nosct/libsct.la
nosctinclude_DATA = include/sct.h include/sct_config.h $(FORTRAN_MODULE)
nosctpkgconfig_DATA = src/api/nosct/sct.pc
endif
