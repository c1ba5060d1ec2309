/* planned PERIOD FIRST LATE: 48 steps. From step FIRST on, radiation is due in every PERIOD steps.
 * Step LATE is held up by something else. */
#include <sct.h>

#include <stdlib.h>
#include <unistd.h>

static void physics(int is_radiation_due) {
  SCT_SCOPE("physics");
  usleep(10000);
  if (!is_radiation_due) return;
  sct_start(sct_timer("radiation"));
  usleep(80000);
  sct_stop(sct_timer("radiation"));
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  int period = atoi(argv[1]), first = atoi(argv[2]), late = atoi(argv[3]);
  for (int step = 0; step < 48; step++) {
    SCT_SCOPE("step");
    physics(step % period == first);
    if (step == late) usleep(80000);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
