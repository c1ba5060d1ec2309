/* A component and regions of ESMF. Fortran's calls are made from here, as ESMF's modules fit only
 * the compiler that built them. */
#include <ESMC.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): gfortran's names for ESMF_TraceRegionEnter and Exit.
 */
void __esmf_tracemod_MOD_esmf_traceregionenter(const char *name, int *status, size_t length);
void __esmf_tracemod_MOD_esmf_traceregionexit(const char *name, int *status, size_t length);
/* NOLINTEND(bugprone-reserved-identifier) */

static void run(ESMC_GridComp component, ESMC_State in, ESMC_State out, ESMC_Clock *clock,
                int *status) {
  (void)component, (void)in, (void)out, (void)clock;
  ESMC_TraceRegionEnter("dynamics");
  for (int i = 0; i < 4; i++) {
    __esmf_tracemod_MOD_esmf_traceregionenter("advection   and more", NULL, 12);
    usleep(5000);
    __esmf_tracemod_MOD_esmf_traceregionexit("advection   and more", status, 12);
  }
  usleep(10000);
  ESMC_TraceRegionExit("dynamics");
}

static void set_services(ESMC_GridComp component, int *status) {
  *status = ESMC_GridCompSetEntryPoint(component, ESMF_METHOD_RUN, run, 1);
}

int main(void) {
  int status, own;
  ESMC_Initialize(NULL, ESMC_ArgLast);
  ESMC_Clock clock = {0};
  ESMC_State state = ESMC_StateCreate("fields", &status);
  ESMC_GridComp atmosphere = ESMC_GridCompCreate("ATM", "", clock, &status);
  ESMC_GridCompSetServices(atmosphere, set_services, &own);
  for (int step = 0; step < 3; step++) {
    status = ESMC_GridCompRun(atmosphere, state, state, clock, 1, &own);
    printf("step %d: %d %d\n", step, status, own);
  }
  return ESMC_Finalize();
}
