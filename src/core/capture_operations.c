/* The operations, call sites and bookings of a capture. */
#include "core/operations.h"
#include "core/taking.h"

#include <math.h>

static void take_booking(struct sct_taking *taking, const struct sct_operation_entry *entry) {
  if (entry->all.calls == entry->voided.calls) return;
  struct sct_value value =
      sct_value_of(sct_booked_metric(entry), entry->all.amount - entry->voided.amount);
  for (const struct sct_slot *open = entry->key.slot; open; open = open->parent)
    sct_taking_book(taking, open, value);
  sct_taking_book(taking, NULL, value);
}

static void take_operation(struct sct_taking *taking, const struct sct_operation_entry *entry) {
  if (!entry->key.type) {
    take_booking(taking, entry);
    return;
  }
  uint64_t voided_calls = entry->voided.calls, voided_bytes = entry->voided.bytes,
           voided_ticks = entry->voided.ticks, calls = entry->all.calls - voided_calls;
  if (!calls) return;
  struct sct_operation_row row = {
      .path = sct_taking_path_around(taking, entry->key.slot),
      .name = sct_intern(taking->profile, entry->key.type->name),
      .role = sct_intern(taking->profile, entry->key.type->role),
      .runtime = sct_intern(taking->profile, entry->key.type->runtime),
      .bin = {entry->key.size_class, entry->key.peers_class, calls,
              (double)(entry->all.bytes - voided_bytes),
              (double)(entry->all.ticks - voided_ticks) * taking->tick}};
  if (row.path == SCT_NO_PATH) return;
  *SCT_PUSH(taking->process->operations) = row;
  struct sct_detail site = {.kind = SCT_CALL_SITE,
                            .operation = row.name,
                            .rest = !entry->key.caller,
                            .calls = calls,
                            .bytes = row.bin.bytes};
  /* A return address may belong to the next line. */
  if (entry->key.caller)
    site.code = sct_taking_code_at(taking, (uintptr_t)entry->key.caller - 1, false);
  sct_taking_add_detail(taking, row.path, site, row.bin.time);
}

void sct_take_operations(struct sct_taking *taking) {
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->operations); i++)
      take_operation(taking, sct_operation_entry(thread, i));
}
