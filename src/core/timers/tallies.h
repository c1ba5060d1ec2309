/* The one store for what happens inside timers: calls of MPI, parallel regions, samples, GPU work,
 * and amounts that are booked on a timer from outside its thread.
 *
 * A store has one writer at a time, which takes no lock and does not call malloc. Its tallies never
 * move, so any thread may read them meanwhile. */
#ifndef SCT_CORE_TIMERS_TALLIES_H
#define SCT_CORE_TIMERS_TALLIES_H

#include "base/arena.h"
#include "base/likely.h"
#include "base/map.h"
#include "core/timers/slot.h"

/* Each says what its key holds beside the slot, and what its sums are. */
enum sct_tally_kind {
  SCT_OPERATION_TALLY, /* type, return address and size classes: count, ticks and bytes */
  SCT_BOOKING_TALLY,   /* metric: count and amount */
  SCT_REGION_TALLY,    /* code: count, ticks from fork to join, those times the team, MPI at join */
  SCT_WORK_TALLY,      /* the region as its parent: a thread's ticks there, by what it did */
  SCT_SAMPLE_TALLY,    /* address, and its offset in its function: count and sampling periods */
  SCT_FRAME_TALLY,     /* the caller as its parent: see core/sampling/stacks.h */
  SCT_KERNEL_TALLY,    /* name: count and nanoseconds */
  SCT_GPU_TALLY,       /* the metrics from SCT_GPU_TIME on, with those of the slot's children */
  SCT_GPU_IDLE_TALLY,  /* nanoseconds that were looked up, and those in which the devices idled */
  SCT_TALLY_KINDS
};

enum { SCT_COUNT, SCT_AMOUNT, SCT_BYTES, SCT_TALLY_SUMS = 4 };
/* Of an operation: the time that it must reach for the next walk of its stack. */
enum { SCT_NEXT_WALK = SCT_BYTES + 1 };
enum { SCT_AMOUNT_OF_TEAM = SCT_AMOUNT + 1, SCT_MPI_AT_JOIN };
enum { SCT_WORK_USEFUL, SCT_WORK_MPI, SCT_WORK_OVERHEAD, SCT_WORK_GPU_WAIT };
enum { SCT_LOOKED_UP, SCT_IDLED };
/* The variant of an operation is its peers' size class times this, plus that of its bytes. */
enum { SCT_CLASS_STEP = 256 };

/* Once a store has so many tallies of a kind, its new ones no longer tell places apart. */
enum { SCT_MOST_PLACES = 16384, SCT_MOST_REGIONS = 4096 };

struct sct_tally_key {
  const struct sct_slot *slot; /* the innermost open timer; NULL outside all */
  const struct sct_tally *parent;
  const struct sct_operation_type *type;
  const void *place; /* in the code, or a kernel's name; NULL for all that found no room */
  enum sct_tally_kind kind;
  int variant; /* size classes, a metric or an offset */
};

struct sct_tally {
  struct sct_tally_key key;
  /* Only the writer adds to `all`. A reset copies it to `voided`, which readers take off. */
  _Atomic double all[SCT_TALLY_SUMS], voided[SCT_TALLY_SUMS];
  /* The library that held the place, once that is unloaded. Lookups then pass the tally by. */
  struct sct_loaded_object *_Atomic unloaded;
  atomic_int largest_team; /* of a region */
  _Atomic(struct sct_tally *) next;
  struct sct_tally *same_hash;
};

/* All zeros is an empty one. */
struct sct_tallies {
  _Atomic(struct sct_tally *) first;
  struct sct_tally *last, *unused, **by_hash;
  int count, room, count_of[SCT_TALLY_KINDS];
  bool is_reserved;
  const struct sct_thread *thread; /* that writes it, if that matters to its kinds */
  struct sct_arena arena;
  struct sct_tallies *next;
};

extern _Atomic(struct sct_tallies *) sct_tally_stores;
/* A store could not grow. Its writer may be in no position to say so, so a capture does. */
extern atomic_bool sct_tallies_are_incomplete;
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators. */
#define SCT_EACH_TALLY(tally, store)                                                               \
  for (struct sct_tallies *store = sct_tally_stores; (store); (store) = (store)->next)             \
    for (struct sct_tally *tally = (store)->first; (tally); (tally) = (tally)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For a store that a signal handler fills. It never grows past `room`, a power of two, and its
 * memory is never given back. Only the pages in use count. False if memory ran out. */
bool sct_tallies_reserve(struct sct_tallies *store, int room);

enum { SCT_TALLIES_PER_HASH = 4 };
static inline struct sct_tally **sct_tally_chain(const struct sct_tallies *store,
                                                 struct sct_tally_key key) {
  uint64_t within =
      (uintptr_t)key.slot + (uintptr_t)key.parent + (uintptr_t)key.type + (unsigned)key.variant;
  uint64_t hash = ((uintptr_t)key.place + 31 * within) * SCT_GOLDEN_RATIO >> 32;
  return &store->by_hash[hash & ((unsigned)store->room / SCT_TALLIES_PER_HASH - 1)];
}

static inline bool sct_tally_has_key(const struct sct_tally *tally, struct sct_tally_key key) {
  const struct sct_tally_key *own = &tally->key;
  return own->place == key.place && own->slot == key.slot && own->parent == key.parent &&
         own->type == key.type && own->kind == key.kind && own->variant == key.variant &&
         !SCT_LOAD(tally->unloaded);
}

/* All these are the writer's. Finding is inline, so that the key stays in registers, and as a
 * sample's instructions count in the program's timers. Making gives NULL for want of room. */
SCT_ALWAYS_INLINE struct sct_tally *sct_tally_find(const struct sct_tallies *store,
                                                   struct sct_tally_key key) {
  struct sct_tally *tally = store->room ? *sct_tally_chain(store, key) : NULL;
  while (tally && !sct_tally_has_key(tally, key)) tally = tally->same_hash;
  return tally;
}
struct sct_tally *sct_tally_make(struct sct_tallies *store, struct sct_tally_key key);
SCT_ALWAYS_INLINE struct sct_tally *sct_tally_for(struct sct_tallies *store,
                                                  struct sct_tally_key key) {
  struct sct_tally *tally = sct_tally_find(store, key);
  return SCT_LIKELY(tally) ? tally : sct_tally_make(store, key);
}
/* For a key that was not found, and whatever the number of places. */
struct sct_tally *sct_tally_add(struct sct_tallies *store, const struct sct_tally_key *key);

/* Since the last reset. */
static inline double sct_tally_sum(const struct sct_tally *tally, int sum) {
  double voided = tally ? SCT_ACQUIRE(tally->voided[sum]) : 0;
  return tally ? SCT_LOAD(tally->all[sum]) - voided : 0;
}

/* Adds to a metric of one slot, or for NULL of "(program)". Times are in seconds. */
void sct_tallies_book(struct sct_tallies *store, const struct sct_slot *slot, int metric,
                      double amount);

/* Voids what happened directly inside a timer. SCT_PROGRAM stands for outside all timers. */
enum { SCT_EVERY_TIMER = INT32_MIN };
void sct_tallies_reset(int timer);
/* Empties every store. None may have a writer. */
void sct_tallies_clear(void);

#endif
