#include "core/capture/state.h"

#include "core/timers/slot_state.h"

#include <math.h>

int sct_capture_context_of(struct sct_capture_state *capture, int context) {
  if (context >= capture->request->contexts) return -1;
  const struct sct_context_group *group = &capture->request->groups[context];
  if (capture->contexts[context] >= 0 || group->presence == SCT_LEFT_OUT)
    return capture->contexts[context];
  const char *name = sct_context_entry(context)->name;
  int index = sct_profile_context(capture->profile, name, group->group);
  capture->profile->contexts.at[index].size = group->size;
  if (index == (int)capture->process->memberships.count)
    *SCT_PUSH(capture->process->memberships) = (struct sct_membership){index, group->rank};
  return capture->contexts[context] = index;
}

bool sct_capture_is_live(const struct sct_capture_state *capture, const struct sct_slot *slot) {
  if (sct_slot_is_range(slot)) return !sct_timer_entry(slot->timer)->deleted;
  return sct_map_get(&capture->positions, (uint64_t)slot->timer, 0) >= 0;
}

/* Timers that were deleted, or that ran in another context, are no part of a path. */
const struct sct_slot *sct_capture_parent_of(const struct sct_capture_state *capture,
                                             const struct sct_slot *slot) {
  const struct sct_slot *parent =
      capture->request->nested && !sct_capture_cuts_off(capture, slot) ? slot->parent : NULL;
  while (parent && (parent->context != slot->context || !sct_capture_is_live(capture, parent)))
    parent = parent->parent;
  return parent;
}

int sct_capture_path_of(struct sct_capture_state *capture, const struct sct_slot *slot) {
  int context = sct_capture_context_of(capture, slot->context), path = SCT_NO_PATH;
  if (context < 0) return SCT_NO_PATH;
  capture->chain.count = 0;
  for (; slot; slot = sct_capture_parent_of(capture, slot)) {
    path = sct_map_get(&capture->path_of_slot, (uintptr_t)slot, 0);
    if (path != SCT_NO_PATH) break;
    *SCT_PUSH(capture->chain) = slot;
  }
  if (path == SCT_NO_PATH && context == 0 && capture->request->nested) path = capture->program;
  for (size_t i = capture->chain.count; i-- > 0;) {
    slot = capture->chain.at[i];
    path = sct_profile_path(capture->profile, context, path, sct_timer_entry(slot->timer)->name);
    if (capture->request->nested) sct_map_put(&capture->path_of_slot, (uintptr_t)slot, 0, path);
  }
  return path;
}

bool sct_capture_is_wanted(const struct sct_capture_state *capture, const struct sct_slot *slot) {
  int only = capture->request->timer;
  return sct_capture_is_live(capture, slot) && (only == SCT_EACH_ONE || only == slot->timer);
}

/* Plain threads get the numbers after OpenMP's. */
int sct_capture_reported_thread(const struct sct_capture_state *capture, int number) {
  return number > SCT_FIRST_PLAIN_THREAD
             ? number
             : capture->openmp_threads + SCT_FIRST_PLAIN_THREAD - number;
}

void sct_capture_add_value(struct sct_capture_state *capture, struct sct_row *row,
                           struct sct_value value) {
  value.metric = sct_profile_metric(capture->profile, sct_registry_metric(value.metric));
  sct_values_add(&capture->profile->metrics, &row->values, &value);
}

int sct_capture_path_around(struct sct_capture_state *capture, const struct sct_slot *innermost) {
  while (innermost && !sct_capture_is_live(capture, innermost)) innermost = innermost->parent;
  if (!innermost) return capture->program;
  return sct_capture_is_wanted(capture, innermost) ? sct_capture_path_of(capture, innermost)
                                                   : SCT_NO_PATH;
}

/* Sorting joins this row to the slot's own. */
static void book_on_row(struct sct_capture_state *capture, const struct sct_slot *slot, int path,
                        int timer, struct sct_value value) {
  if (path == SCT_NO_PATH || !sct_slot_state_of(slot).calls) return;
  struct sct_row *row = SCT_PUSH(capture->process->rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = sct_capture_reported_thread(capture, slot->thread_number),
                          .min = NAN,
                          .max = NAN};
  sct_capture_add_value(capture, row, value);
}

void sct_capture_book(struct sct_capture_state *capture, const struct sct_slot *slot,
                      struct sct_value value) {
  int last = capture->request->whole_run ? (int)capture->process->timers.count - 1 : -1;
  if (!slot && capture->program_slot)
    book_on_row(capture, capture->program_slot, capture->program, last, value);
  if (slot && sct_capture_is_wanted(capture, slot) && !slot->enclosed)
    book_on_row(capture, slot, sct_capture_path_of(capture, slot),
                sct_map_get(&capture->positions, (uint64_t)slot->timer, 0), value);
}

struct sct_code sct_capture_code(struct sct_capture_state *capture, const struct sct_tally *tally,
                                 uintptr_t address) {
  if (!capture->objects.count) sct_list_loaded_objects(&capture->objects);
  const struct sct_loaded_object *object = tally->unloaded;
  if (!object) object = sct_object_of(&capture->objects, address);
  if (!object) return (struct sct_code){0};
  return (struct sct_code){
      .object = sct_intern(capture->profile, object->path),
      .build_id = sct_intern(capture->profile, *object->build_id ? object->build_id : NULL),
      .offset = address - object->bias,
      .hot_offset = address - object->bias};
}

struct sct_code sct_capture_function(struct sct_capture_state *capture,
                                     const struct sct_tally *tally) {
  struct sct_code code = sct_capture_code(capture, tally, (uintptr_t)tally->key.place);
  if (code.object)
    code.offset -=
        tally->key.variant < 0 ? code.offset % capture->grain : (uint64_t)tally->key.variant;
  return code;
}
