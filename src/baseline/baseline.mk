src_libmodel_la_SOURCES += \
  src/analysis/baseline.c src/analysis/baseline.h \
  src/analysis/demand.c \
  src/analysis/expected.c src/analysis/expected.h \
  src/analysis/explain.c \
  src/analysis/findings.c src/analysis/findings.h \
  src/analysis/judgement.h \
  src/analysis/machines.c \
  src/analysis/scanner.c src/analysis/scanner.h \
  src/writers/findings.c src/writers/findings.h

src_libcli_la_SOURCES += src/cli/baseline.c

# One measuring helper per model, which differ in their probes.
SURVEY_FILES = src/baseline/main.c src/baseline/probes.h src/baseline/sample.c \
  src/baseline/survey.c src/baseline/survey.h

src_sct_baseline_mpi_SOURCES = $(SURVEY_FILES) src/baseline/mpi_probes.c
src_sct_baseline_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_sct_baseline_mpi_LDADD = src/libmodel.la $(MPI_LIBS)

src_sct_baseline_shmem_SOURCES = $(SURVEY_FILES) src/baseline/shmem_probes.c
src_sct_baseline_shmem_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_sct_baseline_shmem_LDADD = src/libmodel.la -loshmem $(MPI_LIBS)

pkglibexec_PROGRAMS =
if WITH_CLI
if WITH_MPI
pkglibexec_PROGRAMS += src/sct-baseline-mpi
endif
if WITH_SHMEM
pkglibexec_PROGRAMS += src/sct-baseline-shmem
endif
endif

if WITH_SHMEM
src_libsct_intercept_la_SOURCES += \
  src/intercept/shmem_call.c src/intercept/shmem_call.h src/intercept/shmem_table.c
endif

UNIT_TESTS += tests/unit/baseline tests/unit/findings
tests_unit_baseline_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_baseline_LDADD = $(UNIT_LIBS)
tests_unit_findings_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_findings_LDADD = $(UNIT_LIBS)

E2E_TESTS += tests/e2e/test_baseline.py
