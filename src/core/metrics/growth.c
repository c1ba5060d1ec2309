#include "core/metrics/growth.h"

#include "core/metrics/totals.h"
#include "core/runtimes/call_log.h"
#include "sources/clock.h"
#include "sources/resources.h"

/* The seconds between two looks, which keep their cost under 1%. */
#define SPACING 200e-6
#define SPACING_AFTER_READING_A_FILE 5e-3
/* More bytes per second than page faults bring in. */
#define FASTEST_GROWTH 20e9
/* Less waits for the next look, so that a thread whose memory hardly grows keeps no total. */
enum { LEAST_CHARGE = 512 * 1024 };

/* After a look that finds less growth than this, the next may wait for so many spacings. */
enum { QUIET_BYTES = 32 * 1024, QUIET_SPACINGS = 10 };

/* The bytes since the last charge. */
static double look(struct sct_growth *growth, uint64_t now) {
  uint64_t pause = SCT_LOAD(sct_registry.pause);
  /* If another thread has paused or resumed, nobody knows on which side the growth lies. */
  bool comparable = growth->peak && growth->pause == pause && !(pause & 1);
  int64_t before = growth->peak;
  double tick = sct_tick_length_at(now),
         spacing = sct_peak_memory_quickly(&growth->peak) ? SPACING : SPACING_AFTER_READING_A_FILE;
  growth->peak -= sct_call_log_bytes(); /* which are not the program's */
  growth->spacing = tick > 0 ? (uint64_t)(spacing / tick) : 0;
  growth->looked = growth->passed = now;
  bool is_quiet = growth->peak - before < QUIET_BYTES && spacing == SPACING;
  growth->quiet_until = is_quiet ? now + QUIET_SPACINGS * growth->spacing : 0;
  growth->pause = pause;
  int64_t bytes = growth->peak - growth->charged;
  if (comparable && bytes < LEAST_CHARGE) return 0;
  growth->charged = growth->peak;
  return comparable ? (double)bytes : 0;
}

void sct_growth_charge(struct sct_thread *self, double bytes) {
  if (bytes > 0) sct_thread_add(self, SCT_MEMORY_GROWTH, bytes);
}

void sct_growth_look(struct sct_thread *self) {
  if (self && SCT_LOAD(sct_registry.keeps_histories))
    sct_growth_charge(self, look(&self->growth, sct_now()));
}

void sct_growth_before_start(struct sct_thread *self) {
  if (!SCT_LOAD(sct_registry.keeps_histories)) return;
  uint64_t now = sct_now();
  if (now - self->growth.looked >= self->growth.spacing)
    sct_growth_charge(self, look(&self->growth, now));
}

double sct_growth_at_stop(struct sct_slot *slot, uint64_t now, int64_t ticks) {
  struct sct_thread *self = slot->thread;
  double tick = sct_tick_length_at(now), length = (double)ticks * tick;
  double since_look = (double)(int64_t)(now - self->growth.passed) * tick;
  /* The next call is likely to be long too. On the slow path it will look before it begins. */
  if (length >= SPACING) sct_slot_uncache(slot);
  double bytes = look(&self->growth, now), gap = since_look - length;
  /* The call gets only what cannot have grown before it, unless that time hardly matters. */
  double before = gap < SPACING && gap < length ? 0 : gap * FASTEST_GROWTH;
  if (before >= bytes) return bytes;
  sct_readings_mark(slot);
  sct_growth_charge(self, bytes - before);
  return before;
}
