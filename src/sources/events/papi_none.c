#include "sources/events/source.h"

#include <math.h>

static const char absent[] = "this libsct was built without PAPI";

static const char *find(const char *name, struct sct_event *event) {
  (void)name;
  (void)event;
  return absent;
}

const struct sct_event_source sct_papi_events = {.find = find};

const char *sct_papi_events_list(sct_event_visitor *visit, void *data) {
  (void)visit;
  (void)data;
  return absent;
}

double sct_events_share_counted(void) { return NAN; }
