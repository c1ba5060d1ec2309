/* The MPI and OpenSHMEM calls of each thread, by timer, function, call site and size; and the
 * amounts that it has booked on timers, its own or not. */
#ifndef SCT_CORE_TIMERS_TALLIES_H
#define SCT_CORE_TIMERS_TALLIES_H

#include "core/timers/thread.h"

/* Once a thread has this many entries, its new ones no longer tell call sites apart. */
enum { SCT_MOST_CALL_SITE_ENTRIES = 16384 };

/* What tells entries apart. */
struct sct_operation_key {
  const struct sct_slot *slot; /* the innermost open timer, or a booking's own; may be NULL */
  const struct sct_operation_type *type; /* NULL for a booking */
  const void *caller; /* the return address, or NULL for all that found no room */
  int size_class, peers_class;
};

struct sct_operation_entry {
  struct sct_operation_key key;
  /* Only the thread writes `all`. A reset copies it to `voided`, which readers take off. */
  struct {
    _Atomic uint64_t calls, bytes, ticks;
    _Atomic double amount;
  } all, voided;
};

static inline struct sct_operation_entry *sct_operation_entry(const struct sct_thread *thread,
                                                              int index) {
  return sct_stable_at(&thread->operations, index, sizeof(struct sct_operation_entry));
}

/* Finds or makes the entry. NULL, after a warning, if memory ran out. */
struct sct_operation_entry *sct_operation_look_up(struct sct_thread *self,
                                                  struct sct_operation_key key);

/* Of a call that the thread makes now. */
static inline struct sct_operation_key sct_operation_key_of(const struct sct_thread *self,
                                                            const struct sct_operation_type *type,
                                                            uint64_t bytes, int peers,
                                                            const void *caller) {
  return (struct sct_operation_key){sct_thread_innermost(self), type, caller, sct_size_class(bytes),
                                    sct_size_class((unsigned)peers)};
}

/* Programs repeat few calls, so the entry of most is in this place of a small cache. */
static inline struct sct_operation_entry **sct_recent_operation(struct sct_thread *self,
                                                                struct sct_operation_key key) {
  /* Slots are at least 64 bytes apart. Dividing by their true size would cost a nanosecond. */
  uintptr_t hash = (uintptr_t)key.caller / 4 + (uintptr_t)key.type / sizeof *key.type +
                   (uintptr_t)key.slot / 64 * 5 + (unsigned)key.size_class;
  return &self->recent_operations[hash % SCT_RECENT_OPERATIONS];
}

static inline bool sct_operation_is(const struct sct_operation_entry *entry,
                                    struct sct_operation_key key) {
  /* With the classes side by side, GCC compares both as one word, which it first puts in memory. */
  return entry && entry->key.size_class == key.size_class && entry->key.slot == key.slot &&
         entry->key.type == key.type && entry->key.caller == key.caller &&
         entry->key.peers_class == key.peers_class;
}

/* sct_operation_look_up, through that cache. */
static inline struct sct_operation_entry *sct_operation_for(struct sct_thread *self,
                                                            struct sct_operation_key key) {
  struct sct_operation_entry **recent = sct_recent_operation(self, key);
  if (!sct_operation_is(*recent, key)) *recent = sct_operation_look_up(self, key);
  return *recent;
}

/* Adds to a metric of one slot, or for NULL of "(program)". Times are in seconds. */
void sct_operations_book(struct sct_thread *self, const struct sct_slot *slot, int metric,
                         double amount);

/* A booking keeps its metric in the key's two classes, which have a byte each. */
static inline int sct_booked_metric(const struct sct_operation_entry *entry) {
  return entry->key.peers_class << 8 | entry->key.size_class;
}

/* `timer` is as for sct_reset_covers. */
void sct_operations_reset(int timer);

#endif
