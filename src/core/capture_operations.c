/* The operations, call sites and bookings of a capture. */
#include "core/operations.h"
#include "core/slot_state.h"
#include "core/taking.h"

#include <math.h>

/* Sorting joins this row to the slot's own. */
static void book_on_row(struct sct_taking *taking, const struct sct_slot *slot, int path, int timer,
                        struct sct_value value) {
  if (path == SCT_NO_PATH || !sct_slot_state_of(slot).calls) return;
  struct sct_row *row = SCT_PUSH(taking->process->rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = sct_taking_reported_thread(taking, slot->thread_number),
                          .min = NAN,
                          .max = NAN};
  sct_taking_add_value(taking, row, value);
}

static void take_booking(struct sct_taking *taking, const struct sct_operation_entry *entry) {
  if (entry->all.calls == entry->voided.calls) return;
  struct sct_value value = sct_value_of(entry->metric, entry->all.amount - entry->voided.amount);
  for (const struct sct_slot *open = entry->slot; open; open = open->parent)
    if (sct_taking_is_wanted(taking, open) && !open->enclosed)
      book_on_row(taking, open, sct_taking_path_of(taking, open),
                  sct_map_get(&taking->positions, (uint64_t)open->timer, 0), value);
  int timer = taking->request->whole_run ? (int)taking->process->timers.count - 1 : -1;
  if (taking->program_slot)
    book_on_row(taking, taking->program_slot, taking->program, timer, value);
}

static void take_operation(struct sct_taking *taking, const struct sct_operation_entry *entry) {
  if (!entry->type) {
    take_booking(taking, entry);
    return;
  }
  const struct sct_slot *slot = entry->slot;
  while (slot && !sct_taking_is_live(taking, slot)) slot = slot->parent;
  uint64_t voided_calls = entry->voided.calls, voided_bytes = entry->voided.bytes,
           voided_ticks = entry->voided.ticks, calls = entry->all.calls - voided_calls;
  if (!calls || (slot && !sct_taking_is_wanted(taking, slot))) return;
  struct sct_operation_row row = {
      .path = slot ? sct_taking_path_of(taking, slot) : taking->program,
      .name = sct_intern(taking->profile, entry->type->name),
      .role = sct_intern(taking->profile, entry->type->role),
      .runtime = sct_intern(taking->profile, entry->type->runtime),
      .bin = {entry->size_class, entry->peers_class, calls,
              (double)(entry->all.bytes - voided_bytes),
              (double)(entry->all.ticks - voided_ticks) * taking->tick}};
  if (row.path == SCT_NO_PATH) return;
  *SCT_PUSH(taking->process->operations) = row;
  struct sct_detail site = {.kind = SCT_CALL_SITE,
                            .operation = row.name,
                            .rest = !entry->caller,
                            .calls = calls,
                            .bytes = row.bin.bytes};
  /* A return address may belong to the next line. */
  if (entry->caller) site.code = sct_taking_code_at(taking, (uintptr_t)entry->caller - 1, false);
  sct_taking_add_detail(taking, row.path, site, row.bin.time);
}

void sct_take_operations(struct sct_taking *taking) {
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->operations); i++)
      take_operation(taking, sct_operation_entry(thread, i));
}
