/* The ranges that are open on each thread, whichever interface marked them. */
#include "core/timers/ranges.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/timers/range_calls.h"
#include "core/timers/reset.h"

enum { MOST_OPEN = 128, FIRST_OPEN = 1, GUESSES = 4096 };

/* Their addresses stand for the stacks of the ranges that are not pushed. */
static const char routines, started;

struct open_range {
  struct sct_range_name *name;
  const void *stack;
  uint64_t repeats;           /* a push that lacks its pop in a loop must not fill the list */
  struct sct_range_call call; /* has no slot in a recursion, whose outermost call has the time */
};

struct sct_open_ranges {
  struct open_range *top; /* the first of `at` is none, so that there always is a top */
  /* The innermost call with a slot, if it is only counted. All inside such a call are, too. */
  struct sct_slot *untimed;
  uint64_t overflow; /* ranges that are open beyond the list */
  struct open_range at[FIRST_OPEN + MOST_OPEN];
  struct sct_slot *guesses[GUESSES]; /* by name and caller, for a routine with several callers */
  struct sct_range_names names;
};

__attribute__((noinline)) static struct sct_thread *prepare_thread(void) {
  SCT_GUARD;
  struct sct_thread *self = sct_thread_self();
  if (!self) return NULL;
  struct timespec step = {0};
  clock_getres(CLOCK_MONOTONIC_COARSE, &step);
  self->coarse_step = step.tv_nsec;
  self->ranges = sct_arena_take(&self->arena, sizeof *self->ranges);
  if (self->ranges)
    self->ranges->top = self->ranges->at;
  else
    sct_warn("memory ran out, so a thread's ranges are not timed; what exists goes on");
  return self->ranges ? self : NULL;
}

/* NULL if it has had no range. */
static inline struct sct_thread *thread_with_ranges(void) {
  struct sct_thread *self = sct_hot.thread;
  return SCT_LIKELY(self && self->ranges) ? self : NULL;
}

SCT_ALWAYS_INLINE struct sct_range_name *name_of(struct sct_thread *self, const char *text,
                                                 size_t length) {
  struct sct_range_name *name = sct_range_name_find(&self->ranges->names, text, length);
  return SCT_LIKELY(name) ? name : sct_range_name_add(self, &self->ranges->names, text, length);
}

/* Up to `last`. A timed call must lie within the time of those around it. */
__attribute__((noinline)) static void time_counted_calls(struct sct_thread *self,
                                                         const struct open_range *last) {
  for (struct open_range *open = self->ranges->at + FIRST_OPEN; open <= last; open++)
    if (open->call.slot && !open->call.is_timed) sct_range_begin_late(self, &open->call);
  self->ranges->untimed = NULL;
}

SCT_ALWAYS_INLINE bool fits(const struct sct_slot *slot, const struct sct_slot *around) {
  return slot && slot->parent == around && sct_range_slot_is_current(slot) &&
         slot->phase == sct_hot.ask_phase();
}

SCT_ALWAYS_INLINE void begin_call(struct sct_thread *self, struct open_range *open) {
  struct sct_open_ranges *list = self->ranges;
  struct sct_range_name *name = open->name;
  open->call.slot = NULL;
  if (SCT_UNLIKELY(name->is_open)) return;
  struct sct_slot *top = sct_thread_top(self), *slot = name->recent;
  struct sct_slot *around =
      list->untimed && list->untimed->outer == top ? list->untimed : sct_thread_innermost(self);
  bool is_stale = false;
  if (SCT_UNLIKELY(!fits(slot, around))) {
    struct sct_slot **guess =
        &list->guesses[((uintptr_t)around / 64 * 31 + (unsigned)name->range) % GUESSES];
    if (!fits(*guess, around) || (*guess)->timer != SCT_FIRST_RANGE - name->range)
      *guess = sct_range_look_up(self, name, around, &is_stale);
    if (!(slot = name->recent = *guess)) return;
  }
  name->is_open = true;
  slot->outer = top;
  open->call = (struct sct_range_call){.slot = slot, .around = around, .entered = self->entered};
  if (is_stale || sct_range_wants_timing(slot)) {
    if (SCT_UNLIKELY(list->untimed)) time_counted_calls(self, open - 1);
    sct_range_begin_timing(self, &open->call, is_stale);
  } else {
    open->call.coarse_began = sct_coarse_now();
    SCT_ADD(slot->untimed_calls, 1);
    slot->shadowed = list->untimed;
    list->untimed = slot;
  }
}

SCT_ALWAYS_INLINE void end_call(struct sct_thread *self, const struct open_range *open) {
  if (SCT_UNLIKELY(!open->call.slot)) return;
  if (!open->call.is_timed &&
      SCT_UNLIKELY(sct_coarse_now() - open->call.coarse_began > self->coarse_step * 3 / 2))
    time_counted_calls(self, open);
  if (!open->call.is_timed) self->ranges->untimed = open->call.slot->shadowed;
  sct_range_end_call(self, &open->call);
  open->name->is_open = false;
}

static struct sct_timer_entry *entry_of(int range) {
  return sct_timer_entry(SCT_FIRST_RANGE - range);
}

/* Ends a range. Those that began inside it go on outside, unless they have been given up. */
static void take_out(struct sct_thread *self, struct open_range *ending) {
  struct sct_open_ranges *list = self->ranges;
  struct open_range *last = list->top;
  for (; list->top >= ending; list->top--) end_call(self, list->top);
  for (struct open_range *inner = ending + 1; inner <= last; inner++) {
    if (entry_of(inner->name->range)->deleted) continue;
    *++list->top = *inner;
    begin_call(self, list->top);
  }
}

/* A range that another thread has ended stays in the list until its place is needed. */
__attribute__((noinline)) static bool make_room(struct sct_thread *self) {
  for (struct open_range *open = self->ranges->at + FIRST_OPEN; open <= self->ranges->top; open++) {
    if (!entry_of(open->name->range)->deleted) continue;
    take_out(self, open);
    return true;
  }
  SCT_GUARD;
  sct_warn(
      "%d ranges are open on one thread, so those inside them are not timed; is a pop missing?",
      MOST_OPEN);
  return false;
}

/* It needs no place in the list, however deep it goes. */
__attribute__((noinline)) static bool count_recursive_call(struct sct_range_name *name) {
  name->recursion++;
  if (sct_is_paused()) return true;
  sct_carry_out_reset(name->recent);
  SCT_ADD(name->recent->untimed_calls, 1);
  return true;
}

/* False if the range is not in the list. */
SCT_ALWAYS_INLINE bool begin(struct sct_thread *self, const void *stack, const char *text,
                             size_t length) {
  struct sct_open_ranges *list = self->ranges;
  struct sct_range_name *name = name_of(self, text, length);
  if (SCT_UNLIKELY(!name)) return false;
  if (SCT_UNLIKELY(name->is_open)) {
    if (stack == &routines) return count_recursive_call(name);
    if (list->top->name == name && list->top->stack == stack) return ++list->top->repeats;
  }
  if (SCT_UNLIKELY(list->top == list->at + MOST_OPEN) && !make_room(self)) return false;
  struct open_range *open = ++list->top;
  open->name = name;
  open->stack = stack;
  open->repeats = 0;
  begin_call(self, open);
  return true;
}

/* Ends the latest range on `stack` that has this name, or any name for NULL. */
__attribute__((noinline)) static bool end_latest(struct sct_thread *self, const void *stack,
                                                 const struct sct_range_name *name) {
  for (struct open_range *open = self->ranges->top; open > self->ranges->at; open--) {
    if (open->stack != stack || (name && open->name != name)) continue;
    if (open->repeats)
      open->repeats--;
    else
      take_out(self, open);
    return true;
  }
  return false;
}

static inline bool ends_at_top(const struct sct_open_ranges *list, const void *stack) {
  return SCT_LIKELY(list->top->stack == stack && !list->top->repeats && !list->overflow);
}

SCT_ALWAYS_INLINE void push(const void *stack, const char *text, size_t length) {
  struct sct_thread *self = thread_with_ranges();
  if (SCT_UNLIKELY(!self) && !(self = prepare_thread())) return;
  if (SCT_UNLIKELY(self->ranges->overflow) || !begin(self, stack, text, length))
    self->ranges->overflow++;
}

void sct_range_push(const void *stack, const char *text, size_t length) {
  push(stack, text, length);
}

void sct_range_enter(const char *text, size_t length) { push(&routines, text, length); }

void sct_range_pop(const void *stack) {
  struct sct_thread *self = thread_with_ranges();
  if (!self) return;
  if (ends_at_top(self->ranges, stack))
    end_call(self, self->ranges->top--);
  else if (self->ranges->overflow)
    self->ranges->overflow--;
  else
    end_latest(self, stack, NULL);
}

__attribute__((noinline)) static void leave_slowly(struct sct_thread *self, const char *text,
                                                   size_t length) {
  if (self->ranges->overflow) {
    self->ranges->overflow--;
    return;
  }
  struct sct_range_name *name = name_of(self, text, length);
  if (name && name->recursion)
    name->recursion--;
  else if (name)
    end_latest(self, &routines, name);
}

void sct_range_leave(const char *text, size_t length) {
  struct sct_thread *self = thread_with_ranges();
  if (SCT_UNLIKELY(!self)) return;
  if (ends_at_top(self->ranges, &routines) &&
      SCT_LIKELY(sct_range_is_called(self->ranges->top->name, text, length) &&
                 !self->ranges->top->name->recursion))
    end_call(self, self->ranges->top--);
  else
    leave_slowly(self, text, length);
}

static struct sct_timer_entry *live_entry_of(int range) {
  bool exists = range >= 0 && range < sct_stable_count(&sct_registry.ranges);
  return exists && !entry_of(range)->deleted ? entry_of(range) : NULL;
}

void sct_range_start(int range) {
  struct sct_timer_entry *entry = live_entry_of(range);
  struct sct_thread *self = thread_with_ranges();
  if (entry && (self || (self = prepare_thread())) &&
      begin(self, &started, entry->name, strlen(entry->name)))
    entry->started++;
}

void sct_range_stop(int range) {
  struct sct_timer_entry *entry = live_entry_of(range);
  if (!entry) return;
  struct sct_thread *self = thread_with_ranges();
  const struct sct_range_name *name = self ? name_of(self, entry->name, strlen(entry->name)) : NULL;
  if (name && end_latest(self, &started, name)) {
    entry->started--;
  } else if (entry->started > 0) {
    /* What lies inside it is listed under the timer around it. */
    entry->deleted = true;
    SCT_GUARD;
    sct_warn("range \"%.80s\" is not measured, as it ended on another thread than it began on",
             entry->name);
  }
}

void sct_ranges_end_all(struct sct_thread *self) {
  if (!self->ranges) return;
  while (self->ranges->top > self->ranges->at) {
    self->ranges->top->name->recursion = 0;
    take_out(self, self->ranges->top);
  }
  self->ranges->overflow = 0;
}
