#include "core/operations.h"

#include "base/diagnostics.h"

static struct sct_operation_entry *entry_for(struct sct_thread *self,
                                             const struct sct_operation_entry *key) {
  /* Addresses leave their top 16 bits free. */
  uint64_t first = (uintptr_t)key->slot ^ (uint64_t)key->size_class << 56;
  uint64_t second = (uintptr_t)key->type ^ (uint64_t)key->peers_class << 56;
  int index = sct_map_get(&self->operation_by_key, first, second);
  if (index >= 0) return sct_operation_entry(self, index);
  struct sct_operation_entry *entry = sct_stable_next(&self->operations, sizeof *entry);
  index = sct_stable_count(&self->operations);
  if (!entry || !sct_map_try_put(&self->operation_by_key, first, second, index)) {
    sct_warn("memory ran out, so some MPI calls are not listed; their time still counts");
    return NULL;
  }
  *entry = *key;
  sct_stable_publish(&self->operations);
  return entry;
}

void sct_operations_book(struct sct_thread *self, const struct sct_operation_type *type,
                         uint64_t bytes, int peers, uint64_t ticks) {
  const struct sct_operation_entry key = {.slot = sct_thread_innermost(self),
                                          .type = type,
                                          .size_class = sct_size_class(bytes),
                                          .peers_class =
                                              sct_size_class(peers > 0 ? (uint64_t)peers : 0)};
  struct sct_operation_entry *entry = entry_for(self, &key);
  if (!entry) return;
  SCT_ADD(entry->calls, 1);
  SCT_ADD(entry->bytes, bytes);
  SCT_ADD(entry->ticks, ticks);
}

void sct_operations_reset(int timer) {
  SCT_EACH_THREAD (thread) {
    for (int i = 0; i < sct_stable_count(&thread->operations); i++) {
      struct sct_operation_entry *entry = sct_operation_entry(thread, i);
      if (!entry->slot || (timer != SCT_EVERY_TIMER && entry->slot->timer != timer)) continue;
      SCT_STORE(entry->calls, 0);
      SCT_STORE(entry->bytes, 0);
      SCT_STORE(entry->ticks, 0);
    }
  }
}
