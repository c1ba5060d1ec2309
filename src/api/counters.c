/* The program's own counters, and its progress. A counter's handle is a metric's number among those
 * that are not built in. */
#include "sct.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/metrics/totals.h"
#include "core/timers/statements.h"
#include "session/session.h"

#include <math.h>

int sct_new_counter(const char *name) {
  SCT_GUARD;
  sct_session_resume();
  int metric = sct_registry_add_counter(name, false);
  if (metric < 0) return -1;
  sct_team_counts_prepare(metric);
  return metric - SCT_BUILT_IN_METRICS;
}

void sct_count(int counter, double amount) {
  if (SCT_LOAD(sct_registry.life) != SCT_ACTIVE && !sct_checked_life("sct_count")) return;
  if (counter < 0 || counter >= sct_stable_count(&sct_registry.metrics) ||
      sct_registry_metric(SCT_BUILT_IN_METRICS + counter)->origin != SCT_FROM_PROGRAM) {
    sct_misuse("sct_count: there is no counter %d, so the call is ignored; pass a handle from "
               "sct_new_counter",
               counter);
    return;
  }
  if (!isfinite(amount)) {
    sct_misuse("counter \"%.80s\" was given %g, which is ignored; pass a finite amount",
               sct_registry_metric(SCT_BUILT_IN_METRICS + counter)->name, amount);
    return;
  }
  struct sct_thread *self = sct_thread_self();
  if (!self) return;
  sct_thread_add(self, SCT_BUILT_IN_METRICS + counter, amount);
  if (self->thread_number != SCT_SERIAL_PHASE)
    sct_team_counts_add(self, SCT_BUILT_IN_METRICS + counter, amount);
}

void sct_progress(double amount, const char *unit) {
  SCT_GUARD;
  if (!sct_checked_life("sct_progress") || !sct_session_begin()) return;
  if (isfinite(amount))
    sct_progress_add(amount, unit);
  else
    sct_misuse("sct_progress was given %g, which is ignored; pass a finite amount", amount);
}
