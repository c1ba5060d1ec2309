#include "session/gather/watchdog.h"

#include "base/background.h"
#include "base/diagnostics.h"

enum { PATIENCE = 60 }; /* seconds */

static void *watch(void *argument) {
  struct sct_watchdog *watchdog = argument;
  if (sct_wait_for(&watchdog->done, PATIENCE)) return NULL;
  sct_say("the report has waited %d s for other ranks, and %s", PATIENCE, watchdog->outlook);
  return NULL;
}

void sct_watchdog_start(struct sct_watchdog *watchdog, const char *outlook) {
  watchdog->outlook = outlook;
  sem_init(&watchdog->done, 0, 0);
  watchdog->running = sct_start_background(&watchdog->thread, watch, watchdog);
}

void sct_watchdog_stop(struct sct_watchdog *watchdog) {
  if (!watchdog->running) return;
  sem_post(&watchdog->done);
  pthread_join(watchdog->thread, NULL);
  sem_destroy(&watchdog->done);
  watchdog->running = false;
}
