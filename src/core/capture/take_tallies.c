/* The operations, call sites and bookings of a capture. */
#include "core/capture/state.h"
#include "core/timers/tallies.h"

#include <math.h>

/* In a worker row, since SCT 1.0's rows show only what their own thread has counted. */
static void take_count(struct sct_taking *taking, const struct sct_thread *thread,
                       const struct sct_slot *slot, struct sct_value value) {
  int path = !slot                                ? taking->program
             : sct_taking_is_wanted(taking, slot) ? sct_taking_path_of(taking, slot)
                                                  : SCT_NO_PATH;
  if (path == SCT_NO_PATH) return;
  int number = sct_taking_reported_thread(taking, thread->thread_number > 0 ? thread->thread_number
                                                                            : thread->plain_number);
  if (number >= taking->process->threads) taking->process->threads = number + 1;
  struct sct_row *row = SCT_PUSH(taking->process->worker_rows);
  *row = (struct sct_row){.path = path, .timer = -1, .thread = number, .min = NAN, .max = NAN};
  sct_taking_add_value(taking, row, value);
}

static void take_booking(struct sct_taking *taking, const struct sct_thread *thread,
                         const struct sct_operation_entry *entry) {
  if (entry->all.calls == entry->voided.calls) return;
  struct sct_value value =
      sct_value_of(sct_booked_metric(entry), entry->all.amount - entry->voided.amount);
  if (sct_registry_metric(value.metric)->origin == SCT_FROM_PROGRAM)
    take_count(taking, thread, entry->key.slot, value);
  else if (value.metric != SCT_UNLISTED_TIME || taking->request->nested)
    sct_taking_book(taking, entry->key.slot, value);
}

static void take_operation(struct sct_taking *taking, const struct sct_operation_entry *entry) {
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
    for (int i = 0; i < sct_stable_count(&thread->operations); i++) {
      const struct sct_operation_entry *entry = sct_operation_entry(thread, i);
      if (entry->key.type)
        take_operation(taking, entry);
      else
        take_booking(taking, thread, entry);
    }
}
