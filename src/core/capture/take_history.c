/* Turning a slot's history into a row's, while its thread goes on. */
#include "core/capture/parts.h"

#include "core/timers/history.h"
#include "sources/clock.h"

#include <math.h>

/* The geometric middle is within 6.1% of all that the bucket holds. */
static double middle_of(int bucket) {
  int step = bucket % SCT_TICK_BUCKETS_PER_OCTAVE + SCT_TICK_BUCKETS_PER_OCTAVE;
  return ldexp(sqrt(step * (step + 1.0)) / SCT_TICK_BUCKETS_PER_OCTAVE,
               SCT_FIRST_TICK_OCTAVE + bucket / SCT_TICK_BUCKETS_PER_OCTAVE);
}

static void take_long_calls(const struct sct_slot_history *own, struct sct_call call,
                            struct sct_history *history) {
  double counts[SCT_TICK_BUCKETS], counted = 0, calls = (double)SCT_LOAD(own->long_calls),
                                   tick = sct_tick_length();
  for (int i = 0; i < SCT_TICK_BUCKETS; i++) counted += counts[i] = SCT_LOAD(own->buckets[i]);
  for (int i = 0; i < SCT_TICK_BUCKETS; i++)
    if (counts[i] > 0)
      sct_history_add_bucket(history, sct_bucket_of(middle_of(i) * tick),
                             counts[i] * (calls / counted));
  history->short_calls = fmax(0, history->short_calls - calls);
  history->short_time = history->short_calls > 0
                            ? fmax(0, history->short_time - sct_seconds(SCT_LOAD(own->long_ticks)))
                            : 0;
  for (const struct sct_slow_call *slow = own->slowest;
       slow < own->slowest + SCT_SLOWEST_CALLS && SCT_LOAD(slow->ticks); slow++) {
    call.number = SCT_LOAD(slow->number);
    call.seconds = sct_seconds(SCT_LOAD(slow->ticks));
    call.at = sct_time_of(SCT_LOAD(slow->end), tick) - call.seconds;
    sct_history_add_call(history, &call);
  }
}

/* The whole run, in intervals of one length. */
struct grid {
  double start, interval;
  struct sct_interval at[SCT_INTERVALS];
};

static void add_at(struct grid *grid, double time, double ticks, double calls) {
  struct sct_interval *interval =
      &grid->at[(int)fmin(fmax((time - grid->start) / grid->interval, 0), SCT_INTERVALS - 1)];
  interval->time += fmax(0, ticks);
  interval->calls += fmax(0, calls);
}

static void fill_grid(struct grid *grid, const struct sct_slot *slot,
                      const struct sct_slot_history *own, const struct sct_slot_state *state) {
  double tick = sct_tick_length(), now = sct_time_of(state->now, tick);
  double ticks = (double)(state->sum - state->running_for),
         calls = (double)(state->calls - state->running);
  if (own) {
    double start = SCT_LOAD(own->start), interval = SCT_LOAD(own->interval);
    for (int i = 0; i < SCT_INTERVALS; i++)
      add_at(grid, start + i * interval, SCT_LOAD(own->series[i].ticks),
             SCT_LOAD(own->series[i].calls));
    double seen_ticks = (double)SCT_LOAD(own->seen.ticks),
           seen_calls = (double)SCT_LOAD(own->seen.calls);
    add_at(grid, start + SCT_LOAD(own->open) * interval,
           seen_ticks - (double)SCT_LOAD(own->in_series.ticks),
           seen_calls - (double)SCT_LOAD(own->in_series.calls));
    ticks -= seen_ticks;
    calls -= seen_calls;
  }
  /* What has not been through the side door yet counts where the last call was. */
  add_at(grid, sct_time_of((uint64_t)(SCT_LOAD(slot->origin) + SCT_LOAD(slot->sum)), tick), ticks,
         calls);
  double begin = now - (double)state->running_for * tick;
  for (int i = 0; i < SCT_INTERVALS && state->running; i++) {
    double from = grid->start + i * grid->interval;
    double part = begin < now ? sct_overlap(begin, now, from, from + grid->interval)
                              : now >= from && now < from + grid->interval;
    add_at(grid, from, part * (double)state->running_for, part);
  }
}

/* Without its empty ends, and scaled to the row's time: the thread may have written meanwhile. */
static void take_series(const struct grid *grid, int rank, double time,
                        struct sct_history *history) {
  int first = 0, end = SCT_INTERVALS;
  while (first < end && grid->at[first].time <= 0) first++;
  while (first < end && grid->at[end - 1].time <= 0) end--;
  double ticks = 0;
  for (int i = first; i < end; i++) ticks += grid->at[i].time;
  history->interval = grid->interval;
  history->start = grid->start + first * grid->interval;
  for (int i = first; i < end; i++) {
    double seconds = time * (grid->at[i].time / ticks);
    *SCT_PUSH(history->series) =
        (struct sct_interval){seconds, grid->at[i].calls, seconds, seconds > 0 ? rank : 0};
  }
}

void sct_capture_history(const struct sct_slot *slot, const struct sct_slot_state *state, int rank,
                         double interval, struct sct_row *row) {
  const struct sct_slot_history *own = state->reset_pending ? NULL : SCT_ACQUIRE(slot->history);
  uint64_t ended = state->calls - state->running;
  struct sct_history *history = SCT_PUSH(row->history);
  *history = (struct sct_history){.short_calls = (double)ended,
                                  .short_time = sct_seconds(state->sum - state->running_for),
                                  .shortest = ended ? sct_seconds(state->shortest_ended) : NAN,
                                  .shortest_rank = rank};
  if (ended) history->first = sct_spread_of(sct_seconds(SCT_LOAD(slot->first)), rank);
  if (own) take_long_calls(own, (struct sct_call){.rank = rank, .thread = row->thread}, history);
  /* These were not short, but came before histories were turned on. */
  if (history->short_time > 2 * SCT_LONG_CALL * history->short_calls)
    history->short_calls = history->short_time = 0;

  struct grid grid = {
      .interval = fmax(interval, sct_interval_for(sct_registry.started_at,
                                                  sct_time_of(state->now, sct_tick_length())))};
  grid.start = floor(sct_registry.started_at / grid.interval) * grid.interval;
  fill_grid(&grid, slot, own, state);
  take_series(&grid, rank, row->time, history);
}

static void take_recent_call(struct sct_capture_state *capture, const struct sct_thread *thread,
                             const struct sct_recent_entry *entry) {
  const struct sct_slot *slot = SCT_LOAD(entry->slot);
  const struct sct_operation_type *operation = SCT_LOAD(entry->operation);
  if (slot && !sct_capture_is_live(capture, slot)) return;
  /* An operation's slot may be that of the main thread, around a parallel region. */
  int number = slot && slot->thread == thread ? slot->thread_number : thread->thread_number;
  struct sct_recent_call call = {
      .path = slot ? sct_capture_path_of(capture, slot) : capture->program,
      .thread = sct_capture_reported_thread(capture, number),
      .operation = operation ? sct_intern(capture->profile, operation->name) : NULL,
      .seconds = sct_seconds(SCT_LOAD(entry->ticks))};
  call.at = sct_time_of(SCT_LOAD(entry->end), capture->tick) - call.seconds;
  if (call.path != SCT_NO_PATH) *SCT_PUSH(capture->process->recent_calls) = call;
}

void sct_take_recent_calls(struct sct_capture_state *capture) {
  if (!capture->request->from_outside) return;
  SCT_EACH_THREAD (thread) {
    const struct sct_recent_calls *recent = SCT_ACQUIRE(thread->recent_calls);
    uint64_t end = recent ? SCT_ACQUIRE(recent->count) : 0;
    /* The thread goes on, and overwrites the oldest. */
    for (uint64_t i = end < SCT_RECENT_CALLS ? 0 : end - SCT_RECENT_CALLS; i < end; i++) {
      size_t taken = capture->process->recent_calls.count;
      take_recent_call(capture, thread, &recent->ring[i & (recent->size - 1)]);
      if (SCT_ACQUIRE(recent->count) >= i + recent->size)
        capture->process->recent_calls.count = taken;
    }
  }
  double now = sct_time_of(capture->began, capture->tick);
  SCT_EACH (row, capture->process->rows)
    if (row->running)
      *SCT_PUSH(capture->process->recent_calls) = (struct sct_recent_call){
          row->path, row->thread, NULL, now - row->running_for, row->running_for, true};
}
