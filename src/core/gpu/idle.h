/* Which timers the host had open while its devices idled. That is known only when the devices'
 * records come, so it is looked up among the threads' recent long calls and running timers. */
#ifndef SCT_CORE_GPU_IDLE_H
#define SCT_CORE_GPU_IDLE_H

#include "core/gpu/clock.h"
#include "core/timers/slot.h"

/* More nanoseconds of a slot's time have been looked up, and the devices idled in `idle` of them.
 */
typedef void sct_idle_charger(const struct sct_slot *slot, int64_t looked_up, int64_t idle);

/* Charges each call with its part of `passed`, less its part of `active`, which are disjoint and
 * are changed. A record that comes late lies before `passed`, and so takes back what was charged
 * then. Returns how much of that could not be, since the calls are forgotten. */
int64_t sct_charge_idle_time(struct sct_span passed, sct_spans *active,
                             const struct sct_clock_pair *clocks, sct_idle_charger *charge);

/* False for "(program)" and the workers' slots, whose idle time is not looked up. */
bool sct_is_charged_with_idle_time(const struct sct_slot *slot);

#endif
