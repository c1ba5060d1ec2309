# Without -no-install these would be Libtool's wrapper scripts, and sct run would measure a shell.
noinst_PROGRAMS += examples/serial
examples_serial_LDFLAGS = -no-install
examples_serial_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
examples_serial_LDADD = src/libsct.la

if WITH_MPI
if WITH_OPENMP
noinst_PROGRAMS += examples/heat
endif
endif
examples_heat_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
examples_heat_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
examples_heat_LDFLAGS = -no-install
examples_heat_LDADD = src/libsct.la $(MPI_LIBS)

if WITH_FORTRAN
noinst_PROGRAMS += examples/ipc
endif
examples_ipc_SOURCES = examples/ipc.f90
examples_ipc_LDFLAGS = -no-install
examples_ipc_LDADD = src/libsct.la
examples/ipc.$(OBJEXT): src/$(MODULE_FILE)

# The variables let Open MPI 4 and 5 start as root, and on fewer cores than there are threads.
demo: all
	@test -x examples/heat && test -n '$(MPI_LAUNCH)' || \
	  { echo 'The demo needs MPI, its launcher and OpenMP; configure did not find them all.' >&2; exit 1; }
	@export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_WAIT_POLICY=passive \
	  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1; \
	run='OMP_NUM_THREADS=2 SCT_OUT=summary SCT_NESTEDTIMERS=1 $(MPI_LAUNCH) -n 2 examples/heat --uneven'; \
	echo "$$run" && eval "$$run"
.PHONY: demo

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/CMakeLists.txt examples/heat.c examples/ipc.f90 examples/serial.c
