src_libcli_la_SOURCES += \
  src/cli/baseline.c \
  src/cli/command.c src/cli/command.h \
  src/cli/diff.c \
  src/cli/events.c \
  src/cli/report.c \
  src/cli/run.c \
  src/cli/runs.c src/cli/runs.h \
  src/cli/scaling.c \
  src/cli/watch.c

src_sct_SOURCES = src/cli/main.c
src_sct_CPPFLAGS = $(AM_CPPFLAGS) $(INSTALLED_FOLDERS)
src_sct_LDADD = src/libcli.la src/libmodel.la
src_sct_reader_SOURCES = src/cli/reader.c
src_sct_reader_LDADD = src/libcli.la src/libmodel-hdf5.la
if WITH_CLI
bin_PROGRAMS += src/sct
pkglibexec_PROGRAMS += src/sct-reader
endif

# One measuring helper per model, which differ in their probes.
SURVEY_FILES = src/cli/baseline/main.c src/cli/baseline/probes.h src/cli/baseline/timing.c \
  src/cli/baseline/survey.c src/cli/baseline/survey.h

src_sct_baseline_mpi_SOURCES = $(SURVEY_FILES) src/cli/baseline/mpi_probes.c
src_sct_baseline_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_sct_baseline_mpi_LDADD = src/libmodel.la $(MPI_LIBS)

src_sct_baseline_shmem_SOURCES = $(SURVEY_FILES) src/cli/baseline/shmem_probes.c
src_sct_baseline_shmem_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_sct_baseline_shmem_LDADD = src/libmodel.la -loshmem $(MPI_LIBS)

if WITH_CLI
if WITH_MPI
pkglibexec_PROGRAMS += src/sct-baseline-mpi
endif
if WITH_SHMEM
pkglibexec_PROGRAMS += src/sct-baseline-shmem
endif
endif
