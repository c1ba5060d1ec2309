#include "core/timers/tallies.h"

#include "base/diagnostics.h"
#include "core/timers/reset.h"

static bool has_room_for_call_sites(const struct sct_thread *self) {
  return sct_stable_count(&self->operations) < SCT_MOST_CALL_SITE_ENTRIES;
}

/* One line may call several functions, through a pointer. -1 if there is no room for a new site. */
static int call_site_number(struct sct_thread *self, const struct sct_operation_type *type,
                            const void *caller) {
  struct sct_map *sites = &self->call_site_by_key;
  int site = sct_map_get(sites, (uintptr_t)type, (uintptr_t)caller);
  if (site >= 0 || !has_room_for_call_sites(self)) return site;
  site = (int)sites->count;
  return sct_map_try_put(sites, (uintptr_t)type, (uintptr_t)caller, site) ? site : -1;
}

struct sct_operation_entry *sct_operation_look_up(struct sct_thread *self,
                                                  struct sct_operation_key key) {
  int site = key.caller ? call_site_number(self, key.type, key.caller) : -1;
  /* Addresses leave their top 16 bits free, and that of a type is never odd. */
  uint64_t first = (uintptr_t)key.slot ^ (uint64_t)key.size_class << 56,
           peers = (uint64_t)key.peers_class << 56;
  uint64_t second = (2 * (uint64_t)site + 1) ^ peers;
  int index = site >= 0 ? sct_map_get(&self->operation_by_key, first, second) : -1;
  if (index < 0 && (site < 0 || !has_room_for_call_sites(self))) {
    key.caller = NULL;
    second = (uintptr_t)key.type ^ peers;
    index = sct_map_get(&self->operation_by_key, first, second);
  }
  if (index >= 0) return sct_operation_entry(self, index);
  struct sct_operation_entry *entry = sct_stable_next(&self->operations, sizeof *entry);
  index = sct_stable_count(&self->operations);
  if (!entry || !sct_map_try_put(&self->operation_by_key, first, second, index)) {
    sct_warn("memory ran out, so some MPI calls are not listed; their time still counts");
    return NULL;
  }
  *entry = (struct sct_operation_entry){.key = key};
  sct_stable_publish(&self->operations);
  return entry;
}

void sct_operations_book(struct sct_thread *self, const struct sct_slot *slot, int metric,
                         double amount) {
  /* The two classes have a byte each in the key. */
  struct sct_operation_key key = {
      .slot = slot, .size_class = metric & 0xff, .peers_class = metric >> 8};
  struct sct_operation_entry *entry = sct_operation_for(self, key);
  if (!entry) return;
  SCT_ADD(entry->all.amount, amount);
  SCT_ADD(entry->all.calls, 1);
}

void sct_operations_reset(int timer) {
  SCT_EACH_THREAD (thread) {
    for (int i = 0; i < sct_stable_count(&thread->operations); i++) {
      struct sct_operation_entry *entry = sct_operation_entry(thread, i);
      if (!sct_reset_covers(timer, entry->key.slot)) continue;
      SCT_STORE(entry->voided.calls, SCT_LOAD(entry->all.calls));
      SCT_STORE(entry->voided.bytes, SCT_LOAD(entry->all.bytes));
      SCT_STORE(entry->voided.ticks, SCT_LOAD(entry->all.ticks));
      SCT_STORE(entry->voided.amount, SCT_LOAD(entry->all.amount));
    }
  }
}
