#include "core/timers/slow_path.h"

#include "base/diagnostics.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/metrics/readings.h"
#include "core/runtimes/corrections.h"
#include "core/timers/lookup.h"
#include "core/timers/nvtx.h"
#include "core/timers/reset.h"
#include "core/timers/side_door.h"
#include "core/timers/unlisted.h"
#include "sources/clock.h"

static const char *name_of(const struct sct_slot *slot) {
  return sct_timer_entry(slot->timer)->name;
}

static uint32_t bits_of(const struct sct_slot *slot) {
  return SCT_LOAD(slot->generation) - SCT_LOAD(sct_registry.generation);
}

struct sct_slot *sct_running_slot(const struct sct_thread *self, int timer) {
  if (!self || (unsigned)timer >= self->cache_size) return NULL;
  return sct_slot_is_running(self->cache[timer]) ? self->cache[timer] : NULL;
}

/* What the hot path would have accepted, had the clock or the counters let it. */
static struct sct_slot *cached_slot(const struct sct_thread *self, int timer) {
  if (!self || (unsigned)timer >= self->cache_size) return NULL;
  struct sct_slot *slot = self->cache[timer];
  uint32_t bits = bits_of(slot);
  bool current =
      bits == 0 || bits == SCT_STACKED || (bits == SCT_NESTED && sct_slot_fits_stack(self, slot));
  return current && !sct_slot_is_running(slot) && slot->phase == sct_hot.ask_phase() ? slot : NULL;
}

/* NULL if there is nothing to start. */
static struct sct_slot *look_up(int timer) {
  /* A calibration must not count as the program's calls, whatever other threads change. */
  if (sct_hot.thread && sct_hot.thread->own_events.trial_slot)
    return sct_hot.thread->own_events.trial_slot;
  /* First, so that a change from here on makes the slot stale. */
  uint32_t generation = sct_registry.generation;
  if (!sct_checked_timer(timer, "sct_start")) return NULL;
  struct sct_thread *self = sct_thread_self();
  if (!self) return NULL;
  if (!sct_thread_make_room(self, timer)) {
    sct_warn("memory ran out, so a thread cannot use more timers; what exists goes on");
    return NULL;
  }
  SCT_STORE(self->has_timed, true);
  sct_growth_before_start(self);
  int thread_number = sct_thread_number(self), context = sct_registry.context;
  struct sct_slot *running = sct_running_slot(self, timer);
  for (struct sct_slot *outer = running; outer; outer = outer->shadowed) {
    if (outer->thread_number != thread_number || outer->context != context) continue;
    running->recursion++;
    SCT_STORE(running->reentered, true);
    sct_slot_uncache(running);
    return NULL;
  }
  struct sct_slot *slot = sct_slot_for_start(self, timer, thread_number, context, generation);
  if (!slot) return NULL;
  slot->shadowed = running;
  if (running) sct_slot_uncache(slot);
  return self->cache[timer] = slot;
}

static bool reads_events(const struct sct_thread *self) {
  return self->reads_events || sct_events_are_on();
}

static void read_at_start(struct sct_thread *self, struct sct_slot *slot) {
  if (!self->reads_events) sct_thread_read_events(self);
  if (!self->own_events.calibrated)
    sct_own_events_calibrate(slot, sct_start_slowly, sct_stop_slowly);
  sct_readings_prepare(slot);
  bool reads = sct_readings_take_turn(slot);
  if (reads) sct_thread_read_events(self);
  sct_own_events_owe(self, reads ? SCT_INSIDE_PAIR : SCT_UNREAD_PAIR);
}

static bool shows_in_nvtx(const struct sct_slot *slot) {
  return SCT_LOAD(sct_nvtx_is_on) && slot != slot->thread->own_events.trial_slot;
}

void sct_start_slowly(int timer) {
  struct sct_slot *slot = cached_slot(sct_hot.thread, timer);
  if (!slot && !(slot = look_up(timer))) return;
  struct sct_thread *self = slot->thread;
  sct_book_awaited(self);
  if (shows_in_nvtx(slot)) sct_nvtx_begin(slot);
  if (reads_events(self)) read_at_start(self, slot);
  if (SCT_LOAD(self->state) != SCT_STATE_USEFUL) sct_thread_settle(self, sct_now());
  bool on_stack = SCT_LOAD(slot->generation) & (SCT_NESTED | SCT_STACKED);

  /* Events grow unannounced, and a slot that is on no stack could not be found later. */
  if (self->reads_events || (self->counting && !on_stack)) {
    sct_readings_mark_open(self);
    sct_readings_mark(slot);
  }
  if (on_stack) sct_slot_push(self, slot);
  sct_thread_open_hot_path(self);
  sct_slot_begin_slowly(slot, sct_now());
}

/* Timers that still run inside the slot leave the stack with it. They go on counting, but what
 * starts from now on is not theirs, as they may never be stopped. */
static void take_off_stack(struct sct_thread *self, struct sct_slot *slot, bool quietly) {
  struct sct_stack *stack = &self->stacks[slot->stack];
  for (struct sct_slot *inner = SCT_LOAD(stack->top); inner != slot; inner = inner->outer) {
    sct_slot_uncache(inner);
    sct_readings_mark(inner);
    if (!(atomic_fetch_and(&inner->generation, ~(uint32_t)(SCT_NESTED | SCT_STACKED)) & SCT_NESTED))
      continue;
    SCT_STORE(inner->outlived_parent, true);
    if (!quietly && sct_registry.nested)
      sct_misuse(
          "timer \"%.80s\" stopped while \"%.80s\", which started inside it, still runs; "
          "that one counts on until it is stopped, and the tree is approximate. Stop it first",
          name_of(slot), name_of(inner));
  }
  SCT_RELEASE(stack->top, slot->outer);
}

static bool started_before_switch(const struct sct_slot *slot) {
  uint32_t generation = SCT_LOAD(slot->generation) / SCT_GENERATION_STEP * SCT_GENERATION_STEP;
  uint32_t current = sct_registry.generation;
  return current - generation > current - sct_registry.switched;
}

static void stop_slot(struct sct_thread *self, struct sct_slot *slot, uint64_t now, bool quietly) {
  if (bits_of(slot) > SCT_STACKED && slot != self->own_events.trial_slot) sct_carry_out_reset(slot);
  if (reads_events(self) && !sct_readings_skip_events(slot)) {
    sct_thread_read_events(self);
    sct_own_events_owe(self, SCT_OUTSIDE_PAIR);
  }
  if (SCT_LOAD(self->state) != SCT_STATE_USEFUL) sct_thread_settle(self, now);
  sct_book_awaited(self);
  bool lacks_path = SCT_LOAD(slot->generation) & SCT_NESTED && slot->outer && !slot->parent;
  if (SCT_LOAD(slot->generation) & (SCT_NESTED | SCT_STACKED)) take_off_stack(self, slot, quietly);
  int64_t before = SCT_LOAD(slot->sum);
  sct_slot_end_slowly(slot, now);
  if (lacks_path) sct_unlisted_call(self, slot->outer, SCT_LOAD(slot->sum) - before);
  if (shows_in_nvtx(slot)) sct_nvtx_end(slot);
  if (bits_of(slot) <= SCT_STACKED || slot == self->own_events.trial_slot) return;

  if (slot->shadowed) self->cache[slot->timer] = slot->shadowed;
  slot->shadowed = NULL;
  slot->recursion = 0;
  SCT_STORE(slot->reentered, false);
  SCT_STORE(slot->outlived_parent, false);
  if (slot->thread_number == SCT_SERIAL_PHASE)
    sct_serial_phase_changed(sct_timer_entry(slot->timer));
  if (!quietly && started_before_switch(slot))
    sct_misuse(
        "the context changed while timer \"%.80s\" ran, so the interval counts in \"%.80s\", "
        "where it started; stop timers before switching",
        name_of(slot), sct_context_entry(slot->context)->name);
}

void sct_stop_slowly(int timer) {
  struct sct_thread *self = sct_hot.thread;
  struct sct_slot *slot = sct_running_slot(self, timer);
  if (slot && slot->recursion) {
    slot->recursion--;
  } else if (slot) {
    uint64_t now = sct_now();
    stop_slot(self, slot, now,
              bits_of(slot) > SCT_STACKED && !sct_checked_timer(timer, "sct_stop"));
  } else if (sct_checked_timer(timer, "sct_stop")) {
    sct_misuse("timer \"%.80s\" is stopped but is not running on this thread, so the stop is "
               "ignored; call sct_start first",
               sct_timer_entry(timer)->name);
  }
}

void sct_stop_timer(struct sct_thread *self, int timer, uint64_t now) {
  for (struct sct_slot *slot; (slot = sct_running_slot(self, timer));)
    stop_slot(self, slot, now, true);
}

void sct_stop_everything(struct sct_thread *self) {
  uint64_t now = sct_now();
  for (int stack = 1; stack >= 0; stack--)
    for (struct sct_slot *top; (top = SCT_LOAD(self->stacks[stack].top));)
      sct_stop_timer(self, top->timer, now);
  SCT_EACH_LIVE_TIMER (timer) {
    if ((unsigned)timer >= self->cache_size) break;
    sct_stop_timer(self, timer, now);
  }
}

void sct_own_slot_begin(struct sct_slot *slot, uint64_t now) {
  if (!slot || sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);
  sct_readings_mark(slot);
  sct_slot_begin_slowly(slot, now);
}

void sct_own_slot_end(struct sct_slot *slot, uint64_t now) {
  if (!slot || !sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);

  sct_slot_end_slowly(slot, now);
}
