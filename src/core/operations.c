#include "core/operations.h"

#include "base/diagnostics.h"

struct sct_operation_entry *sct_operation_look_up(struct sct_thread *self,
                                                  const struct sct_slot *slot,
                                                  const struct sct_operation_type *type,
                                                  int size_class, int peers_class) {
  /* Addresses leave their top 16 bits free. */
  uint64_t first = (uintptr_t)slot ^ (uint64_t)size_class << 56;
  uint64_t second = (uintptr_t)type ^ (uint64_t)peers_class << 56;
  int index = sct_map_get(&self->operation_by_key, first, second);
  if (index >= 0) return sct_operation_entry(self, index);
  struct sct_operation_entry *entry = sct_stable_next(&self->operations, sizeof *entry);
  index = sct_stable_count(&self->operations);
  if (!entry || !sct_map_try_put(&self->operation_by_key, first, second, index)) {
    sct_warn("memory ran out, so some MPI calls are not listed; their time still counts");
    return NULL;
  }
  *entry = (struct sct_operation_entry){.slot = slot,
                                        .type = type,
                                        .size_class = size_class,
                                        .peers_class = peers_class,
                                        .metric = peers_class << 8 | size_class};
  sct_stable_publish(&self->operations);
  return entry;
}

void sct_operations_book(struct sct_thread *self, const struct sct_slot *slot, int metric,
                         double amount) {
  /* The two classes have a byte each in the key. */
  struct sct_operation_entry *entry =
      sct_operation_look_up(self, slot, NULL, metric & 0xff, metric >> 8);
  if (!entry) return;
  SCT_ADD(entry->all.amount, amount);
  SCT_ADD(entry->all.calls, 1);
}

void sct_operations_reset(int timer) {
  SCT_EACH_THREAD (thread) {
    for (int i = 0; i < sct_stable_count(&thread->operations); i++) {
      struct sct_operation_entry *entry = sct_operation_entry(thread, i);
      int owner = entry->slot ? entry->slot->timer : SCT_PROGRAM;
      if (timer == SCT_EVERY_TIMER ? owner == SCT_PROGRAM : owner != timer) continue;
      SCT_STORE(entry->voided.calls, SCT_LOAD(entry->all.calls));
      SCT_STORE(entry->voided.bytes, SCT_LOAD(entry->all.bytes));
      SCT_STORE(entry->voided.ticks, SCT_LOAD(entry->all.ticks));
      SCT_STORE(entry->voided.amount, SCT_LOAD(entry->all.amount));
    }
  }
}
