/* The MPI and OpenSHMEM calls of each thread, by timer, function and size; and the amounts that
 * it has booked on timers, its own or not. */
#ifndef SCT_CORE_OPERATIONS_H
#define SCT_CORE_OPERATIONS_H

#include "core/thread.h"

struct sct_operation_entry {
  const struct sct_slot *slot;           /* the innermost open timer, or NULL */
  const struct sct_operation_type *type; /* NULL for a booking */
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
                                                  int size_class, int peers_class);

/* The same for a call that the thread makes now. Programs repeat few calls, so most are recent. */
static inline struct sct_operation_entry *sct_operation_for(struct sct_thread *self,
                                                            const struct sct_operation_type *type,
                                                            uint64_t bytes, int peers) {
  const struct sct_slot *slot = sct_thread_innermost(self);
  int size_class = sct_size_class(bytes), peers_class = sct_size_class((unsigned)peers);
  uintptr_t hash =
      (uintptr_t)type / sizeof *type + (uintptr_t)slot / sizeof *slot * 5 + (unsigned)size_class;
  struct sct_operation_entry **recent = &self->recent_operations[hash % SCT_RECENT_OPERATIONS];
  const struct sct_operation_entry *entry = *recent;
  if (__builtin_expect(!entry || entry->slot != slot || entry->type != type ||
                           entry->size_class != size_class || entry->peers_class != peers_class,
                       0))
    *recent = sct_operation_look_up(self, slot, type, size_class, peers_class);
  return *recent;
}

void sct_operations_book(struct sct_thread *self, const struct sct_slot *slot, int metric,
                         double amount);

/* For a handle, for SCT_EVERY_TIMER, or for SCT_PROGRAM: the calls outside all timers. */
enum { SCT_EVERY_TIMER = INT32_MIN };
void sct_operations_reset(int timer);

#endif
