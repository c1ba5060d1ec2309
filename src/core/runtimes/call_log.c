/* This runs in the program's floating-point environment, as core/timers/history.c does. */
#include "core/runtimes/call_log.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/metrics/totals.h"
#include "core/timers/history.h"
#include "sources/clock.h"

#include <signal.h>

/* A full log has so many windows, and thinning leaves at most four fifths of them. */
enum { WINDOWS = 10 };
/* Between two calls, timers beyond so many entries add to their earlier ones, and samples thin out.
 */
enum { ENTRIES_APART = 32 };
/* Seconds. Between two polls that are so close, the thread does nothing but wait. */
static const double SPINNING = 0.5e-6;
/* Points are whole numbers of this many seconds. */
static const double MOMENT = 0x1p-20;

struct sct_call_log sct_call_log;
static struct sct_call_log *const kept = &sct_call_log;

static struct {
  int room;
  int block_octave;    /* a block has 2 to the power of this moments; -1 while the log is whole */
  uint64_t next_point; /* ticks */
  int window_start;    /* the entry from which the window's share counts */
  int stretch_start;   /* the entry after the last call */
  uint64_t last_call;  /* its end */
  unsigned samples;    /* since then */
  double mpi_ticks;    /* the thread's total at the last call */
  int64_t most_passed_by, spinning; /* ticks */
  bool has_entries;                 /* of the wrappers, for the call in progress */
  bool has_overflowed;
  volatile sig_atomic_t is_busy; /* a signal handler must not write now */
} state;

static bool begin_writing(void) {
  if (state.is_busy) return false;
  state.is_busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  return true;
}

static void end_writing(void) {
  atomic_signal_fence(memory_order_seq_cst);
  state.is_busy = false;
}

static void append(struct sct_log_entry entry) {
  /* The last entry is for the opening of a window. */
  if (kept->count < state.room - 1)
    kept->entries[kept->count++] = entry;
  else
    state.has_overflowed = true;
}

/* Halves the block again and again, by a hash of each half. So it has the point of one of its
 * halves, and the points keep time with nothing that the program does. */
static uint64_t point_of(uint64_t block, double tick) {
  for (int octave = state.block_octave; octave > 0; octave--)
    block = 2 * block + (sct_hash_pair(block + 1, (uint64_t)octave) & 1);
  return kept->origin + (uint64_t)((double)block * MOMENT / tick);
}

static uint64_t moments_until(uint64_t ticks, double tick) {
  return ticks > kept->origin ? (uint64_t)((double)(ticks - kept->origin) * tick / MOMENT) : 0;
}

static uint64_t point_after(uint64_t ticks, double tick) {
  uint64_t block = moments_until(ticks, tick) >> state.block_octave, point = point_of(block, tick);
  return point > ticks ? point : point_of(block + 1, tick);
}

static void open_window(uint64_t point, uint64_t now) {
  kept->entries[kept->count++] = (struct sct_log_entry){
      SCT_LOGGED_OPENING, .timed = {now, (int64_t)(point - kept->origin), NULL}};
  kept->shared.is_open = true;
}

/* Opens or closes a window after a call that has ended `now`. */
static void pass_call(uint64_t now) {
  if (now >= state.next_point) {
    if (!kept->shared.is_open) open_window(state.next_point, now);
    state.window_start = kept->count;
    state.next_point = point_after(now, sct_tick_length_at(now));
  } else if (state.block_octave >= 0 && kept->count - state.window_start >= state.room / WINDOWS) {
    kept->shared.is_open = false;
  }
}

/* Leaves the entries that longer blocks would have got, by passing them all again. */
static void thin_out(uint64_t now) {
  double tick = sct_tick_length_at(now);
  do state.block_octave++;
  while (moments_until(now, tick) >> state.block_octave >= WINDOWS * 4 / 5);
  bool was_open = kept->shared.is_open;
  int count = kept->count;
  kept->count = 0;
  kept->shared.is_open = false;
  state.next_point = point_of(0, tick);
  for (int i = 0; i < count; i++) {
    struct sct_log_entry entry = kept->entries[i];
    if (entry.kind == SCT_LOGGED_OPENING) {
      kept->shared.is_open = false;
      /* A point before that of this window lies in a gap. */
      uint64_t point = kept->origin + (uint64_t)entry.timed.ticks;
      if (state.next_point < point && state.next_point <= entry.timed.end) state.next_point = point;
    }
    if (kept->shared.is_open) kept->entries[kept->count++] = entry;
    if (entry.kind == SCT_LOGGED_CALL || entry.kind == SCT_LOGGED_OPENING)
      pass_call(entry.timed.end);
  }
  kept->shared.is_open &= was_open;
}

static const struct sct_slot *slot_of(const struct sct_log_entry *call) {
  const struct sct_tally *tally = call->timed.subject;
  return call->variant & SCT_CALL_WITH_TALLY ? tally->key.slot : call->timed.subject;
}

/* Polls that find nothing would fill the log. */
static bool join_last_call(const struct sct_log_entry *call) {
  struct sct_log_entry *last = &kept->entries[kept->count - 1];
  if (last->kind != SCT_LOGGED_CALL || last->variant != SCT_CALL_WITH_TALLY ||
      call->variant != SCT_CALL_WITH_TALLY || slot_of(last) != slot_of(call))
    return false;
  int64_t since = (int64_t)(call->timed.end - last->timed.end);
  last->timed.ticks += since - call->timed.ticks < state.spinning ? since : call->timed.ticks;
  last->timed.end = call->timed.end;
  return true;
}

static void end_stretch(struct sct_thread *self, struct sct_log_entry call) {
  if (!begin_writing()) return;
  uint64_t now = call.timed.end;
  double mpi_ticks = SCT_LOAD(self->totals[SCT_MPI_TIME]) - SCT_LOAD(self->totals[SCT_MPI_IO_TIME]);
  call.timed.ticks = (int64_t)(mpi_ticks - state.mpi_ticks);
  state.mpi_ticks = mpi_ticks;
  if (state.has_entries) call.variant |= SCT_CALL_WITH_ENTRIES;
  if (kept->shared.is_open && !join_last_call(&call)) append(call);
  if (state.has_overflowed) {
    kept->count = state.stretch_start;
    kept->shared.is_open = false;
  }
  pass_call(now);
  while (state.has_overflowed || kept->count > state.room - state.room / WINDOWS / 2) {
    state.has_overflowed = false;
    thin_out(now);
  }
  kept->due = kept->shared.is_open ? 0 : state.next_point;
  state.stretch_start = kept->count;
  state.last_call = now;
  state.samples = 0;
  state.has_entries = false;
  end_writing();
}

void sct_call_log_call(struct sct_thread *self, const struct sct_tally *tally, uint64_t now) {
  struct sct_log_entry call = {SCT_LOGGED_CALL, SCT_CALL_WITH_TALLY, .timed = {now, 0, tally}};
  if (!tally) call.variant = SCT_CALL_IN_PAUSE, call.timed.subject = sct_thread_innermost(self);
  end_stretch(self, call);
}

void sct_call_log_entry(const struct sct_log_entry *entry) {
  if (!begin_writing()) return;
  append(*entry);
  state.has_entries = true;
  end_writing();
}

static bool has_few_entries(void) { return kept->count - state.stretch_start < ENTRIES_APART; }

static struct sct_log_entry *earlier_entry_of(const struct sct_slot *slot) {
  int index = slot->logged.entry;
  if (has_few_entries() || index < state.stretch_start || index >= kept->count) return NULL;
  struct sct_log_entry *entry = &kept->entries[index];
  return entry->kind == SCT_LOGGED_TIMER && entry->timed.subject == slot && !entry->variant ? entry
                                                                                            : NULL;
}

/* Short calls that passed the side door by count with the next that does not. They took a few
 * microseconds in all. */
bool sct_call_log_timer(struct sct_slot *slot, uint64_t now, int64_t ticks) {
  if (slot->timer == SCT_PROGRAM || slot->timer == SCT_WORKER || slot->enclosed || !begin_writing())
    return false;
  bool around_calls = now - (uint64_t)ticks <= state.last_call;
  int64_t passed_by = SCT_LOAD(slot->sum) - slot->logged.sum;
  slot->logged.sum = SCT_LOAD(slot->sum) + ticks;
  if (!around_calls && passed_by > 0 && passed_by <= state.most_passed_by) ticks += passed_by;
  struct sct_log_entry *earlier = around_calls ? NULL : earlier_entry_of(slot);
  if (earlier) {
    earlier->number += earlier->number < INT32_MAX;
    earlier->timed.ticks += ticks;
  } else {
    slot->logged.entry = kept->count;
    append((struct sct_log_entry){SCT_LOGGED_TIMER, around_calls, 1, .timed = {now, ticks, slot}});
  }
  end_writing();
  return has_few_entries();
}

void sct_call_log_sample(const struct sct_tally *frame, unsigned periods) {
  if (!frame || !begin_writing()) return;
  unsigned one_in = state.samples / ENTRIES_APART + 1;
  if (sct_hash_pair(state.samples++, state.last_call) % one_in == 0)
    append((struct sct_log_entry){SCT_LOGGED_SAMPLE, 0, (int32_t)(periods * one_in),
                                  .timed.subject = frame});
  end_writing();
}

static void cut_at(struct sct_thread *self, uint64_t now) {
  end_stretch(self, (struct sct_log_entry){SCT_LOGGED_CALL, sct_is_paused() ? SCT_CALL_IN_PAUSE : 0,
                                           .timed = {now, 0, sct_thread_innermost(self)}});
}

void sct_call_log_cut(void) {
  struct sct_thread *self = sct_hot.thread;
  if (self && self->is_logged) cut_at(self, sct_now());
}

void sct_call_log_mark(bool ends) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || !self->is_logged) return;
  kept->marked = sct_now();
  sct_thread_settle(self, kept->marked);
  cut_at(self, kept->marked);
  kept->marked_count = kept->count;
  kept->was_open_at_mark = kept->shared.is_open;
  if (ends) sct_call_log_end_thread(self);
}

void sct_call_log_end_thread(struct sct_thread *self) {
  if (self->is_logged) self->is_logged = kept->shared.is_open = false;
}

struct sct_shared_log *sct_call_log_begin(int world_size, size_t bytes) {
  SCT_GUARD;
  struct sct_thread *self = sct_hot.thread;
  if (!self) return NULL;
  /* Only what is written takes memory. The partners stay for good, as the wrappers count on. */
  struct sct_partner *partners = calloc((size_t)world_size, sizeof *partners);
  struct sct_log_entry *entries = partners ? malloc(bytes) : NULL;
  if (!entries) {
    free(partners);
    sct_warn("memory ran out, so this rank's MPI calls cannot be replayed");
    return NULL;
  }
  double tick = sct_tick_length();
  *kept = (struct sct_call_log){
      {false, world_size, partners}, .origin = sct_now(), .thread = self, .entries = entries};
  open_window(kept->origin, kept->origin);
  state = (__typeof__(state)){.room = (int)(bytes / sizeof *kept->entries),
                              .block_octave = -1,
                              .next_point = UINT64_MAX,
                              .stretch_start = kept->count,
                              .last_call = kept->origin,
                              .mpi_ticks = SCT_LOAD(self->totals[SCT_MPI_TIME]) -
                                           SCT_LOAD(self->totals[SCT_MPI_IO_TIME]),
                              .most_passed_by = (int64_t)(2 * SCT_LONG_CALL / tick),
                              .spinning = (int64_t)(SPINNING / tick)};
  self->is_logged = true;
  return &kept->shared;
}

/* Its entries point to slots and tallies, which now go. */
void sct_call_log_clear(void) {
  if (kept->thread) kept->thread->is_logged = false;
  kept->shared.is_open = false;
  free(kept->entries);
  *kept = (struct sct_call_log){.shared = kept->shared};
}
