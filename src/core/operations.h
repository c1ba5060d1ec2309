/* The MPI and OpenSHMEM calls of each thread, by timer, function, call site and size; and the
 * amounts that it has booked on timers, its own or not. */
#ifndef SCT_CORE_OPERATIONS_H
#define SCT_CORE_OPERATIONS_H

#include "core/thread.h"

/* Once a thread has this many entries, its new ones no longer tell call sites apart. */
enum { SCT_MOST_CALL_SITE_ENTRIES = 16384 };

struct sct_operation_entry {
  const struct sct_slot *slot;           /* the innermost open timer, or NULL */
  const struct sct_operation_type *type; /* NULL for a booking */
  const void *caller; /* the return address, or NULL for all that found no room */
  int size_class, peers_class;
  int metric; /* of a booking */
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
                                                  const struct sct_slot *slot,
                                                  const struct sct_operation_type *type,
                                                  const void *caller, int size_class,
                                                  int peers_class);

/* The same for a call that the thread makes now. Programs repeat few calls, so most are recent. */
static inline struct sct_operation_entry *sct_operation_for(struct sct_thread *self,
                                                            const struct sct_operation_type *type,
                                                            uint64_t bytes, int peers,
                                                            const void *caller) {
  const struct sct_slot *slot = sct_thread_innermost(self);
  int size_class = sct_size_class(bytes), peers_class = sct_size_class((unsigned)peers);
  uintptr_t hash = (uintptr_t)caller / 4 + (uintptr_t)type / sizeof *type +
                   (uintptr_t)slot / sizeof *slot * 5 + (unsigned)size_class;
  struct sct_operation_entry **recent = &self->recent_operations[hash % SCT_RECENT_OPERATIONS];
  const struct sct_operation_entry *entry = *recent;
  if (__builtin_expect(!entry || entry->slot != slot || entry->type != type ||
                           entry->caller != caller || entry->size_class != size_class ||
                           entry->peers_class != peers_class,
                       0))
    *recent = sct_operation_look_up(self, slot, type, caller, size_class, peers_class);
  return *recent;
}

void sct_operations_book(struct sct_thread *self, const struct sct_slot *slot, int metric,
                         double amount);

/* `timer` is as for sct_reset_covers. */
void sct_operations_reset(int timer);

#endif
