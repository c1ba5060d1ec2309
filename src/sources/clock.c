#include "sources/clock.h"

#include "base/clocks.h"
#include "base/diagnostics.h"
#include "base/private_descriptors.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum sct_clock sct_clock;

/* A reading of the monotonic clock, between two of the counter. */
struct pairing {
  uint64_t before, ns, after;
};

static struct pairing first_pairing;
static _Atomic double tick_length;
static _Atomic uint64_t next_calibration;

/* The tick lengths that sct_seconds() has settled on. Entry i is for the ticks of a duration that
 * lie between 4^i and 4^(i + 1), and is 0 until a duration is that long. */
static _Atomic double settled_lengths[32];
static _Atomic double resolution;

uint64_t sct_monotonic_ns(void) { return (uint64_t)sct_nanoseconds_on(CLOCK_MONOTONIC); }

double sct_wall_time(void) { return sct_seconds_on(CLOCK_REALTIME); }

/* The tightest of a few, since an interrupt or a page fault may stretch any one. */
static struct pairing pair_clocks(void) {
  struct pairing best = {.after = UINT64_MAX};
  for (int i = 0; i < 5; i++) {
    struct pairing pairing;
    pairing.before = sct_counter_ordered();
    pairing.ns = sct_monotonic_ns();
    pairing.after = sct_counter_ordered();
    if (pairing.after - pairing.before < best.after - best.before) best = pairing;
  }
  return best;
}

/* The kernel drops a counter that it finds to differ between cores. */
static bool kernel_trusts_counter(void) {
  if (!*SCT_COUNTER_CLOCKSOURCE) return true;
  char source[32];
  sct_find_kernel_line("/sys/devices/system/clocksource/clocksource0/current_clocksource", "",
                       source, sizeof source);
  return strcmp(source, SCT_COUNTER_CLOCKSOURCE) == 0;
}

void sct_clock_start(enum sct_clock wanted) {
  if (wanted != SCT_CLOCK_MONOTONIC && !(sct_counter_is_invariant() && kernel_trusts_counter())) {
    if (wanted != SCT_CLOCK_AUTO)
      sct_warn("SCT_CLOCK asks for the time-stamp counter, which the processor or the kernel does "
               "not call steady; using the monotonic clock");
    wanted = SCT_CLOCK_MONOTONIC;
  }
  sct_clock = wanted == SCT_CLOCK_AUTO ? SCT_CLOCK_TSC : wanted;
  tick_length = 0;
  next_calibration = 0;
  resolution = 0;
  for (size_t i = 0; i < SCT_LENGTH(settled_lengths); i++) settled_lengths[i] = 0;
  if (sct_clock != SCT_CLOCK_MONOTONIC) first_pairing = pair_clocks();
}

const char *sct_clock_name(void) {
  static const char *const names[] = {"monotonic", "tsc", "tsc-ordered"};
  return names[sct_clock];
}

double sct_tick_length(void) {
  return sct_tick_length_at(sct_clock == SCT_CLOCK_MONOTONIC ? 0 : sct_counter());
}

double sct_tick_length_at(uint64_t ticks_now) {
  if (sct_clock == SCT_CLOCK_MONOTONIC) return 1e-9;
  if (ticks_now < next_calibration) return tick_length;
  /* The ticks enclose the nanoseconds, so every estimate is a lower bound. The largest is the
   * best, and a value that was once returned never runs backwards. */
  struct pairing now = pair_clocks();
  uint64_t ticks = now.after - first_pairing.before;
  double estimate = 1e-9 * (double)(now.ns - first_pairing.ns) / (double)(ticks + 1);
  double known = tick_length;
  while (estimate > known && !atomic_compare_exchange_weak(&tick_length, &known, estimate))
    continue;
  next_calibration = now.after + ticks;
  return tick_length;
}

/* The run has lasted at least as long as the duration that first needs an entry, so each entry is
 * exact to a few clock reads over its own range. */
static double settled_length(int range) {
  double length = settled_lengths[range];
  if (length == 0)
    atomic_compare_exchange_strong(&settled_lengths[range], &length, sct_tick_length());
  return settled_lengths[range];
}

double sct_seconds(int64_t ticks) {
  /* Multiples of this, 15 ps, add up without rounding for a day and a half. */
  const double grain = 0x1p-36;
  double seconds = 0;
  for (int64_t done = 0, range = 0; done < ticks; range++) {
    int64_t end = ticks >> 2 * range < 4 ? ticks : INT64_C(4) << 2 * range;
    seconds += (double)(end - done) * settled_length((int)range);
    done = end;
  }
  return rint(seconds / grain) * grain;
}

double sct_clock_resolution(void) {
  if (resolution > 0) return resolution;
  uint64_t smallest = UINT64_MAX, last = sct_now();
  for (int steps = 0, tries = 0; steps < 16 && tries < 1 << 20; tries++) {
    uint64_t now = sct_now();
    if (now > last && now - last < smallest) smallest = now - last;
    steps += now > last;
    last = now;
  }
  resolution = (double)(smallest == UINT64_MAX ? 1 : smallest) * sct_tick_length();
  return resolution;
}

double sct_clock_cost(void) {
  enum { READINGS = 32 };
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < 3; round++) {
    uint64_t first = sct_now(), last = first;
    for (int i = 0; i < READINGS; i++) last = sct_now();
    if (last - first < least) least = last - first;
  }
  return (double)least / READINGS * sct_tick_length();
}
