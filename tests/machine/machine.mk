# These run beside a sanitizer's runtime and before it is ready, so they are built without one. No
# sleep may be a tail call, as its caller decides how it is treated.
MACHINE_CC = $(filter-out -fsanitize=%,$(CC)) -D_GNU_SOURCE $(SCT_CFLAGS) -O1 -g \
  -fno-optimize-sibling-calls
MACHINE_INCLUDED = tests/machine/machine.h tests/machine/preload.h tests/machine/rest.h \
  tests/machine/work.h
MACHINE_PARTS = tests/machine/scheduler tests/machine/libpreload.so
if WITH_MPI
MACHINE_PARTS += tests/machine/libhardware.so
endif

tests/machine/scheduler: tests/machine/scheduler.c tests/machine/rest.c $(MACHINE_INCLUDED)
	$(AM_V_GEN)$(MKDIR_P) tests/machine && $(MACHINE_CC) $(filter %.c,$^) -o $@

tests/machine/libpreload.so: tests/machine/accounts.c tests/machine/clocks.c \
  tests/machine/locks.c tests/machine/process.c tests/machine/waits.c $(MACHINE_INCLUDED)
	$(AM_V_GEN)$(MKDIR_P) tests/machine && \
	  $(MACHINE_CC) -shared -fPIC -Wl,-z,initfirst,-z,now $(filter %.c,$^) -o $@ -ldl

tests/machine/libhardware.so: tests/machine/hardware.c $(MACHINE_INCLUDED)
	$(AM_V_GEN)$(MKDIR_P) tests/machine && \
	  $(MACHINE_CC) -fvisibility=default -shared -fPIC $(MPI_CFLAGS) $< -o $@ -ldl

check_DATA = $(MACHINE_PARTS)
CLEANFILES += $(MACHINE_PARTS)
EXTRA_DIST += $(srcdir)/tests/machine/*.[ch]
