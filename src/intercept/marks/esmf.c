/* ESMF's regions, and the phases of its components. ESMF is told of both even while its own
 * profile is off. That reads the clock last at the beginning, and first at the end. */
#include "base/symbols.h"
#include "intercept/marks/marks.h"

#include <stdio.h>

SCT_MARK(void, c_esmftrace_region_enter_, (const char *name, int *status, size_t length)) {
  SCT_NEXT(c_esmftrace_region_enter_)(name, status, length);
  sct_mark(true, name, sct_fortran_length(length));
}

SCT_MARK(void, c_esmftrace_region_exit_, (const char *name, int *status, size_t length)) {
  sct_mark(false, name, sct_fortran_length(length));
  SCT_NEXT(c_esmftrace_region_exit_)(name, status, length);
}

SCT_MARK(int, ESMC_TraceRegionEnter, (const char *name)) {
  int status = SCT_NEXT(ESMC_TraceRegionEnter)(name);
  if (name) sct_mark(true, name, strlen(name));
  return status;
}

SCT_MARK(int, ESMC_TraceRegionExit, (const char *name)) {
  if (name) sct_mark(false, name, strlen(name));
  return SCT_NEXT(ESMC_TraceRegionExit)(name);
}

/* By ESMCI::Comp::getBase and ESMC_Base::ESMC_BaseGetName, so that no layout need be known. */
static const char *component_name(void *component, const void *in_esmf) {
  static int (*_Atomic base_of)(void *component, void **base);
  static const char *(*_Atomic name_of)(void *base);
  if (!name_of) {
    struct sct_object esmf = sct_object_at(in_esmf);
    base_of =
        (int (*)(void *, void **))sct_object_address(esmf, "_ZNK5ESMCI4Comp7getBaseEPP9ESMC_Base");
    name_of =
        (const char *(*)(void *))sct_object_address(esmf, "_ZNK9ESMC_Base16ESMC_BaseGetNameEv");
  }
  void *base = NULL;
  return base_of && name_of && base_of(component, &base) == 0 && base ? name_of(base) : NULL;
}

/* Under the name that ESMF gives to a phase without a label, such as "[ATM] Run 1". */
static void mark_phase(bool enters, void *component, int method, int phase, const void *in_esmf) {
  static const char *const methods[] = {NULL, "Init", "Run", "Final"};
  SCT_KEEP_ERRNO;
  const char *name =
      sct_core && method >= 1 && method <= 3 ? component_name(component, in_esmf) : NULL;
  if (!name) return;
  char label[256];
  snprintf(label, sizeof label, "[%.200s] %s %d", name, methods[method], phase);
  sct_mark(enters, label, strlen(label));
}

/* ESMCI::TraceEventCompPhaseEnter and Exit. */
#define PHASE(function, enters)                                                                    \
  SCT_MARK(void, function, (void *component, int *method, int *phase, int *status)) {              \
    if (enters) SCT_NEXT(function)(component, method, phase, status);                              \
    mark_phase(enters, component, *method, *phase, (const void *)SCT_NEXT(function));              \
    if (!(enters)) SCT_NEXT(function)(component, method, phase, status);                           \
  }

PHASE(_ZN5ESMCI24TraceEventCompPhaseEnterEPNS_4CompEPNS_6methodEPiS4_, true)
PHASE(_ZN5ESMCI23TraceEventCompPhaseExitEPNS_4CompEPNS_6methodEPiS4_, false)

SCT_MARKS({"c_esmftrace_", "ESMC_Trace", "_ZN5ESMCI"}, "ESMC_Initialize", NULL);
