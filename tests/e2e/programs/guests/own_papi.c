/* Starts PAPI, counts with it, and shuts it down, all before libsct's last reads. */
#include "guest.h"

#include <papi.h>

int main(void) {
  SAY("sum %ld, started %d\n", step(), PAPI_is_initialized());
  int set = PAPI_NULL;
  long long value;
  SAY("init %d\n", PAPI_library_init(PAPI_VER_CURRENT));
  SAY("create %d\n", PAPI_create_eventset(&set));
  SAY("add %d to set %d\n", PAPI_add_named_event(set, "perf::PAGE-FAULTS"), set);
  SAY("start %d\n", PAPI_start(set));
  step();
  SAY("stop %d\n", PAPI_stop(set, &value));
  PAPI_shutdown();
  step();
  end();
}
