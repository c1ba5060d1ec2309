# A library of its own, so that libsct is still linked by the C compiler.
src_libfortran_la_SOURCES = src/fortran/sct.f90 src/fortran/c_functions.inc
if WITH_GFORTRAN
src_libfortran_la_SOURCES += src/fortran/flush_gfortran.c src/fortran/gfortran_names.c
else
src_libfortran_la_SOURCES += src/fortran/flush_standard.f90
endif
comma = ,
AM_FCFLAGS += -Isrc/fortran $(FC_MODINC)src $(FC_MODOUT)src

if WITH_FORTRAN
noinst_LTLIBRARIES += src/libfortran.la
FORTRAN_LIBRARY = src/libfortran.la
FORTRAN_MODULE = src/sct.mod
# The module needs the Fortran runtime only with other compilers, or with flags such as -fcheck.
# Libtool keeps the order of options only among those that start with -Wl.
src_libsct_la_LDFLAGS += -Wl,--push-state,--as-needed \
  $(addprefix -Wl$(comma),$(filter -L% -l%,$(FCLIBS))) -Wl,--pop-state
endif
src_libsct_la_LIBADD += $(FORTRAN_LIBRARY)

src/fortran/sct.lo: src/fortran/c_functions.inc src/fortran/communicators.inc
# The module is a by-product of the object. Compilers leave an unchanged one untouched.
src/sct.mod: src/fortran/sct.lo
	@test -f $@ || { rm -f src/fortran/sct.lo && $(MAKE) $(AM_MAKEFLAGS) src/fortran/sct.lo; }
	@touch $@

moduledir = $(includedir)
module_DATA = $(FORTRAN_MODULE)
CLEANFILES += src/sct.mod

E2E_TESTS += tests/e2e/test_fortran.py
