/* Feeds known counts through PAPI's sde component: one long call, and one with another IPC. */
#include <sct.h>

#include <sde_lib.h>

static long long instructions, cycles;

static long long read_count(void *count) { return *(long long *)count; }

int main(void) {
  papi_handle_t library = papi_sde_init("TEST");
  const int mode = PAPI_SDE_RO | PAPI_SDE_DELTA;
  papi_sde_register_counter_cb(library, "PAPI_TOT_INS", mode, PAPI_SDE_long_long, read_count,
                               &instructions);
  papi_sde_register_counter_cb(library, "PAPI_TOT_CYC", mode, PAPI_SDE_long_long, read_count,
                               &cycles);
  int timer = sct_new_timer("solve");
  const long long gains[][2] = {{21290930000, 11240960000}, {932, 793}};
  for (int i = 0; i < 2; i++) {
    instructions += 555;
    sct_start(timer);
    instructions += gains[i][0];
    cycles += gains[i][1];
    sct_stop(timer);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
