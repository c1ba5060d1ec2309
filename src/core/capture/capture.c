/* Taking a profile of the slots, while their threads go on. */

#include "base/diagnostics.h"
#include "core/capture/parts.h"
#include "core/capture/state.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/modules.h"
#include "core/runtimes/corrections.h"
#include "core/runtimes/observations.h"
#include "core/runtimes/regions.h"
#include "core/timers/history.h"
#include "core/timers/openmp.h"
#include "sources/clock.h"

#include <math.h>

static atomic_int known_openmp_threads = 1;

/* SCT 1.0's reports list all threads that OpenMP offers, and that of sct run those that ran. */
static int count_openmp_threads(bool ask, bool whole_run) {
  int threads = ask ? sct_openmp.max_threads() : known_openmp_threads;
  if (ask) known_openmp_threads = threads;
  if (whole_run && !sct_observations.unobserved) threads = 1;
  if (threads < sct_largest_team()) threads = sct_largest_team();
  SCT_EACH_THREAD (thread)
    if (thread->thread_number >= threads) threads = thread->thread_number + 1;
  return threads;
}

int sct_capture_threads(bool *threaded) {
  *threaded = sct_openmp_loaded() || sct_plain_threads_timed();
  return count_openmp_threads(true, false) + sct_plain_threads_timed();
}

static bool was_measured(const struct sct_slot *slot, const struct sct_value *value,
                         bool of_worker) {
  const struct sct_metric *metric = sct_registry_metric(value->metric);
  if (metric->origin == SCT_FROM_EVENT)
    return sct_counting_recorded(slot->thread, value->metric) && !isnan(value->min);
  /* What other threads count reaches these rows as bookings. */
  if (metric->origin == SCT_FROM_PROGRAM)
    return !of_worker && (value->amount != 0 || value->max > 0);
  if (value->metric == SCT_IO_DELAY && slot->thread_number != SCT_SERIAL_PHASE) return false;
  if (value->metric == SCT_MEMORY_GROWTH) return !of_worker && value->amount >= SCT_LEAST_GROWTH;
  bool of_io = value->metric == SCT_IO_DELAY || value->metric == SCT_SHARED_IO_TIME;
  if (metric->internal && !of_io && sct_timer_entry(slot->timer)->reset_alone) return false;
  return value->amount != 0 || value->metric == SCT_USEFUL_INSTRUCTIONS ||
         value->metric == SCT_USEFUL_CYCLES;
}

/* The main thread's rows speak for the rank. Its total of SCT_IO_DELAY is only the difference to
 * its own I/O, so that a rank of one thread need not keep both. */
static void speak_for_rank(struct sct_capture_state *capture, const struct sct_slot *slot,
                           struct sct_row *row) {
  const struct sct_thread *thread = slot->thread;
  double tick = row->running ? capture->tick : 0;
  int64_t more_mpi = sct_pending_correction(thread, SCT_MPI_TIME) +
                     (capture->request->from_outside ? sct_rank_longest_open_wait() : 0);
  SCT_EACH (value, row->values)
    if (value->metric == SCT_MPI_TIME)
      value->amount = fmax(0, value->amount + fmin((double)more_mpi * tick, row->running_for));
  if (!sct_rank_state.shares_io) return;
  double booked = sct_amount_or(&row->values, SCT_IO_DELAY, 0),
         delay = booked + sct_amount_or(&row->values, SCT_IO_TIME, 0) +
                 (double)sct_pending_correction(thread, SCT_IO_DELAY) * tick;
  sct_capture_add_value(capture, row, sct_value_of(SCT_IO_DELAY, fmax(0, delay) - booked));
}

static void take_values(struct sct_capture_state *capture, const struct sct_slot *slot,
                        const struct sct_slot_state *state, struct sct_row *row, bool of_worker) {
  if (sct_registry.intercepted && !sct_timer_entry(slot->timer)->reset_alone)
    sct_capture_add_value(capture, row, sct_value_of(SCT_MPI_TIME, 0));
  int width = SCT_ACQUIRE(slot->thread->width);
  /* By metric, so that the profile lists counters in the order of their creation. */
  for (int position = 0; position < width; position++) {
    struct sct_value value = sct_readings_value(slot, state, position);
    if (was_measured(slot, &value, of_worker)) *SCT_PUSH(capture->values) = value;
  }
  SCT_SORT(capture->values, sct_order_values);
  SCT_EACH (value, capture->values) sct_capture_add_value(capture, row, *value);
  capture->values.count = 0;
  if (slot->thread == sct_rank_state.main && slot->thread_number == SCT_SERIAL_PHASE)
    speak_for_rank(capture, slot, row);
}

/* Up to one instant for all slots, so that it tells in which order the timers started. */
static double running_for(const struct sct_capture_state *capture,
                          const struct sct_slot_state *state) {
  int64_t ticks = state->running_for - (int64_t)(state->now - capture->began);
  return state->running && ticks > 0 ? (double)ticks * capture->tick : 0;
}

static void take_row(struct sct_capture_state *capture, const struct sct_slot *slot,
                     const struct sct_slot_state *state, int path, int timer, sct_rows *rows) {
  int thread = sct_capture_reported_thread(capture, slot->thread_number);
  if (thread >= capture->process->threads) capture->process->threads = thread + 1;
  if (thread >= 0) capture->profile->run.threaded = true;
  struct sct_row *row = SCT_PUSH(*rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = thread,
                          .running = state->running,
                          .enclosed = slot->enclosed && !sct_capture_parent_of(capture, slot),
                          .calls = state->calls + state->untimed_calls,
                          .time = sct_seconds(state->sum),
                          .min = sct_seconds(state->min),
                          .max = sct_seconds(state->max),
                          .running_for = running_for(capture, state)};
  if (state->untimed_calls && SCT_LOAD(slot->was_too_short))
    sct_capture_add_value(capture, row,
                          sct_value_of(SCT_UNTIMED_CALLS, (double)state->untimed_calls));
  take_values(capture, slot, state, row, rows == &capture->process->worker_rows);
  if (capture->request->histories && sct_registry.keeps_histories && slot->timer != SCT_PROGRAM &&
      slot->timer != SCT_WORKER)
    sct_capture_history(slot, state, capture->process->rank, capture->profile->run.interval, row);
}

static void take_names(struct sct_capture_state *capture) {
  uint64_t earliest_reset = UINT64_MAX;
  int64_t paused_then = 0;
  SCT_EACH_LIVE_TIMER (timer) {
    const struct sct_timer_entry *entry = sct_timer_entry(timer);
    const char *name = sct_intern(capture->profile, entry->name);
    sct_map_put(&capture->positions, (uint64_t)timer, 0, (int)capture->handles.count);
    *SCT_PUSH(capture->handles) = timer;
    *SCT_PUSH(capture->process->timers) = name;
    if (entry->slots && entry->reset_at < earliest_reset) {
      earliest_reset = entry->reset_at;
      paused_then = entry->paused_at_reset;
    }
  }
  /* Timers that were created since sct_reset_all have not been reset themselves. */
  capture->counted_from = sct_registry.all_reset_at;
  capture->paused_before = sct_registry.paused_at_all_reset;
  /* The report of sct run is of "(program)", which only sct_reset_all resets. */
  if (earliest_reset && earliest_reset != UINT64_MAX && !capture->request->whole_run) {
    capture->counted_from = earliest_reset;
    capture->paused_before = paused_then;
  }
}

/* It would be all that still counts from the start, and make every share of the run small. */
static bool is_program_outdated(const struct sct_capture_state *capture) {
  return !capture->request->whole_run && sct_registry.program.reset_at < capture->counted_from;
}

static void take_program(struct sct_capture_state *capture) {
  if (!sct_registry.intercepted || capture->request->timer != SCT_EACH_ONE ||
      capture->contexts[0] != 0 || is_program_outdated(capture))
    return;
  struct sct_process *process = capture->process;
  capture->program = sct_profile_path(capture->profile, 0, SCT_NO_PATH, SCT_PROGRAM_TIMER);
  int timer = capture->request->whole_run ? (int)process->timers.count : -1;
  if (timer >= 0) *SCT_PUSH(process->timers) = capture->profile->paths.at[capture->program].name;
  SCT_EACH_SLOT (slot, &sct_registry.program) {
    struct sct_slot_state state = sct_slot_state_of(slot);
    if (!state.calls || (slot->thread_number < SCT_SERIAL_PHASE && timer < 0)) continue;
    bool serial = slot->thread_number == SCT_SERIAL_PHASE;
    if (serial) capture->program_slot = slot;
    take_row(capture, slot, &state, capture->program, serial ? timer : -1,
             serial ? &process->rows : &process->worker_rows);
  }
}

/* A snapshot may well find a timer in the middle of a recursion. */
static bool has_missed_stop(const struct sct_capture_state *capture, const struct sct_slot *slot) {
  if (capture->request->from_outside || !(slot->reentered || slot->outlived_parent)) return false;
  sct_warn("timer \"%.80s\" %s and is still running, so its time includes all since and its calls "
           "are too few; is a sct_stop skipped, as by an early return?",
           sct_timer_entry(slot->timer)->name,
           slot->outlived_parent ? "was open when its parent stopped"
                                 : "was started again before it stopped");
  return true;
}

static void take_timers(struct sct_capture_state *capture) {
  sct_rows *rows = &capture->process->rows;
  SCT_EACH (timer, capture->handles) {
    SCT_EACH_SLOT (slot, sct_timer_entry(*timer)) {
      if (!sct_capture_is_wanted(capture, slot)) break;
      struct sct_slot_state state = sct_slot_state_of(slot);
      int path = state.calls ? sct_capture_path_of(capture, slot) : SCT_NO_PATH;
      if (path == SCT_NO_PATH) continue;
      take_row(capture, slot, &state, path, (int)(timer - capture->handles.at), rows);
      rows->at[rows->count - 1].unstopped = state.running && has_missed_stop(capture, slot);
    }
  }
}

static void take_ranges(struct sct_capture_state *capture) {
  for (int range = 0; range < sct_stable_count(&sct_registry.ranges); range++) {
    SCT_EACH_SLOT (slot, sct_timer_entry(SCT_FIRST_RANGE - range)) {
      struct sct_slot_state state = sct_slot_state_of(slot);
      int path = state.calls && sct_capture_is_wanted(capture, slot)
                     ? sct_capture_path_of(capture, slot)
                     : SCT_NO_PATH;
      if (path != SCT_NO_PATH) take_row(capture, slot, &state, path, -1, &capture->process->rows);
    }
  }
}

/* As core/timers/unlisted.h does for the calls that found no room for their paths. */
static void take_cut_paths(struct sct_capture_state *capture) {
  SCT_EACH_THREAD (thread) {
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      const struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
      if (!sct_capture_cuts_off(capture, slot) || slot->parent->thread != thread ||
          !sct_capture_is_wanted(capture, slot))
        continue;
      double seconds = sct_seconds(sct_slot_state_of(slot).sum);
      sct_capture_book(capture, slot->parent, sct_value_of(SCT_UNLISTED_TIME, seconds));
      if (slot->thread_number == SCT_SERIAL_PHASE)
        sct_capture_book(capture, NULL, sct_value_of(SCT_UNLISTED_TIME, -seconds));
    }
  }
}

/* A worker has a slot only under the innermost timer that the main thread had open when it began a
 * parallel region. The timers around that one enclose the region too, so each gets a row. */
static void take_workers(struct sct_capture_state *capture) {
  SCT_EACH_SLOT (worker, &sct_registry.worker) {
    struct sct_slot_state state = sct_slot_state_of(worker);
    for (const struct sct_slot *open = worker->parent; open && state.calls; open = open->parent) {
      if (!sct_capture_is_wanted(capture, open) || sct_timer_entry(open->timer)->reset_alone)
        continue;
      int path = sct_capture_path_of(capture, open);
      if (path != SCT_NO_PATH)
        take_row(capture, worker, &state, path, -1, &capture->process->worker_rows);
    }
  }
}

double sct_capture_interval(void) {
  double now = sct_time_of(sct_now(), sct_tick_length());
  /* With time to spare, so that it still holds when the ranks have agreed on it. */
  return sct_interval_for(sct_registry.started_at, now + 0.02 * (now - sct_registry.started_at));
}

void sct_capture(const struct sct_capture_request *request, struct sct_profile *profile,
                 struct sct_process *process) {
  struct sct_capture_state capture = {
      .request = request,
      .profile = profile,
      .process = process,
      .tick = sct_tick_length(),
      .began = sct_now(),
      .openmp_threads = count_openmp_threads(!request->from_outside, request->whole_run),
      .paths_cut_at = sct_registry.paths_cut_at,
      .program = SCT_NO_PATH};
  sct_rank_review(capture.began);
  if (sct_hot.thread && sct_hot.thread->reads_events) sct_thread_read_events(sct_hot.thread);
  if (!request->from_outside) sct_growth_look(sct_hot.thread);
  process->rank = request->rank;
  process->threads = capture.openmp_threads;
  process->usual_team = sct_usual_team();
  process->team = sct_largest_team();
  profile->run.interval = request->interval > 0 ? request->interval : sct_capture_interval();
  capture.contexts = sct_alloc((size_t)request->contexts, sizeof(int));
  for (int i = 0; i < request->contexts; i++) {
    capture.contexts[i] = -1;
    if (request->groups[i].presence == SCT_INCLUDED) sct_capture_context_of(&capture, i);
  }
  take_names(&capture);
  take_program(&capture);
  take_timers(&capture);
  take_ranges(&capture);
  take_workers(&capture);
  if (capture.paths_cut_at && request->nested) take_cut_paths(&capture);
  SCT_EACH_MODULE (module, capture) module->capture(&capture);
  free(capture.handles.at);
  sct_map_free(&capture.positions);
  free(capture.contexts);
  free(capture.chain.at);
  free(capture.values.at);
  sct_loaded_objects_free(&capture.objects);
  sct_map_free(&capture.path_of_slot);
  sct_process_sort(profile, process);
  sct_capture_facts(profile, process, capture.began, request->from_outside, request->keep_warnings);
  bool was_reset = capture.counted_from > sct_registry.started;
  int64_t paused = sct_paused_ticks(capture.began) -
                   (was_reset ? capture.paused_before : sct_registry.paused_at_start);
  profile->run.paused = paused > 0 ? sct_seconds(paused) : 0;
  if (was_reset)
    profile->run.reset = sct_seconds((int64_t)(capture.counted_from - sct_registry.started));
}
