/* Offers 70 events through PAPI's sde component. Event i gains i + 1 while the timer runs. */
#include <sct.h>

#include <sde_lib.h>

enum { EVENTS = 70 };

static long long read_count(void *count) { return *(long long *)count; }

int main(void) {
  static long long counts[EVENTS];
  papi_handle_t library = papi_sde_init("TEST");
  for (int i = 0; i < EVENTS; i++) {
    char name[16];
    snprintf(name, sizeof name, "E%d", i);
    papi_sde_register_counter_cb(library, name, PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                                 read_count, &counts[i]);
  }
  sct_start(sct_timer("solve"));
  for (int i = 0; i < EVENTS; i++) counts[i] += i + 1;
  sct_stop_all();
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
