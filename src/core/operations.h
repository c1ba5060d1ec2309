/* The MPI and OpenSHMEM calls of each thread, by timer, function and size. */
#ifndef SCT_CORE_OPERATIONS_H
#define SCT_CORE_OPERATIONS_H

#include "core/thread.h"

struct sct_operation_entry {
  const struct sct_slot *slot; /* the innermost open timer, or NULL */
  const struct sct_operation_type *type;
  int size_class, peers_class;
  _Atomic uint64_t calls, bytes, ticks;
};

static inline struct sct_operation_entry *sct_operation_entry(const struct sct_thread *thread,
                                                              int index) {
  return sct_stable_at(&thread->operations, index, sizeof(struct sct_operation_entry));
}

void sct_operations_book(struct sct_thread *self, const struct sct_operation_type *type,
                         uint64_t bytes, int peers, uint64_t ticks);

enum { SCT_EVERY_TIMER = -3 };
void sct_operations_reset(int timer);

#endif
