# A library of its own, so that libsct is still linked by the C compiler.
src_libfortran_la_SOURCES = src/fortran/sct.f90 src/fortran/c_functions.inc
src_libfortran_la_LIBADD = $(FCLIBS)
AM_FCFLAGS += -Isrc/fortran $(FC_MODINC)src $(FC_MODOUT)src

if WITH_FORTRAN
noinst_LTLIBRARIES += src/libfortran.la
FORTRAN_LIBRARY = src/libfortran.la
FORTRAN_MODULE = src/sct.mod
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
