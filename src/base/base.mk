src_libmodel_la_SOURCES += \
  src/base/arena.c src/base/arena.h \
  src/base/background.c src/base/background.h \
  src/base/bare_thread.h \
  src/base/clocks.h \
  src/base/csv.c src/base/csv.h \
  src/base/uncertain_memory.c src/base/uncertain_memory.h \
  src/base/diagnostics.c src/base/diagnostics.h \
  src/base/file.c src/base/file.h \
  src/base/guard.c src/base/guard.h \
  src/base/harmless_writes.h \
  src/base/json.c src/base/json.h \
  src/base/json_scanner.c src/base/json_scanner.h \
  src/base/kernel_files.c src/base/kernel_files.h \
  src/base/blanks.h \
  src/base/likely.h \
  src/base/loader_error.c src/base/loader_error.h \
  src/base/lock.c src/base/lock.h \
  src/base/machine.c src/base/machine.h \
  src/base/map.c src/base/map.h \
  src/base/memory.c src/base/memory.h \
  src/base/names.c src/base/names.h \
  src/base/objects.c src/base/objects.h \
  src/base/onstack.c src/base/onstack.h \
  src/base/position.h \
  src/base/private_descriptors.c src/base/private_descriptors.h \
  src/base/relocations.c src/base/relocations.h \
  src/base/side_stack.c src/base/side_stack.h \
  src/base/signal_frame.h \
  src/base/signal_stack.c src/base/signal_stack.h \
  src/base/spans.c src/base/spans.h \
  src/base/stable.c src/base/stable.h \
  src/base/symbols.c src/base/symbols.h \
  src/base/system_calls.h \
  src/base/text.c src/base/text.h \
  src/base/thread_id.h \
  src/base/weak_mpi.h

# The shared libraries need MPI's only for what they cannot import weakly; see weak_mpi.h. Libtool
# keeps the order of options only among those that start with -Wl.
MPI_IF_NEEDED = -Wl,--as-needed $(addprefix -Wl$(comma),$(filter -L% -l%,$(MPI_LIBS))) \
  $(filter -Wl%,$(MPI_LIBS))

if WITH_MPI
BUILT_SOURCES += src/weak_mpi_names.h
endif
src/weak_mpi_names.h: src/base/weak_mpi.awk config.status
	$(AM_V_GEN)echo '#include <mpi.h>' | $(CC) -E $(MPI_CFLAGS) $(CPPFLAGS) -x c - >$@.mpi && \
	  $(AWK) -f $(srcdir)/src/base/weak_mpi.awk $@.mpi >$@.tmp && rm $@.mpi && mv $@.tmp $@
CLEANFILES += src/weak_mpi_names.h
EXTRA_DIST += src/base/weak_mpi.awk

src_libmodel_la_CPPFLAGS += $(INSTALLED_FOLDERS)
src_libmodel_la_SOURCES += \
  src/base/helper.c src/base/helper.h \
  src/base/hidden_child.c src/base/hidden_child.h
