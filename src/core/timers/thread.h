/* What libsct keeps per OS thread. It outlives the thread, and then serves the next one of the
 * same number. */
#ifndef SCT_CORE_TIMERS_THREAD_H
#define SCT_CORE_TIMERS_THREAD_H

#include "config.h"

#include "base/arena.h"
#include "core/timers/registry.h"
#include "core/timers/tallies.h"
#include "hooks/hooks.h"
#include "profile/process.h"

#include <time.h>

/* All that the hot path needs. Kept small, as initial-exec TLS is scarce after dlopen. */
struct sct_hot {
  /* 0 on a new thread, and whenever a start needs more than the time-stamp counter. */
  _Atomic unsigned capacity;
  struct sct_slot **cache; /* by handle: the running slot, or the one last used; never NULL */
  int (*ask_phase)(void);  /* the phase query: its answer changes when the thread's number may */
  struct sct_thread *thread;
};

extern _Thread_local struct sct_hot sct_hot SCT_TLS_MODEL __attribute__((visibility("hidden")));

struct sct_stack {
  /* On a line of its own, since workers read the main thread's. */
  _Alignas(128) _Atomic(struct sct_slot *) top;
};

enum { SCT_RECENT_OPERATIONS = 256 };

/* The parts of a pair: from the start's read of the events to the stop's, from there to the next
 * start's, and the whole of a pair that reads none. */
enum sct_pair_part { SCT_INSIDE_PAIR, SCT_OUTSIDE_PAIR, SCT_UNREAD_PAIR, SCT_PAIR_PARTS };

/* What starts and stops add to a thread's instructions [0] and cycles [1]; see
 * core/metrics/events.h. */
struct sct_own_events {
  double cost[SCT_PAIR_PARTS][2];
  double owed[2];      /* since the last read */
  double last_gain[2]; /* as it was read */
  bool calibrated;
  struct sct_slot *trial_slot; /* while the costs are being measured */
};

/* A thread is in one of the first five at a time. File I/O runs beside that. */
enum sct_activity {
  SCT_UNSEEN,     /* outside a team and all calls, where it may compute or sleep; has no clock */
  SCT_AT_WORK,    /* on its part of a parallel region, or waiting for a GPU */
  SCT_AT_BARRIER, /* or otherwise waiting for its team */
  SCT_IN_MPI,
  SCT_IN_TEAM_MPI,
  SCT_IN_IO,
  SCT_IN_MPI_IO,
  SCT_ACTIVITIES
};

/* Ticks that a thread has booked otherwise than the rule of core/runtimes/rank_rule.h has them. */
enum sct_correction {
  /* Of the main thread: its calls while another worked, and others' calls that held the rank up. */
  SCT_HIDDEN_MPI,
  SCT_HIDDEN_IO,
  SCT_AWAITED_MPI,
  SCT_AWAITED_IO,
  /* Of the main thread too: how long its team was held up by MPI, and how much of that the threads
   * book themselves, summed over them. */
  SCT_TEAM_HELD,
  SCT_TEAM_BOOKED,
  SCT_BARRIER_FOR_MPI, /* it waited for a teammate that was in MPI */
  SCT_SHARED_IO,       /* its part of the time in which several threads did I/O at once */
  SCT_CORRECTIONS
};

/* See core/timers/activity.h and core/runtimes/rank_state.h. */
struct sct_thread_activity {
  _Atomic uint64_t clocks[SCT_ACTIVITIES];
  enum sct_activity current; /* of the first five */
  bool in_team;
  atomic_bool polls;         /* its last MPI call was a poll, and none has found anything yet */
  _Atomic int64_t open_wait; /* see sct_rank_wait_ends */
  uint64_t io_clock_read;    /* ticks, when a file wrapper last asked for the time */
  _Atomic int64_t corrections[SCT_CORRECTIONS];
  _Atomic(struct sct_hot *) hot;
  _Atomic clockid_t cpu_clock;  /* 0 for an OpenMP worker, and once the thread has ended */
  _Atomic int64_t cpu_of_ended; /* nanoseconds of the earlier threads with this record */
  uint64_t began;               /* ticks */
  /* Nanoseconds for which it was ready but had no core, by its samples; and at the last one. */
  _Atomic int64_t starved;
  struct sct_last_sample {
    uint64_t at, entered;
    int64_t cpu;
    long sleeps;
  } last_sample;
  atomic_int spins; /* above 0 while its samples show that it only waits for another thread */
  /* For reviews: where the clocks stood at the last, and what they had gained by then. */
  int64_t reviewed[SCT_ACTIVITIES], reviewed_cpu, reviewed_starved, spent[SCT_ACTIVITIES];
  bool was_waiting;
};

struct sct_thread {
  /* The main thread has one for the serial phase and one for the parallel. */
  struct sct_stack stacks[2];
  /* Whose top is the parent of a timer that starts on an empty stack. */
  const struct sct_stack *below;
  struct sct_slot **cache;
  unsigned cache_size;
  atomic_bool has_timed;
  bool is_openmp_worker;   /* of the outermost team, or of a nested one */
  int thread_number;       /* at its first call; SCT_SERIAL_PHASE for the main thread */
  atomic_int plain_number; /* for when it is no thread of the outermost team, or 0 */
  struct sct_stable slots;
  int further_paths;          /* of its slots: see core/timers/lookup.h */
  struct sct_map slot_by_key; /* only those that had to leave the cache */
  struct sct_arena arena;     /* for its slots' readings and histories */
  _Atomic(struct sct_recent_calls *) recent_calls;
  struct sct_hot *hot; /* NULL once the thread has ended */
  struct sct_thread *next;

  /* The running total of each metric; see core/metrics/readings.h. */
  bool counting; /* it has a total, so even without nesting its open timers are on a stack */
  bool reads_events;
  _Atomic uint64_t events_counted;
  uint64_t events_read_at;       /* ticks */
  int64_t paused_at_events_read; /* sct_paused_ticks() then */
  struct sct_own_events own_events;
  _Atomic(enum sct_thread_state) state;
  _Atomic uint64_t since; /* ticks, when the time in that state was last added to its total */
  uint64_t entered;       /* ticks, when the state last changed */
  _Atomic int64_t paused_before; /* sct_paused_ticks() at `since` */
  int64_t paused_at_fork;        /* and when it began its parallel region */
  atomic_bool in_region;
  struct sct_thread_activity activity;
  atomic_int width; /* of `used` */
  _Atomic uint16_t
      used[SCT_MAX_METRICS]; /* the metrics that have a total, in the order of first use */
  bool uses[SCT_MAX_METRICS];

  /* See core/metrics/growth.h. */
  struct sct_growth {
    int64_t peak;           /* at the last look, or 0 before the first */
    int64_t charged;        /* the peak up to which timers have been charged */
    uint64_t looked, pause; /* the clock and sct_registry.pause at the last look */
    uint64_t spacing;       /* ticks until the next */
    /* The last look, or else the last call since that stands in for one, and until when any may. */
    uint64_t passed, quiet_until;
  } growth;

  /* For libsct-intercept. */
  bool is_logged; /* see core/runtimes/call_log.h */
  struct sct_tallies tallies;
  struct sct_tally *recent_operations[SCT_RECENT_OPERATIONS];
  struct sct_region_work {
    struct sct_tally *tally;      /* NULL while the thread works in no region */
    double began[SCT_TALLY_SUMS]; /* the totals then */
    uint64_t forked;
  } work;
  struct sct_slot *worker_slot, *program_slot;
  struct sct_polling {
    uint64_t entered, sampled; /* ticks: when the last poll began, and when the rest was read */
    double cpu_seconds, io_ticks;
    long sleeps, preemptions; /* the kernel's counts */
    int64_t ended_lifetimes;  /* that of sct_rank_state at the last poll */
    long childrens_faults;    /* which grow when the process has waited for a child */
  } polling;
  /* While it works in the main thread's team: the innermost timer or range around the region. */
  _Atomic(struct sct_slot *) teams_timer;

  /* See core/timers/ranges.c and range_calls.h. */
  _Atomic(struct sct_slot *) open_range; /* the innermost that is timed */
  struct sct_open_ranges *ranges;        /* NULL before the first */
  int64_t shortest_range;                /* SCT_SHORTEST_RANGE in ticks */
  int64_t coarse_step;                   /* nanoseconds */

  _Atomic double totals[SCT_MAX_METRICS];
};

extern _Atomic(struct sct_thread *) sct_threads;
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define SCT_EACH_THREAD(thread)                                                                    \
  for (struct sct_thread *thread = SCT_ACQUIRE(sct_threads); (thread); (thread) = (thread)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* With `claim`, the caller is the main thread unless it is an OpenMP worker. Otherwise the first
 * thread of the process is. `welcome` is called on a thread at its first call, under
 * sct_registry_lock. */
void sct_threads_start(bool claim, void (*welcome)(struct sct_thread *self),
                       void (*on_thread_exit)(void *unused));
/* Frees the record for the next thread. Under that lock. */
void sct_thread_detach(struct sct_thread *thread);

void sct_threads_clear(void);
/* In the child of a fork, which has only the calling thread. */
void sct_threads_forked(void);

/* NULL, after a warning, if memory ran out. */
struct sct_thread *sct_thread_register(void);

static inline struct sct_thread *sct_thread_self(void) {
  return sct_hot.thread ? sct_hot.thread : sct_thread_register();
}

/* The same, but NULL while libsct does not measure. */
static inline struct sct_thread *sct_active_thread(void) {
  return sct_registry.life == SCT_ACTIVE ? sct_thread_self() : NULL;
}

/* The calling thread's number now, as core/timers/slot.h describes it. */
int sct_thread_number(struct sct_thread *self);
/* How many plain threads a report must list for the timers that they started. */
int sct_plain_threads_timed(void);

/* The innermost of the program's timers that is open for the calling thread, or NULL. */
static inline struct sct_slot *sct_thread_top(const struct sct_thread *self) {
  struct sct_slot *top = SCT_LOAD(self->stacks[1].top);
  return top ? top : SCT_ACQUIRE(self->below->top);
}

/* The same, or else a range that began inside it. A worker is also inside the main thread's. */
static inline struct sct_slot *sct_thread_innermost(const struct sct_thread *self) {
  struct sct_slot *top = sct_thread_top(self), *range = SCT_LOAD(self->open_range);
  if (range && range->outer == top) return range;
  struct sct_slot *teams = SCT_LOAD(self->teams_timer);
  return teams && !SCT_LOAD(self->stacks[1].top) ? teams : top;
}

/* Makes the cache hold `timer`; false if memory ran out. */
bool sct_thread_make_room(struct sct_thread *self, int timer);
/* Sends every thread's next start or stop down the slow path, where it may start reading events. */
void sct_threads_interrupt(void);

/* The hot path is open to a thread for which the time-stamp counter is all there is to read. */
void sct_thread_open_hot_path(struct sct_thread *self);

#endif
