/* This runs in the program's floating-point environment, as core/timers/history.c does. */
#include "core/runtimes/call_log.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/metrics/totals.h"
#include "core/timers/history.h"
#include "sources/clock.h"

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
static struct sct_shared_log *const shared = &sct_call_log.shared;

static struct {
  int block_octave;    /* a block has 2 to the power of this moments; -1 while the log is whole */
  uint64_t next_point; /* ticks */
  int window_start;    /* the entry from which the window's share counts */
  int next_review;     /* the count from which a call may close a window or fill the log */
  int stretch_start;   /* the entry after the last call */
  uint64_t last_call;  /* its end */
  unsigned samples;    /* since then */
  double mpi_ticks;    /* the thread's total at the last call */
  int64_t most_passed_by, spinning; /* ticks */
} state;

/* Halves the block again and again, by a hash of each half. So it has the point of one of its
 * halves, and the points keep time with nothing that the program does. */
static uint64_t point_of(uint64_t block, double tick) {
  for (int octave = state.block_octave; octave > 0; octave--)
    block = 2 * block + (sct_hash_pair(block + 1, (uint64_t)octave) & 1);
  return sct_call_log.origin + (uint64_t)((double)block * MOMENT / tick);
}

static uint64_t moments_until(uint64_t ticks, double tick) {
  return ticks > sct_call_log.origin
             ? (uint64_t)((double)(ticks - sct_call_log.origin) * tick / MOMENT)
             : 0;
}

static uint64_t point_after(uint64_t ticks, double tick) {
  uint64_t block = moments_until(ticks, tick) >> state.block_octave, point = point_of(block, tick);
  return point > ticks ? point : point_of(block + 1, tick);
}

static void open_window(uint64_t point, uint64_t now) {
  shared->entries[shared->count++] = (struct sct_log_entry){
      SCT_LOGGED_OPENING, .timed = {now, (int64_t)(point - sct_call_log.origin), NULL}};
  shared->is_open = true;
}

/* Opens or closes a window after a call that has ended `now`. */
static void pass_call(uint64_t now) {
  if (now >= state.next_point) {
    if (!shared->is_open) open_window(state.next_point, now);
    state.window_start = shared->count;
    state.next_point = point_after(now, sct_tick_length_at(now));
  } else if (state.block_octave >= 0 &&
             shared->count - state.window_start >= shared->room / WINDOWS) {
    shared->is_open = false;
  }
}

/* Leaves the entries that longer blocks would have got, by passing them all again. */
static void thin_out(uint64_t now) {
  double tick = sct_tick_length_at(now);
  do state.block_octave++;
  while (moments_until(now, tick) >> state.block_octave >= WINDOWS * 4 / 5);
  bool was_open = shared->is_open;
  int count = shared->count;
  shared->count = 0;
  shared->is_open = false;
  state.next_point = point_of(0, tick);
  for (int i = 0; i < count; i++) {
    struct sct_log_entry entry = shared->entries[i];
    if (entry.kind == SCT_LOGGED_OPENING) {
      shared->is_open = false;
      /* A point before that of this window lies in a gap. */
      uint64_t point = sct_call_log.origin + (uint64_t)entry.timed.ticks;
      if (state.next_point < point && state.next_point <= entry.timed.end) state.next_point = point;
    }
    if (shared->is_open) shared->entries[shared->count++] = entry;
    if (entry.kind == SCT_LOGGED_CALL || entry.kind == SCT_LOGGED_OPENING)
      pass_call(entry.timed.end);
  }
  shared->is_open &= was_open;
}

/* Polls that find nothing would fill the log. */
static bool join_last_call(const struct sct_tally *tally, uint64_t now, int64_t ticks) {
  struct sct_log_entry *last = &shared->entries[shared->count - 1];
  if (last->kind != SCT_LOGGED_CALL || last->variant != SCT_CALL_WITH_TALLY) return false;
  const struct sct_tally *its = last->timed.subject;
  if (its->key.slot != tally->key.slot) return false;
  int64_t since = (int64_t)(now - last->timed.end);
  last->timed.ticks += since - ticks < state.spinning ? since : ticks;
  last->timed.end = now;
  return true;
}

static int most_entries(void) { return shared->room - shared->room / WINDOWS / 2; }

/* Sees to the windows and the budget, and works out when that is needed again. */
__attribute__((noinline)) static void review_windows(uint64_t now) {
  enum { ENTRIES_IN_A_STEP = 512 }; /* by which sct_call_log_bytes grows */
  int64_t bytes = shared->count * (int64_t)sizeof *shared->entries;
  if (bytes > SCT_LOAD(sct_call_log.most_bytes)) SCT_STORE(sct_call_log.most_bytes, bytes);
  if (shared->has_overflowed) {
    shared->count = state.stretch_start;
    shared->is_open = false;
  }
  pass_call(now);
  while (shared->has_overflowed || shared->count > most_entries()) {
    shared->has_overflowed = false;
    thin_out(now);
  }
  sct_call_log.due = shared->is_open ? 0 : state.next_point;
  int limit = state.block_octave < 0 ? shared->room : state.window_start + shared->room / WINDOWS;
  if (limit > most_entries()) limit = most_entries();
  state.next_review =
      limit < shared->count + ENTRIES_IN_A_STEP ? limit : shared->count + ENTRIES_IN_A_STEP;
}

static inline void end_stretch(struct sct_thread *self, int variant, const void *subject,
                               uint64_t now) {
  if (!sct_log_begin_writing(shared)) return;
  double mpi_ticks = SCT_LOAD(self->totals[SCT_MPI_TIME]) - SCT_LOAD(self->totals[SCT_MPI_IO_TIME]);
  int64_t ticks = (int64_t)(mpi_ticks - state.mpi_ticks);
  state.mpi_ticks = mpi_ticks;
  if (shared->has_entries) variant |= SCT_CALL_WITH_ENTRIES;
  if (shared->is_open && !(variant == SCT_CALL_WITH_TALLY && join_last_call(subject, now, ticks)))
    *sct_log_next_entry(shared) =
        (struct sct_log_entry){SCT_LOGGED_CALL, (uint8_t)variant, .timed = {now, ticks, subject}};
  /* A log that has overflowed is past any review. */
  if (SCT_UNLIKELY(shared->count >= state.next_review) || SCT_UNLIKELY(now >= state.next_point))
    review_windows(now);
  state.stretch_start = shared->count;
  state.last_call = now;
  state.samples = 0;
  shared->has_entries = false;
  sct_log_end_writing(shared);
}

void sct_call_log_call(struct sct_thread *self, const struct sct_tally *tally, uint64_t now) {
  if (SCT_LIKELY(tally))
    end_stretch(self, SCT_CALL_WITH_TALLY, tally, now);
  else
    end_stretch(self, SCT_CALL_IN_PAUSE, sct_thread_innermost(self), now);
}

static bool has_few_entries(void) { return shared->count - state.stretch_start < ENTRIES_APART; }

static struct sct_log_entry *earlier_entry_of(const struct sct_slot *slot) {
  int index = slot->logged.entry;
  if (has_few_entries() || index < state.stretch_start || index >= shared->count) return NULL;
  struct sct_log_entry *entry = &shared->entries[index];
  return entry->kind == SCT_LOGGED_TIMER && entry->timed.subject == slot && !entry->variant ? entry
                                                                                            : NULL;
}

/* Short calls that passed the side door by count with the next that does not. They took a few
 * microseconds in all. */
bool sct_call_log_timer(struct sct_slot *slot, uint64_t now, int64_t ticks) {
  if (!slot->is_programs || slot->enclosed || !sct_log_begin_writing(shared)) return false;
  bool around_calls = now - (uint64_t)ticks <= state.last_call;
  int64_t passed_by = (uint32_t)SCT_LOAD(slot->sum) - slot->logged.sum;
  slot->logged.sum = (uint32_t)(SCT_LOAD(slot->sum) + ticks);
  if (!around_calls && passed_by <= state.most_passed_by) ticks += passed_by;
  struct sct_log_entry *earlier = around_calls ? NULL : earlier_entry_of(slot);
  if (earlier) {
    earlier->number += earlier->number < INT32_MAX;
    earlier->timed.ticks += ticks;
  } else {
    slot->logged.entry = shared->count;
    *sct_log_next_entry(shared) =
        (struct sct_log_entry){SCT_LOGGED_TIMER, around_calls, 1, .timed = {now, ticks, slot}};
  }
  sct_log_end_writing(shared);
  return has_few_entries();
}

void sct_call_log_sample(const struct sct_tally *frame, unsigned periods) {
  if (!frame || !sct_log_begin_writing(shared)) return;
  unsigned one_in = state.samples / ENTRIES_APART + 1;
  if (sct_hash_pair(state.samples++, state.last_call) % one_in == 0)
    *sct_log_next_entry(shared) = (struct sct_log_entry){
        SCT_LOGGED_SAMPLE, 0, (int32_t)(periods * one_in), .timed.subject = frame};
  sct_log_end_writing(shared);
}

static void cut_at(struct sct_thread *self, uint64_t now) {
  end_stretch(self, sct_is_paused() ? SCT_CALL_IN_PAUSE : 0, sct_thread_innermost(self), now);
}

void sct_call_log_cut(void) {
  struct sct_thread *self = sct_hot.thread;
  if (self && self->is_logged) cut_at(self, sct_now());
}

void sct_call_log_mark(bool ends) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || !self->is_logged) return;
  sct_call_log.marked = sct_now();
  sct_thread_settle(self, sct_call_log.marked);
  cut_at(self, sct_call_log.marked);
  sct_call_log.marked_count = shared->count;
  sct_call_log.was_open_at_mark = shared->is_open;
  if (ends) sct_call_log_end_thread(self);
}

void sct_call_log_end_thread(struct sct_thread *self) {
  if (self->is_logged) self->is_logged = shared->is_open = false;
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
  sct_call_log = (struct sct_call_log){{.room = (int)(bytes / sizeof *entries),
                                        .entries = entries,
                                        .world_size = world_size,
                                        .partners = partners},
                                       .origin = sct_now(),
                                       .thread = self};
  open_window(sct_call_log.origin, sct_call_log.origin);
  state = (__typeof__(state)){.block_octave = -1,
                              .next_point = UINT64_MAX,
                              .stretch_start = shared->count,
                              .last_call = sct_call_log.origin,
                              .mpi_ticks = SCT_LOAD(self->totals[SCT_MPI_TIME]) -
                                           SCT_LOAD(self->totals[SCT_MPI_IO_TIME]),
                              .most_passed_by = (int64_t)(2 * SCT_LONG_CALL / tick),
                              .spinning = (int64_t)(SPINNING / tick)};
  self->is_logged = true;
  return shared;
}

/* Its entries point to slots and tallies, which now go. */
void sct_call_log_clear(void) {
  if (sct_call_log.thread) sct_call_log.thread->is_logged = false;
  shared->is_open = false;
  free(shared->entries);
  sct_call_log = (struct sct_call_log){
      {.world_size = shared->world_size, .partners = shared->partners}, .due = 0};
}
