/* What a process has defined: timers, contexts, metrics and attributes.
 *
 * Changes are made under the lock. The lists only grow, and their entries never move, so reading
 * them needs no lock. */
#ifndef SCT_CORE_TIMERS_REGISTRY_H
#define SCT_CORE_TIMERS_REGISTRY_H

#include "base/lock.h"
#include "base/stable.h"
#include "core/timers/slot.h"
#include "core/timers/timer_index.h"
#include "profile/profile.h"
#include "sources/events/events.h"

enum {
  SCT_MAX_CONTEXTS = UINT16_MAX,
  SCT_MAX_USER_COUNTERS = 256,
  SCT_MAX_METRICS = SCT_BUILT_IN_METRICS + SCT_MAX_EVENTS + SCT_MAX_USER_COUNTERS,
  SCT_MAX_PROGRESS_UNITS = 8,
};

struct sct_timer_entry {
  const char *name;
  int handle, name_length;           /* of the program's timers only */
  _Atomic(struct sct_slot *) slots;  /* of all threads, through next_of_timer */
  _Atomic(struct sct_slot *) serial; /* the one that the main thread last looked up */
  _Atomic uint64_t reset_at;         /* ticks, at the last of its `resets` */
  _Atomic int64_t paused_at_reset;   /* sct_paused_ticks() then */
  _Atomic uint32_t resets;
  atomic_int deleted_after; /* so many of the handles that follow are known to be deleted too */
  atomic_int started;       /* of a range: how often it is, on all threads, and not yet stopped */
  atomic_bool deleted;
  atomic_bool cached_by_team; /* see core/timers/lookup.c */
  atomic_bool has_children;
  atomic_bool reset_alone; /* so the workers' slots under it no longer fit its time */
};

struct sct_context_entry {
  _Atomic(const char *) name;
  struct sct_comm *comm; /* the reporter's */
  /* For snapshots, which cannot ask MPI. While `size` is 0, the context spans the job. */
  atomic_int leader, rank, size;
};

enum sct_life { SCT_UNSTARTED, SCT_ACTIVE, SCT_DISABLED, SCT_FINALIZED };

struct sct_registry {
  /* Read by every start and stop, so nothing that changes often shares its line. */
  _Alignas(128) _Atomic uint32_t generation;
  _Atomic uint32_t switched; /* the generation that the last context switch started */
  /* One word, so that any thread reads it whole. Twice the ticks of all pauses; or during one,
   * twice the clock at its start less the earlier pauses, plus 1. See core/timers/registry.h. */
  _Atomic uint64_t pause;
  _Atomic(enum sct_life) life;
  atomic_int context, events; /* the current context; enum sct_event_mode */
  atomic_int event_every;     /* a timer reads events in one of so many calls */
  atomic_bool nested, callstats;
  atomic_bool intercepted, under_sct_run;
  atomic_bool has_events;  /* some can be counted */
  atomic_bool lost_values; /* for want of memory, where no warning could be given */
  atomic_bool keeps_histories, keeps_recent_calls;
  atomic_bool keeps_many_recent_calls; /* of the main thread, for the late records of a GPU */
  atomic_bool tree_wanted;             /* by a format of SCT_OUT that shows one, or by sampling */
  uint64_t started;                    /* ticks */
  double started_at;                   /* seconds since 1970 */
  struct sct_timer_entry program, worker;

  _Alignas(128) struct sct_stable timers;
  int first_timer; /* the handles below it are from before sct_finalize, and have no entry */
  struct sct_stable contexts, ranges;
  struct sct_stable metrics; /* those after the built-in ones. A counter's handle is its index */
  _Atomic uint64_t all_reset_at;                        /* ticks, at the last sct_reset_all */
  _Atomic int64_t paused_at_start, paused_at_all_reset; /* sct_paused_ticks() then */
  /* See core/timers/lookup.h. From the depth `paths_cut_at` on some call paths are missing, unless
   * it is 0. */
  atomic_int shared_paths, paths_cut_at;
  SCT_ARRAY(int) context_stack;
  struct sct_names names;
  struct sct_timer_index timer_by_name, range_by_name;
  SCT_ARRAY(struct sct_attribute) attributes; /* each owns its text */
  struct sct_map attribute_by_key;
  struct sct_progress_entry {
    const char *unit;
    uint64_t steps, first_at, last_at; /* the last two in ticks */
    double amount, first_amount;
  } progress[SCT_MAX_PROGRESS_UNITS];
  uint64_t progress_from; /* ticks */
};

extern struct sct_registry sct_registry __attribute__((visibility("hidden")));

/* Guesses for api/by_name.c: the timer that a name at some address meant before, or NULL. */
enum { SCT_NAME_CACHE_BITS = 12 };
extern _Atomic(const struct sct_timer_entry *) sct_name_cache[1 << SCT_NAME_CACHE_BITS]
    __attribute__((visibility("hidden")));

/* `nested` alone decides what the classic report shows. */
static inline bool sct_records_paths(void) {
  return sct_registry.nested || sct_registry.intercepted || sct_registry.tree_wanted;
}
static inline bool sct_events_are_on(void) {
  return sct_registry.events != SCT_NO_EVENTS && sct_registry.has_events;
}

extern struct sct_lock sct_registry_lock;

/* Starts a new generation, so that every thread looks its slots up again. Returns it. */
uint32_t sct_registry_changed(void);

/* For any handle from first_timer to below the list's count, and for those of slot.h. */
static inline struct sct_timer_entry *sct_timer_entry(int timer) {
  if (timer >= 0) return sct_stable_at(&sct_registry.timers, timer, sizeof(struct sct_timer_entry));
  if (timer <= SCT_FIRST_RANGE)
    return sct_stable_at(&sct_registry.ranges, SCT_FIRST_RANGE - timer,
                         sizeof(struct sct_timer_entry));
  return timer == SCT_PROGRAM ? &sct_registry.program : &sct_registry.worker;
}

static inline struct sct_context_entry *sct_context_entry(int context) {
  return sct_stable_at(&sct_registry.contexts, context, sizeof(struct sct_context_entry));
}

static inline int sct_registry_metric_count(void) {
  return SCT_BUILT_IN_METRICS + sct_stable_count(&sct_registry.metrics);
}

static inline const struct sct_metric *sct_registry_metric(int metric) {
  if (metric < SCT_BUILT_IN_METRICS) return &sct_built_in_metrics[metric];
  return sct_stable_at(&sct_registry.metrics, metric - SCT_BUILT_IN_METRICS,
                       sizeof(struct sct_metric));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define SCT_EACH_SLOT(slot, entry)                                                                 \
  for (struct sct_slot *slot = SCT_ACQUIRE((entry)->slots); (slot); (slot) = (slot)->next_of_timer)
#define SCT_EACH_LIVE_TIMER(timer)                                                                 \
  for (int timer = sct_next_live_timer(sct_registry.first_timer); (timer) >= 0;                    \
       (timer) = sct_next_live_timer((timer) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first handle from `timer` on that is not deleted, or -1. It takes no longer for the many
 * that may have been. */
int sct_next_live_timer(int timer);
/* The handle of the live timer of that name, or -1. It takes no lock. */
int sct_registry_find_timer(const char *name);

/* NULL, after a warning that names `caller`, unless the handle is good. Silent when disabled. */
struct sct_timer_entry *sct_checked_timer(int timer, const char *caller);
/* The same for the library as a whole: false after sct_finalize. */
bool sct_checked_life(const char *caller);

/* These take the lock, and return -1 after a warning if they fail. A range or a counter that is
 * there already is not added again. */
int sct_registry_add_timer(const char *name, bool reuse);
int sct_registry_add_context(const char *name);
int sct_registry_add_range(const char *name);
int sct_registry_add_counter(const char *name, bool event);
void sct_registry_rename_default_context(const char *name);

/* The metric of an event or one of the program's counters, or -1. */
int sct_registry_find_counter(const char *name);

/* The registry's copy of a name that the program gave, cut or made up with a warning if need be.
 * Call it under the lock, inside sct_try(). */
const char *sct_registry_name(const char *name, const char *kind, int number);

void sct_registry_clear(void);
/* After that, has new timers take none of the handles that the program may still hold. */
void sct_registry_retire_handles(void);

/* How much of the run was paused. The clock itself never stops, so the hot path knows nothing of
 * this: a pause and its end each start a generation, and the slow path takes the paused time out of
 * the intervals that they fell into. */
static inline bool sct_is_paused(void) { return SCT_LOAD(sct_registry.pause) & 1; }

/* The ticks of all pauses up to `now`. */
static inline int64_t sct_paused_ticks(uint64_t now) {
  uint64_t pause = SCT_ACQUIRE(sct_registry.pause);
  return (int64_t)(pause & 1 ? now - pause / 2 : pause / 2);
}

/* Whether measuring has gone on without a pause since sct_paused_ticks gave `paused_ticks`. */
static inline bool sct_has_run_since(int64_t paused_ticks) {
  return SCT_ACQUIRE(sct_registry.pause) == 2 * (uint64_t)paused_ticks;
}

/* For a time that ends `now`: no more than has passed since sct_reset_all. */
static inline int64_t sct_ticks_since_reset(int64_t ticks, uint64_t now) {
  int64_t most = (int64_t)(now - SCT_LOAD(sct_registry.all_reset_at));
  return ticks <= most ? ticks : most > 0 ? most : 0;
}

#endif
