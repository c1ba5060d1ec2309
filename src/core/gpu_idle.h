/* Which timers the host had open while its devices idled. That is known only when the devices'
 * records come, so it is looked up among the threads' recent long calls and running timers. */
#ifndef SCT_CORE_GPU_IDLE_H
#define SCT_CORE_GPU_IDLE_H

#include "base/spans.h"
#include "core/slot.h"

/* One instant, on the timers' clock and on the backend's. */
struct sct_clock_pair {
  uint64_t ticks;
  int64_t nanoseconds;
  double per_tick;
};
struct sct_clock_pair sct_pair_clocks(void);
uint64_t sct_ticks_at(const struct sct_clock_pair *clocks, int64_t nanoseconds);

/* Charges each call with its part of `passed`, less its part of `active`, which are disjoint. A
 * record that comes late lies before `passed`, and so takes back what was charged then. */
void sct_charge_idle_time(struct sct_span passed, sct_spans *active,
                          const struct sct_clock_pair *clocks,
                          void (*charge)(const struct sct_slot *slot, int64_t nanoseconds));

#endif
