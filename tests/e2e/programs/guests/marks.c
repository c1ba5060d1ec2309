/* Marks regions with DR_HOOK, or with -DESMF with ESMF, and shows what they leave of its state. */
#include "guest.h"

#include <errno.h>

#ifdef ESMF

#include <ESMC.h>

static void start(void) {
  ESMC_Initialize(NULL, ESMC_InitArgLogKindFlag(ESMC_LOGKIND_NONE), ESMC_ArgLast);
}

static int mark(const char *name, int leaves, const double *handle) {
  (void)handle;
  return leaves ? ESMC_TraceRegionExit(name) : ESMC_TraceRegionEnter(name);
}

#else

#include <fiat/drhook.h>

/* With the hooks come fiat's signal handlers and floating-point traps. */
static void start(void) {
  setenv("DR_HOOK", "1", 1);
  setenv("DR_HOOK_SILENT", "1", 1);
  drhook_init(0, NULL);
}

static int mark(const char *name, int leaves, double *handle) {
  Dr_Hook(name, leaves, handle, __FILE__, 0, 0, 0);
  return 0;
}

#endif

int main(void) {
  double outer, inner;
  start();
  long failures = mark("model", 0, &outer), changes = 0;
  /* New names, timed calls, and then calls that are only counted. */
  for (int i = 0; i < 50000; i++) {
    char name[16];
    snprintf(name, sizeof name, "routine %d", i % 10);
    errno = EDOM;
    failures += mark(name, 0, &inner);
    failures += mark(name, 1, &inner);
    changes += errno != EDOM;
    if (i % 10000 == 0) SAY("sum %ld\n", step());
  }
  failures += mark("model", 1, &outer);
  SAY("%ld failures, and errno changed %ld times\n", failures, changes);
  end();
}
