# make bench runs every bench_*.py, and make bench ONLY=pair one of them.
ONLY = *
bench: all $(BENCHMARKS)
	@for script in $(srcdir)/tests/bench/bench_$(ONLY).py; do \
	  $(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_srcdir)/tests/e2e' $(PYTHON) "$$script" || exit; \
	done
.PHONY: bench

check_PROGRAMS += tests/bench/large_report
BENCHMARKS += tests/bench/large_report
tests_bench_large_report_LDADD = src/libmodel-hdf5.la

if WITH_CLI
EXTRA_PROGRAMS += tests/bench/snapshots
BENCHMARKS += tests/bench/snapshots
endif
tests_bench_snapshots_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_bench_snapshots_LDADD = src/libcli.la src/libcore.la src/libmodel-hdf5.la

EXTRA_PROGRAMS += tests/bench/sample_cost
BENCHMARKS += tests/bench/sample_cost
tests_bench_sample_cost_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_bench_sample_cost_LDADD = src/libcore.la src/libmodel-hdf5.la
tests_bench_sample_cost_LDFLAGS = -Wl,--wrap=sct_cpu_timers_open

if WITH_HDF5
EXTRA_PROGRAMS += tests/bench/hdf5
BENCHMARKS += tests/bench/hdf5
endif
tests_bench_hdf5_CPPFLAGS = $(UNIT_CPPFLAGS) $(HDF5_CFLAGS)
tests_bench_hdf5_LDADD = src/libmodel-hdf5.la

# SimGrid loads a copy of this for each rank. That needs its own MPI and the default TLS model, so
# the library is compiled again, with a config.h of its own.
tests/bench/scale: tests/bench/scale.c $(src_libcore_la_SOURCES) $(MODEL_FILES)
	$(AM_V_GEN)$(MKDIR_P) tests/bench/smpi && \
	sed 's/__attribute__((tls_model.*//' src/config.h >tests/bench/smpi/config.h && \
	$(CC) -O1 -fPIC -shared -Itests/bench/smpi $(AM_CPPFLAGS) $(INSTALLED_FOLDERS) $(HDF5_CFLAGS) $(PAPI_CFLAGS) \
	  $(filter -I% -L% -l%,$(shell smpicc -show)) $(filter %.c,$^) -o $@ \
	  -Wl,-Bsymbolic,--wrap=sct_monotonic_ns,--wrap=PMPI_Recv,--wrap=strdup,--wrap=vasprintf \
	  -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=pthread_key_create \
	  -Wl,--wrap=gethostname,--wrap=sct_take_stacks,--wrap=sct_core_times \
	  -lsimgrid $(src_libmodel_la_LIBADD) $(HDF5_LIBS) $(LIBS)
CLEANFILES += tests/bench/scale tests/bench/smpi/config.h

EXTRA_DIST += $(srcdir)/tests/bench/*.py tests/bench/costs.c tests/bench/floor.c \
  tests/bench/gpu_bare_records.h tests/bench/gpu_launches.c tests/bench/gpu_launches.cu \
  tests/bench/io_calls.c tests/bench/life.c tests/bench/median.h tests/bench/mpi_calls.c \
  tests/bench/openmp_region.c tests/bench/pair.c tests/bench/pair_fortran.f90 \
  tests/bench/real_call.c tests/bench/regions.c \
  tests/bench/scale.c tests/bench/solver.c tests/bench/solver_floor.c
