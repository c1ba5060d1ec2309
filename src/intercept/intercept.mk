src_libsct_intercept_la_SOURCES = \
  src/base/kernel_files.c src/base/private_descriptors.c \
  src/base/loader_error.c src/base/objects.c src/base/relocations.c src/base/symbols.c \
  src/intercept/annotations/host.c \
  src/intercept/io/call.c src/intercept/io/call.h \
  src/intercept/io/descriptors.c src/intercept/io/descriptors.h \
  src/intercept/io/next.c src/intercept/io/next.h \
  src/intercept/io/posix.c \
  src/intercept/io/reuse.c \
  src/intercept/io/stdio.c \
  src/intercept/marks/dr_hook.c \
  src/intercept/marks/esmf.c \
  src/intercept/marks/marks.c src/intercept/marks/marks.h \
  src/intercept/openmp/doacross.c \
  src/intercept/openmp/gomp.c src/intercept/openmp/gomp.h \
  src/intercept/openmp/gomp_runtime.c \
  src/intercept/openmp/gomp_tasks.c \
  src/intercept/openmp/ompt.c \
  src/intercept/openmp/team.c src/intercept/openmp/team.h \
  src/intercept/process/bare_timer.c src/intercept/process/bare_timer.h \
  src/intercept/process/bypass.c src/intercept/process/bypass.h \
  src/intercept/process/connection.c src/intercept/process/connection.h \
  src/intercept/process/first_stderr.c src/intercept/process/first_stderr.h \
  src/intercept/process/gate.c src/intercept/process/gate.h \
  src/intercept/process/mismatch.c \
  src/intercept/process/privileges.c \
  src/intercept/process/probes.c \
  src/intercept/process/program.c src/intercept/process/program.h \
  src/intercept/process/shelter.c src/intercept/process/shelter.h \
  src/intercept/process/signal_frame.c \
  src/intercept/process/scope.c src/intercept/process/scope.h \
  src/intercept/process/threads.c \
  src/intercept/process/wrapped.c src/intercept/process/wrapped.h
src_libsct_intercept_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
src_libsct_intercept_la_CFLAGS = $(AM_CFLAGS) $(HOT_CFLAGS)
src_libsct_intercept_la_LDFLAGS = -version-info 1:0:0 $(MPI_IF_NEEDED)
src_libsct_intercept_la_LIBADD = src/libsct.la

src_libsct_annotations_la_SOURCES = \
  src/intercept/annotations/kokkos.c \
  src/intercept/annotations/nvtx.c \
  src/intercept/annotations/ranges.h
# NVTX closes a tool that lacks one of its extensions, while other callers still use it.
src_libsct_annotations_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,nodelete

if WITH_INTERCEPT
lib_LTLIBRARIES += src/libsct-intercept.la src/libsct-annotations.la
endif

src_libsct_cuda_la_SOURCES = \
  src/intercept/gpu/cupti_library.c src/intercept/gpu/cupti_library.h \
  src/intercept/gpu/devices.c \
  src/intercept/gpu/driver_calls.c \
  src/intercept/gpu/injection.c \
  src/intercept/gpu/records.c src/intercept/gpu/records.h
src_libsct_cuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUPTI_CFLAGS)
src_libsct_cuda_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,nodelete

if WITH_CUDA
lib_LTLIBRARIES += src/libsct-cuda.la
endif

if WITH_SHMEM
src_libsct_intercept_la_SOURCES += \
  src/intercept/shmem/call.c src/intercept/shmem/call.h \
  src/intercept/shmem/next.c \
  src/intercept/shmem/table.c
endif

if WITH_MPI
src_libsct_intercept_la_SOURCES += \
  src/intercept/mpi/bytes.c src/intercept/mpi/bytes.h \
  src/intercept/mpi/call.h \
  src/intercept/mpi/community.c src/intercept/mpi/community.h \
  src/intercept/mpi/declarations.h \
  src/intercept/mpi/fortran.c src/intercept/mpi/fortran.h \
  src/intercept/mpi/handles.c src/intercept/mpi/handles.h \
  src/intercept/mpi/log/collectives.c \
  src/intercept/mpi/log/comms.c \
  src/intercept/mpi/log/internal.h \
  src/intercept/mpi/log/log.h \
  src/intercept/mpi/log/messages.c \
  src/intercept/mpi/log/requests.c \
  src/intercept/mpi/lifecycle.c \
  src/intercept/mpi/pcontrol.c \
  src/intercept/mpi/next.c src/intercept/mpi/next.h \
  src/intercept/mpi/persistent.c src/intercept/mpi/persistent.h \
  src/intercept/mpi/roll/board.h \
  src/intercept/mpi/roll/name_service.c \
  src/intercept/mpi/roll/pmix.c \
  src/intercept/mpi/roll/roll_call.c src/intercept/mpi/roll/roll_call.h \
  src/intercept/mpi/roll/tree.c \
  src/intercept/mpi/sessions.c \
  src/intercept/mpi/table.c src/intercept/mpi/table.h
nodist_src_libsct_intercept_la_SOURCES = src/intercept/mpi/wrappers.c
endif

src/intercept/mpi/wrappers.c: src/intercept/mpi/wrappers.awk src/intercept/mpi/calls.table \
  src/intercept/mpi/declarations.h config.status
	$(AM_V_GEN)$(MKDIR_P) src/intercept/mpi && \
	  $(CC) -E $(MPI_CFLAGS) $(CPPFLAGS) $(srcdir)/src/intercept/mpi/declarations.h >$@.mpi && \
	  $(AWK) -v declarations=$@.mpi -f $(srcdir)/src/intercept/mpi/wrappers.awk \
	    $(srcdir)/src/intercept/mpi/calls.table >$@.tmp && rm $@.mpi && mv $@.tmp $@

CLEANFILES += src/intercept/mpi/wrappers.c
EXTRA_DIST += src/intercept/mpi/calls.table src/intercept/mpi/wrappers.awk
