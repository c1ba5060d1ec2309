#include "core/runtimes/calls.h"

#include "core/metrics/totals.h"
#include "core/runtimes/observations.h"
#include "sources/clock.h"

static struct sct_thread *owner;
static uint64_t origin;
/* Fixed, so that a time from another rank converts to ticks and back without drift. */
static double tick_length;

static uint64_t ideal_ticks(const struct sct_thread *self) {
  uint64_t now = SCT_LOAD(self->state) == SCT_STATE_MPI ? SCT_LOAD(self->since) : sct_now();
  return now - (uint64_t)SCT_LOAD(self->totals[SCT_MPI_TIME]) +
         (uint64_t)SCT_LOAD(self->totals[SCT_IDEAL_WAIT]);
}

void sct_ideal_begin(void) {
  owner = sct_hot.thread;
  if (!owner) return;
  tick_length = sct_tick_length();
  /* No network would save the time that MPI took to start. */
  double start_up = SCT_LOAD(owner->totals[SCT_MPI_TIME]) - SCT_LOAD(owner->totals[SCT_IDEAL_WAIT]);
  if (start_up > 0) sct_thread_add(owner, SCT_IDEAL_WAIT, start_up);
  origin = ideal_ticks(owner);
  sct_observations.ideal = true;
}

void sct_ideal_lost(const char *why) {
  const char *none = NULL;
  atomic_compare_exchange_strong(&sct_observations.no_ideal, &none, why);
}

static bool is_owner(void) {
  if (!SCT_LOAD(sct_observations.ideal)) return false;
  if (sct_hot.thread == owner) return true;
  sct_ideal_lost(SCT_SEVERAL_THREADS_COMMUNICATE);
  return false;
}

double sct_ideal_now(void) {
  return is_owner() ? (double)(int64_t)(ideal_ticks(owner) - origin) * tick_length : 0;
}

void sct_ideal_catch_up(double seconds) {
  if (!is_owner()) return;
  double behind = seconds - sct_ideal_now();
  if (behind > 0) sct_thread_add(owner, SCT_IDEAL_WAIT, (double)(int64_t)(behind / tick_length));
}

void sct_ideal_pass(struct sct_thread *self, double ticks) {
  if (SCT_LOAD(sct_observations.ideal) && self == owner)
    sct_thread_add(self, SCT_IDEAL_WAIT, ticks);
}
