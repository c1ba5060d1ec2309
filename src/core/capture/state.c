#include "core/capture/state.h"

#include "core/timers/slot_state.h"

#include <math.h>

int sct_taking_context_of(struct sct_taking *taking, int context) {
  if (context >= taking->request->contexts) return -1;
  const struct sct_context_group *group = &taking->request->groups[context];
  if (taking->contexts[context] >= 0 || group->presence == SCT_LEFT_OUT)
    return taking->contexts[context];
  const char *name = sct_context_entry(context)->name;
  int index = sct_profile_context(taking->profile, name, group->group);
  taking->profile->contexts.at[index].size = group->size;
  if (index == (int)taking->process->memberships.count)
    *SCT_PUSH(taking->process->memberships) = (struct sct_membership){index, group->rank};
  return taking->contexts[context] = index;
}

bool sct_taking_is_live(const struct sct_taking *taking, const struct sct_slot *slot) {
  if (slot->timer <= SCT_FIRST_RANGE) return !sct_timer_entry(slot->timer)->deleted;
  return sct_map_get(&taking->positions, (uint64_t)slot->timer, 0) >= 0;
}

/* Timers that were deleted, or that ran in another context, are no part of a path. */
const struct sct_slot *sct_taking_parent_of(const struct sct_taking *taking,
                                            const struct sct_slot *slot) {
  const struct sct_slot *parent =
      taking->request->nested && !sct_taking_cuts_off(taking, slot) ? slot->parent : NULL;
  while (parent && (parent->context != slot->context || !sct_taking_is_live(taking, parent)))
    parent = parent->parent;
  return parent;
}

int sct_taking_path_of(struct sct_taking *taking, const struct sct_slot *slot) {
  int context = sct_taking_context_of(taking, slot->context), path = SCT_NO_PATH;
  if (context < 0) return SCT_NO_PATH;
  taking->chain.count = 0;
  for (; slot; slot = sct_taking_parent_of(taking, slot)) {
    path = sct_map_get(&taking->path_of_slot, (uintptr_t)slot, 0);
    if (path != SCT_NO_PATH) break;
    *SCT_PUSH(taking->chain) = slot;
  }
  if (path == SCT_NO_PATH && context == 0 && taking->request->nested) path = taking->program;
  for (size_t i = taking->chain.count; i-- > 0;) {
    slot = taking->chain.at[i];
    path = sct_profile_path(taking->profile, context, path, sct_timer_entry(slot->timer)->name);
    if (taking->request->nested) sct_map_put(&taking->path_of_slot, (uintptr_t)slot, 0, path);
  }
  return path;
}

bool sct_taking_is_wanted(const struct sct_taking *taking, const struct sct_slot *slot) {
  int only = taking->request->timer;
  return sct_taking_is_live(taking, slot) && (only == SCT_EACH_ONE || only == slot->timer);
}

/* Plain threads get the numbers after OpenMP's. */
int sct_taking_reported_thread(const struct sct_taking *taking, int number) {
  return number > SCT_FIRST_PLAIN_THREAD ? number
                                         : taking->openmp_threads + SCT_FIRST_PLAIN_THREAD - number;
}

void sct_taking_add_value(struct sct_taking *taking, struct sct_row *row, struct sct_value value) {
  value.metric = sct_profile_metric(taking->profile, sct_registry_metric(value.metric));
  sct_values_add(&taking->profile->metrics, &row->values, &value);
}

int sct_taking_path_around(struct sct_taking *taking, const struct sct_slot *innermost) {
  while (innermost && !sct_taking_is_live(taking, innermost)) innermost = innermost->parent;
  if (!innermost) return taking->program;
  return sct_taking_is_wanted(taking, innermost) ? sct_taking_path_of(taking, innermost)
                                                 : SCT_NO_PATH;
}

struct sct_code sct_taking_code_at(struct sct_taking *taking, uintptr_t address, bool of_function) {
  if (!taking->objects.count) sct_list_loaded_objects(&taking->objects);
  return sct_taking_code_in(taking, sct_object_of(&taking->objects, address), address, of_function);
}

struct sct_code sct_taking_code_in(struct sct_taking *taking, struct sct_loaded_object *object,
                                   uintptr_t address, bool of_function) {
  if (!object) return (struct sct_code){0};
  uint64_t offset = address - object->bias;
  return (struct sct_code){
      .object = sct_intern(taking->profile, object->path),
      .build_id = sct_intern(taking->profile, *object->build_id ? object->build_id : NULL),
      .offset = of_function ? sct_function_start(object, offset) : offset,
      .hot_offset = offset};
}

void sct_taking_add_detail(struct sct_taking *taking, int path, struct sct_detail detail,
                           double seconds) {
  if (path == SCT_NO_PATH) return;
  detail.time = sct_ranking_of(seconds, taking->process->rank);
  *SCT_PUSH(taking->process->details) = (struct sct_detail_row){path, detail};
}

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

void sct_taking_book(struct sct_taking *taking, const struct sct_slot *slot,
                     struct sct_value value) {
  int last = taking->request->whole_run ? (int)taking->process->timers.count - 1 : -1;
  if (!slot && taking->program_slot)
    book_on_row(taking, taking->program_slot, taking->program, last, value);
  if (slot && sct_taking_is_wanted(taking, slot) && !slot->enclosed)
    book_on_row(taking, slot, sct_taking_path_of(taking, slot),
                sct_map_get(&taking->positions, (uint64_t)slot->timer, 0), value);
}
