/* A slot holds one thread's time for one timer, in one context, phase and call path.
 *
 * Only its thread writes its values; any thread may read them at any time. So they are
 * relaxed atomics, which cost nothing. A reader never has to wait for a writer, which may be
 * stopped in a signal handler: see `origin`. */
#ifndef SCT_CORE_TIMERS_SLOT_H
#define SCT_CORE_TIMERS_SLOT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define SCT_LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define SCT_STORE(field, value) atomic_store_explicit(&(field), (value), memory_order_relaxed)
#define SCT_ACQUIRE(field) atomic_load_explicit(&(field), memory_order_acquire)
#define SCT_RELEASE(field, value) atomic_store_explicit(&(field), (value), memory_order_release)
/* For a field with one writer. */
#define SCT_ADD(field, amount) SCT_STORE(field, SCT_LOAD(field) + (amount))

/* Every rare event starts a new generation (see sct_registry_changed). A slot carries the one in
 * which it was looked up, plus these bits, so one comparison tells the hot path all. */
enum {
  SCT_NESTED = 1,   /* it is on its thread's stack while it runs, and stands for one call path */
  SCT_STACKED = 2,  /* it is on that stack only so that core/metrics/readings.h can find it */
  SCT_UNCACHED = 4, /* its next start or stop must take the slow path */
  SCT_GENERATION_STEP = 8,
};

/* A slot's thread number is an OpenMP number, SCT_SERIAL_PHASE, or for the k-th thread that is not
 * of OpenMP's outermost team, a plain thread, SCT_FIRST_PLAIN_THREAD - k. */
enum { SCT_FIRST_PLAIN_THREAD = -2 };

/* What a slot has in place of a handle, if the program did not create its timer. */
enum {
  SCT_PROGRAM = -1,     /* "(program)" */
  SCT_WORKER = -2,      /* a worker's time in the parallel regions that its parent slot encloses */
  SCT_FIRST_RANGE = -3, /* less the number of a range: see core/timers/ranges.h */
};

struct sct_slot {
  /* The first cache line is all that a start and a stop touch. */
  _Alignas(64) _Atomic uint32_t generation;
  uint16_t phase; /* what the thread's phase query said */
  uint8_t stack;  /* which of the thread's stacks it goes on */
  bool enclosed;  /* see struct sct_row */
  /* Twice the finished calls, plus 1 while it runs. */
  _Atomic uint64_t sequence;
  /* The clock at the start, less `sum`. While the sequence is odd the time so far is the clock
   * less `origin`, which a stop does not change; while it is even the time is `sum`. */
  _Atomic int64_t origin;
  _Atomic int64_t sum, last;
  /* A stop that takes `sum` above this goes through the side door: see core/timers/side_door.h. */
  _Atomic int64_t due;
  _Atomic int32_t short_min, short_max; /* of the calls that did not */
  struct sct_slot *outer; /* below it on the stack; for a range, the top when it began */

  /* The second line is all that the side door needs for a plain call. */
  _Atomic int64_t min, max; /* of the calls that went through it */
  _Atomic(struct sct_slot_history *) history;
  struct sct_thread *thread;
  struct {
    uint32_t sum; /* its lower half */
    int entry;
  } logged; /* as the call log saw it last */
  int timer, thread_number;
  int index; /* among its thread's slots */
  union {
    uint32_t recursion;
    uint32_t credit; /* of a range, in ticks: see core/timers/range_calls.h */
  };
  _Atomic uint32_t resets; /* how many of its timer's it has carried out: see core/timers/reset.h */
  bool is_programs;   /* its calls are the program's, and so enter its history and the call log */
  atomic_bool marked; /* its readings follow the running interval */
  /* Two signs that the running interval has missed its stop. */
  atomic_bool reentered, outlived_parent;

  _Atomic int64_t first;         /* its first call */
  _Atomic int64_t paused_before; /* sct_paused_ticks() when the running interval began */
  struct sct_slot *parent;       /* on the call path, which may belong to the main thread */
  struct sct_slot *next_of_timer;
  /* The same timer, still running in another phase or context. For a range, the one before it. */
  struct sct_slot *shadowed;
  _Atomic(struct sct_readings *) readings;
  union {
    _Atomic uint64_t nvtx_range; /* the tool's number for it plus 1, or 0: see core/timers/nvtx.h */
    _Atomic uint64_t untimed_calls; /* of a range: too short, or recursive. Not in `sequence` */
  };
  uint16_t context, depth;
  uint16_t context_count_at_creation;
  bool indexed;              /* in its thread's map */
  atomic_bool was_too_short; /* in some of its untimed calls */
};
_Static_assert(sizeof(struct sct_slot) <= 192, "the manual promises 200 bytes");

static inline bool sct_slot_is_range(const struct sct_slot *slot) {
  return slot->timer <= SCT_FIRST_RANGE;
}

static inline bool sct_slot_is_running(const struct sct_slot *slot) {
  return SCT_LOAD(slot->sequence) & 1;
}

static inline void sct_slot_begin(struct sct_slot *slot, uint64_t sequence, uint64_t now) {
  SCT_STORE(slot->origin, (int64_t)now - SCT_LOAD(slot->sum));
  SCT_RELEASE(slot->sequence, sequence + 1);
}

/* For a new slot, and after a reset. Its next call is its first, and goes through the side door. */
static inline void sct_slot_forget_calls(struct sct_slot *slot) {
  SCT_STORE(slot->short_min, INT32_MAX);
  SCT_STORE(slot->short_max, 0);
  SCT_STORE(slot->min, INT64_MAX);
  SCT_STORE(slot->max, 0);
  SCT_STORE(slot->due, INT64_MIN);
}

static inline void sct_slot_uncache(struct sct_slot *slot) {
  atomic_fetch_or_explicit(&slot->generation, SCT_UNCACHED, memory_order_relaxed);
}

#endif
