#include "counters/events.h"

static const char absent[] = "this libsct was built without PAPI";

const char *sct_events_add(const char *name) {
  (void)name;
  return absent;
}

void sct_events_clear(void) {}

uint64_t sct_events_read(int64_t gains[SCT_MAX_EVENTS]) {
  (void)gains;
  return 0;
}

void sct_events_close_thread(void) {}

void sct_events_end_thread(void) {}

void sct_events_abandon(void) {}

const char *sct_events_list(void (*visit)(const char *name, const char *meaning, void *data),
                            void *data) {
  (void)visit;
  (void)data;
  return absent;
}
