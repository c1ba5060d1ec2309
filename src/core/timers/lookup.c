#include "core/timers/lookup.h"

#include "base/diagnostics.h"
#include "core/timers/registry.h"
#include "core/timers/reset.h"

static struct sct_slot_key key_of(const struct sct_slot *slot) {
  return (struct sct_slot_key){slot->parent, slot->timer, slot->thread_number, slot->context,
                               slot->enclosed};
}

/* Slots are aligned, so a flag fits beside the address. */
static uint64_t first_half(struct sct_slot_key key) { return (uintptr_t)key.parent + key.enclosed; }

static uint64_t second_half(struct sct_slot_key key) {
  return (uint64_t)key.timer << 40 | (uint64_t)key.context << 24 |
         ((uint64_t)key.thread_number & 0xffffff);
}

static struct sct_slot *new_slot(struct sct_thread *self, struct sct_slot_key key) {
  struct sct_slot *slot = sct_stable_next(&self->slots, sizeof *slot);
  if (!slot) return NULL;
  slot->generation = SCT_UNCACHED;
  sct_slot_forget_calls(slot);
  slot->stack = key.thread_number != SCT_SERIAL_PHASE;
  slot->enclosed = key.enclosed;
  slot->parent = key.parent;
  slot->thread = self;
  slot->timer = key.timer;
  slot->is_programs = key.timer != SCT_PROGRAM && key.timer != SCT_WORKER;
  slot->thread_number = key.thread_number;
  slot->context = (uint16_t)key.context;
  slot->depth = key.parent ? key.parent->depth + 1 : 0;
  struct sct_timer_entry *entry = sct_timer_entry(key.timer);
  slot->resets = entry->resets;
  if (key.parent && !SCT_LOAD(sct_timer_entry(key.parent->timer)->has_children))
    SCT_STORE(sct_timer_entry(key.parent->timer)->has_children, true);
  slot->index = sct_stable_publish(&self->slots);
  slot->next_of_timer = SCT_ACQUIRE(entry->slots);
  do slot->context_count_at_creation = (uint16_t)sct_stable_count(&sct_registry.contexts);
  while (!atomic_compare_exchange_weak(&entry->slots, &slot->next_of_timer, slot));
  return slot;
}

/* If there is no memory for the entry, the timer gets a twin slot later, and reports add both. */
void sct_slot_index(struct sct_thread *self, struct sct_slot *slot) {
  struct sct_slot_key key = key_of(slot);
  if (!slot->indexed)
    slot->indexed =
        sct_map_try_put(&self->slot_by_key, first_half(key), second_half(key), slot->index);
}

static struct sct_slot *known_slot(struct sct_thread *self, struct sct_slot_key key,
                                   struct sct_slot *recent) {
  uint64_t first = first_half(key), second = second_half(key);
  if (recent && recent->thread) {
    struct sct_slot_key own = key_of(recent);
    if (first_half(own) == first && second_half(own) == second) return recent;
    /* Most timers have one slot per thread, and never pay for an entry in the map. */
    sct_slot_index(self, recent);
  }
  int index = sct_map_get(&self->slot_by_key, first, second);
  return index < 0 ? NULL : sct_stable_at(&self->slots, index, sizeof(struct sct_slot));
}

/* A timer's first path is always kept, so memory grows only with the timers that there are. */
static bool has_room_for_path(struct sct_thread *self, const struct sct_slot *recent, int depth) {
  if (recent && !recent->thread) return true;
  if (self->further_paths < SCT_PATHS_OF_A_THREAD) {
    self->further_paths++;
    return true;
  }
  int most = SCT_SHARED_PATHS + (depth < SCT_SHALLOW_LEVELS ? SCT_SHALLOW_PATHS : 0);
  if (SCT_LOAD(sct_registry.shared_paths) < most) return ++sct_registry.shared_paths;
  int cut = SCT_LOAD(sct_registry.paths_cut_at);
  if (!cut)
    sct_warn("the program has more than %d call paths, so the deeper ones are listed at the top. "
             "Each timer's total is still exact",
             SCT_SHARED_PATHS);
  while ((!cut || depth < cut) &&
         !atomic_compare_exchange_weak(&sct_registry.paths_cut_at, &cut, depth))
    continue;
  return false;
}

struct sct_slot *sct_slot_for(struct sct_thread *self, struct sct_slot_key key,
                              struct sct_slot *recent) {
  struct sct_slot *slot = known_slot(self, key, recent);
  if (!slot && key.parent && key.timer != SCT_WORKER &&
      !has_room_for_path(self, recent, key.parent->depth + 1)) {
    key.parent = NULL;
    slot = known_slot(self, key, recent);
  }
  if (!slot) slot = new_slot(self, key);
  if (!slot) sct_warn("memory ran out, so some intervals are not timed; what exists goes on");
  return slot;
}

/* Whether a thread's interval lies within a serial one of the same timer is not checked on the hot
 * path. Instead each side uncaches the other's slots: a worker, when it looks its slot up, and
 * then the main thread at its next start or stop. Either side alone stays on the hot path. */
static bool is_enclosed(const struct sct_thread *self, struct sct_timer_entry *entry, int context) {
  bool in_openmp = self->thread_number != SCT_FIRST_PLAIN_THREAD;
  if (in_openmp && !SCT_LOAD(entry->cached_by_team)) SCT_STORE(entry->cached_by_team, true);
  struct sct_slot *serial = SCT_ACQUIRE(entry->serial);
  if (!serial) return false;
  if (in_openmp && !(SCT_LOAD(serial->generation) & SCT_UNCACHED)) sct_slot_uncache(serial);
  return sct_slot_is_running(serial) && serial->context == context;
}

void sct_serial_phase_changed(struct sct_timer_entry *entry) {
  if (!SCT_LOAD(entry->cached_by_team)) return;
  SCT_STORE(entry->cached_by_team, false);
  SCT_EACH_SLOT (slot, entry)
    if (slot->thread_number >= 0 && !(SCT_LOAD(slot->generation) & SCT_UNCACHED))
      sct_slot_uncache(slot);
}

struct sct_slot *sct_slot_for_start(struct sct_thread *self, int timer, int thread_number,
                                    int context, uint32_t generation) {
  struct sct_timer_entry *entry = sct_timer_entry(timer);
  struct sct_slot_key key = {.timer = timer, .thread_number = thread_number, .context = context};
  bool serial = thread_number == SCT_SERIAL_PHASE;
  struct sct_slot *top = NULL, *recent = self->cache[timer];
  if (sct_records_paths()) {
    top = SCT_LOAD(self->stacks[!serial].top);
    key.parent = top || serial ? top : SCT_ACQUIRE(self->below->top);
    if (key.parent && key.parent->depth + 1 >= SCT_MAX_DEPTH) {
      sct_misuse("timer \"%.80s\" is nested more than %d deep, so it is listed at the top; is a "
                 "sct_stop missing?",
                 entry->name, SCT_MAX_DEPTH);
      key.parent = NULL;
      generation += SCT_UNCACHED;
    } else {
      generation += SCT_NESTED;
    }
  } else if (self->counting) {
    generation += SCT_STACKED;
  }
  key.enclosed = !serial && is_enclosed(self, entry, context);
  struct sct_slot *slot = sct_slot_for(self, key, recent);
  if (!slot) return NULL;
  slot->phase = (uint16_t)sct_hot.ask_phase();
  slot->outer = top;
  /* Before the look at resets and deletions, which uncache the slot after they have counted. */
  slot->generation = generation;
  if (entry->deleted || sct_is_paused() || slot->parent != key.parent) sct_slot_uncache(slot);
  sct_carry_out_reset(slot);
  if (recent != slot && recent->thread && recent->thread_number == thread_number &&
      recent->context == context && SCT_LOAD(recent->resets) == SCT_LOAD(slot->resets))
    SCT_STORE(slot->last, SCT_LOAD(recent->last));
  if (serial) {
    SCT_RELEASE(entry->serial, slot);
    sct_serial_phase_changed(entry);
  }
  return slot;
}
