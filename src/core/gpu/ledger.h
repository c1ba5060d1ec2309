/* What the devices have done, by timer, kernel and device. Times are nanoseconds. */
#ifndef SCT_CORE_GPU_LEDGER_H
#define SCT_CORE_GPU_LEDGER_H

#include "base/spans.h"
#include "core/gpu/clock.h"
#include "core/timers/slot.h"
#include "core/timers/thread.h"
#include "profile/occupancy.h"

_Static_assert(SCT_GPU_IDLE - SCT_GPU_TIME == SCT_TALLY_SUMS,
               "one tally holds the metrics before it");

struct sct_gpu_device {
  uint32_t number;
  struct sct_union kernels, all;
  int64_t kernel_time, active_time; /* since the last reset, and outside the pauses */
  struct sct_occupancy occupancy;
};

struct sct_ledger {
  pthread_mutex_t mutex;
  struct sct_names names; /* of kernels */
  SCT_ARRAY(struct sct_gpu_device) devices;
  struct sct_union activity; /* of all devices */
  int64_t active_time;       /* the part of that which counts */
  uint32_t resets;           /* of "(program)", when the times of the devices began */
  int64_t idle_until;        /* up to which the timers have been charged with idle time */
  int64_t overcharged;       /* at most, to a timer: late records that could not take it back */
  _Atomic uint64_t last_end; /* ticks: of the latest activity, or when the backend began */
  _Atomic uint64_t dropped;
};
extern struct sct_ledger sct_ledger;
/* Under its lock. They are apart from it, as they stay listed when the child of a fork drops it. */
extern struct sct_tallies sct_ledger_tallies;

/* These three take the lock. Unless it begins `late`, the devices have done nothing yet. */
void sct_ledger_begin(bool late);
void sct_ledger_enter(const struct sct_gpu_activity *batch, size_t count);
void sct_ledger_clear(void);

/* The others need it, and sct_try(). */
/* Forgets the times of the devices if the run was reset since. */
void sct_ledger_follow_resets(void);
/* Charges idle time up to now. Work that still runs takes its part back when it is entered. */
void sct_ledger_catch_up(void);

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
