#include "core/capture.h"

#include "base/diagnostics.h"
#include "core/capture_history.h"
#include "core/events.h"
#include "core/facts.h"
#include "core/growth.h"
#include "core/history.h"
#include "core/observer.h"
#include "core/openmp.h"
#include "core/operations.h"
#include "sources/clock.h"

#include <math.h>

enum { NO_PATH = -1 };

struct taking {
  const struct sct_capture *request;
  struct sct_profile *profile;
  struct sct_process *process;
  double tick;
  uint64_t began;
  int openmp_threads;
  int *contexts;            /* ours to the profile's, or -1 */
  SCT_ARRAY(int) handles;   /* of process->timers */
  struct sct_map positions; /* the other way */
  int program;              /* the path of "(program)", or NO_PATH */
  const struct sct_slot *program_slot;
  uint64_t counted_from; /* ticks: no timer holds time from before */
  int64_t paused_before; /* sct_paused_ticks() then */
  struct sct_map path_of_slot;
  SCT_ARRAY(const struct sct_slot *) chain;
  sct_values values;
};

static atomic_int known_openmp_threads = 1;

static int count_openmp_threads(bool ask) {
  int threads = ask ? sct_openmp.max_threads() : known_openmp_threads;
  if (ask) known_openmp_threads = threads;
  if (threads < sct_observations.team) threads = sct_observations.team;
  SCT_EACH_THREAD (thread)
    if (thread->thread_number >= threads) threads = thread->thread_number + 1;
  return threads;
}

int sct_capture_threads(bool *threaded) {
  *threaded = sct_openmp_loaded() || sct_plain_threads_timed();
  return count_openmp_threads(true) + sct_plain_threads_timed();
}

static int context_of(struct taking *taking, int context) {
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

static bool is_live(const struct taking *taking, const struct sct_slot *slot) {
  return slot->timer <= SCT_FIRST_RANGE ||
         sct_map_get(&taking->positions, (uint64_t)slot->timer, 0) >= 0;
}

/* Timers that were deleted, or that ran in another context, are no part of a path. */
static const struct sct_slot *parent_of(const struct taking *taking, const struct sct_slot *slot) {
  const struct sct_slot *parent = taking->request->nested ? slot->parent : NULL;
  while (parent && (parent->context != slot->context || !is_live(taking, parent)))
    parent = parent->parent;
  return parent;
}

static int path_of(struct taking *taking, const struct sct_slot *slot) {
  int context = context_of(taking, slot->context), path = NO_PATH;
  if (context < 0) return NO_PATH;
  taking->chain.count = 0;
  for (; slot; slot = parent_of(taking, slot)) {
    path = sct_map_get(&taking->path_of_slot, (uintptr_t)slot, 0);
    if (path != NO_PATH) break;
    *SCT_PUSH(taking->chain) = slot;
  }
  if (path == NO_PATH && context == 0 && taking->request->nested) path = taking->program;
  for (size_t i = taking->chain.count; i-- > 0;) {
    slot = taking->chain.at[i];
    path = sct_profile_path(taking->profile, context, path, sct_timer_entry(slot->timer)->name);
    if (taking->request->nested) sct_map_put(&taking->path_of_slot, (uintptr_t)slot, 0, path);
  }
  return path;
}

static bool is_wanted(const struct taking *taking, const struct sct_slot *slot) {
  int only = taking->request->timer;
  return is_live(taking, slot) && (only == SCT_EACH_ONE || only == slot->timer);
}

static void add_value(struct taking *taking, struct sct_row *row, struct sct_value value) {
  value.metric = sct_profile_metric(taking->profile, sct_registry_metric(value.metric));
  sct_values_add(&taking->profile->metrics, &row->values, &value);
}

static bool was_measured(const struct sct_slot *slot, const struct sct_value *value,
                         bool of_worker) {
  const struct sct_metric *metric = sct_registry_metric(value->metric);
  if (metric->origin == SCT_FROM_EVENT)
    return sct_counting_recorded(slot->thread, value->metric) && !isnan(value->min);
  /* sct_count is for the timers that the calling thread has started. */
  if (metric->origin == SCT_FROM_PROGRAM)
    return !of_worker && (value->amount != 0 || value->max > 0);
  if (value->metric == SCT_MEMORY_GROWTH) return !of_worker && value->amount >= SCT_LEAST_GROWTH;
  if (metric->internal && sct_timer_entry(slot->timer)->reset_alone) return false;
  return value->amount != 0 || value->metric == SCT_USEFUL_INSTRUCTIONS ||
         value->metric == SCT_USEFUL_CYCLES;
}

static void take_values(struct taking *taking, const struct sct_slot *slot,
                        const struct sct_slot_state *state, struct sct_row *row, bool of_worker) {
  if (sct_registry.intercepted && !sct_timer_entry(slot->timer)->reset_alone)
    add_value(taking, row, sct_value_of(SCT_MPI_TIME, 0));
  int width = SCT_ACQUIRE(slot->thread->width);
  /* By metric, so that the profile lists counters in the order of their creation. */
  for (int position = 0; position < width; position++) {
    struct sct_value value = sct_readings_value(slot, state, position);
    if (was_measured(slot, &value, of_worker)) *SCT_PUSH(taking->values) = value;
  }
  SCT_SORT(taking->values, sct_order_values);
  SCT_EACH (value, taking->values) add_value(taking, row, *value);
  taking->values.count = 0;
}

/* Up to one instant for all slots, so that it tells in which order the timers started. */
static double running_for(const struct taking *taking, const struct sct_slot_state *state) {
  int64_t ticks = state->running_for - (int64_t)(state->now - taking->began);
  return state->running && ticks > 0 ? (double)ticks * taking->tick : 0;
}

/* Plain threads get the numbers after OpenMP's. */
static int reported_thread(const struct taking *taking, int number) {
  return number > SCT_FIRST_PLAIN_THREAD ? number
                                         : taking->openmp_threads + SCT_FIRST_PLAIN_THREAD - number;
}

static void take_row(struct taking *taking, const struct sct_slot *slot,
                     const struct sct_slot_state *state, int path, int timer, sct_rows *rows) {
  int thread = reported_thread(taking, slot->thread_number);
  if (thread >= taking->process->threads) taking->process->threads = thread + 1;
  if (thread >= 0) taking->profile->run.threaded = true;
  struct sct_row *row = SCT_PUSH(*rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = thread,
                          .running = state->running,
                          .enclosed = slot->enclosed && !parent_of(taking, slot),
                          .calls = state->calls,
                          .time = sct_seconds(state->sum),
                          .min = sct_seconds(state->min),
                          .max = sct_seconds(state->max),
                          .running_for = running_for(taking, state)};
  take_values(taking, slot, state, row, rows == &taking->process->worker_rows);
  if (taking->request->histories && sct_registry.keeps_histories && slot->timer != SCT_PROGRAM &&
      slot->timer != SCT_WORKER)
    sct_capture_history(slot, state, taking->process->rank, taking->profile->run.interval, row);
}

static void take_names(struct taking *taking) {
  uint64_t earliest_reset = UINT64_MAX;
  int64_t paused_then = 0;
  SCT_EACH_LIVE_TIMER (timer) {
    const struct sct_timer_entry *entry = sct_timer_entry(timer);
    const char *name = sct_intern(taking->profile, entry->name);
    sct_map_put(&taking->positions, (uint64_t)timer, 0, (int)taking->handles.count);
    *SCT_PUSH(taking->handles) = timer;
    *SCT_PUSH(taking->process->timers) = name;
    if (entry->slots && entry->reset_at < earliest_reset) {
      earliest_reset = entry->reset_at;
      paused_then = entry->paused_at_reset;
    }
  }
  /* Timers that were created since sct_reset_all have not been reset themselves. */
  taking->counted_from = sct_registry.all_reset_at;
  taking->paused_before = sct_registry.paused_at_all_reset;
  if (earliest_reset && earliest_reset != UINT64_MAX) {
    taking->counted_from = earliest_reset;
    taking->paused_before = paused_then;
  }
}

/* It would be all that still counts from the start, and make every share of the run small. */
static bool is_program_outdated(const struct taking *taking) {
  return !taking->request->whole_run && sct_registry.program.reset_at < taking->counted_from;
}

static void take_program(struct taking *taking) {
  if (!sct_registry.intercepted || taking->request->timer != SCT_EACH_ONE ||
      taking->contexts[0] != 0 || is_program_outdated(taking))
    return;
  struct sct_process *process = taking->process;
  taking->program = sct_profile_path(taking->profile, 0, NO_PATH, SCT_PROGRAM_TIMER);
  int timer = taking->request->whole_run ? (int)process->timers.count : -1;
  if (timer >= 0) *SCT_PUSH(process->timers) = taking->profile->paths.at[taking->program].name;
  SCT_EACH_SLOT (slot, &sct_registry.program) {
    struct sct_slot_state state = sct_slot_state_of(slot);
    if (!state.calls || (slot->thread_number < SCT_SERIAL_PHASE && timer < 0)) continue;
    bool serial = slot->thread_number == SCT_SERIAL_PHASE;
    if (serial) taking->program_slot = slot;
    take_row(taking, slot, &state, taking->program, serial ? timer : -1,
             serial ? &process->rows : &process->worker_rows);
  }
}

/* A snapshot may well find a timer in the middle of a recursion. */
static bool has_missed_stop(const struct taking *taking, const struct sct_slot *slot) {
  if (taking->request->from_outside || !(slot->reentered || slot->outlived_parent)) return false;
  sct_warn("timer \"%.80s\" %s and is still running, so its time includes all since and its calls "
           "are too few; is a sct_stop skipped, as by an early return?",
           sct_timer_entry(slot->timer)->name,
           slot->outlived_parent ? "was open when its parent stopped"
                                 : "was started again before it stopped");
  return true;
}

static void take_timers(struct taking *taking) {
  sct_rows *rows = &taking->process->rows;
  SCT_EACH (timer, taking->handles) {
    SCT_EACH_SLOT (slot, sct_timer_entry(*timer)) {
      if (!is_wanted(taking, slot)) break;
      struct sct_slot_state state = sct_slot_state_of(slot);
      int path = state.calls ? path_of(taking, slot) : NO_PATH;
      if (path == NO_PATH) continue;
      take_row(taking, slot, &state, path, (int)(timer - taking->handles.at), rows);
      rows->at[rows->count - 1].unstopped = state.running && has_missed_stop(taking, slot);
    }
  }
}

static void take_ranges(struct taking *taking) {
  for (int range = 0; range < sct_stable_count(&sct_registry.ranges); range++) {
    SCT_EACH_SLOT (slot, sct_timer_entry(SCT_FIRST_RANGE - range)) {
      struct sct_slot_state state = sct_slot_state_of(slot);
      int path = state.calls && is_wanted(taking, slot) ? path_of(taking, slot) : NO_PATH;
      if (path != NO_PATH) take_row(taking, slot, &state, path, -1, &taking->process->rows);
    }
  }
}

/* A worker has a slot only under the innermost timer that the main thread had open when it began a
 * parallel region. The timers around that one enclose the region too, so each gets a row. */
static void take_workers(struct taking *taking) {
  SCT_EACH_SLOT (worker, &sct_registry.worker) {
    struct sct_slot_state state = sct_slot_state_of(worker);
    for (const struct sct_slot *open = worker->parent; open && state.calls; open = open->parent) {
      if (!is_wanted(taking, open) || sct_timer_entry(open->timer)->reset_alone) continue;
      int path = path_of(taking, open);
      if (path != NO_PATH)
        take_row(taking, worker, &state, path, -1, &taking->process->worker_rows);
    }
  }
}

/* Sorting joins this row to the slot's own. */
static void book_on_row(struct taking *taking, const struct sct_slot *slot, int path, int timer,
                        struct sct_value value) {
  if (path == NO_PATH || !sct_slot_state_of(slot).calls) return;
  struct sct_row *row = SCT_PUSH(taking->process->rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = reported_thread(taking, slot->thread_number),
                          .min = NAN,
                          .max = NAN};
  add_value(taking, row, value);
}

static void take_booking(struct taking *taking, const struct sct_operation_entry *entry) {
  if (entry->all.calls == entry->voided.calls) return;
  struct sct_value value = sct_value_of(entry->metric, entry->all.amount - entry->voided.amount);
  for (const struct sct_slot *open = entry->slot; open; open = open->parent)
    if (is_wanted(taking, open) && !open->enclosed)
      book_on_row(taking, open, path_of(taking, open),
                  sct_map_get(&taking->positions, (uint64_t)open->timer, 0), value);
  int timer = taking->request->whole_run ? (int)taking->process->timers.count - 1 : -1;
  if (taking->program_slot)
    book_on_row(taking, taking->program_slot, taking->program, timer, value);
}

static void take_operation(struct taking *taking, const struct sct_operation_entry *entry) {
  if (!entry->type) {
    take_booking(taking, entry);
    return;
  }
  const struct sct_slot *slot = entry->slot;
  while (slot && !is_live(taking, slot)) slot = slot->parent;
  uint64_t voided_calls = entry->voided.calls, voided_bytes = entry->voided.bytes,
           voided_ticks = entry->voided.ticks, calls = entry->all.calls - voided_calls;
  if (!calls || (slot && !is_wanted(taking, slot))) return;
  struct sct_operation_row row = {
      .path = slot ? path_of(taking, slot) : taking->program,
      .name = sct_intern(taking->profile, entry->type->name),
      .role = sct_intern(taking->profile, entry->type->role),
      .runtime = sct_intern(taking->profile, entry->type->runtime),
      .bin = {entry->size_class, entry->peers_class, calls,
              (double)(entry->all.bytes - voided_bytes),
              (double)(entry->all.ticks - voided_ticks) * taking->tick}};
  if (row.path != NO_PATH) *SCT_PUSH(taking->process->operations) = row;
}

static void take_recent_call(struct taking *taking, const struct sct_thread *thread,
                             const struct sct_recent_entry *entry) {
  const struct sct_slot *slot = SCT_LOAD(entry->slot);
  const struct sct_operation_type *operation = SCT_LOAD(entry->operation);
  if (slot && !is_live(taking, slot)) return;
  /* An operation's slot may be that of the main thread, around a parallel region. */
  int number = slot && slot->thread == thread ? slot->thread_number : thread->thread_number;
  struct sct_recent_call call = {
      .path = slot ? path_of(taking, slot) : taking->program,
      .thread = reported_thread(taking, number),
      .operation = operation ? sct_intern(taking->profile, operation->name) : NULL,
      .seconds = sct_seconds(SCT_LOAD(entry->ticks))};
  call.at = sct_time_of(SCT_LOAD(entry->end), taking->tick) - call.seconds;
  if (call.path != NO_PATH) *SCT_PUSH(taking->process->recent_calls) = call;
}

static void take_recent_calls(struct taking *taking) {
  SCT_EACH_THREAD (thread) {
    const struct sct_recent_calls *recent = SCT_ACQUIRE(thread->recent_calls);
    uint64_t end = recent ? SCT_ACQUIRE(recent->count) : 0;
    /* The thread goes on, and overwrites the oldest. */
    for (uint64_t i = end < SCT_RECENT_CALLS ? 0 : end - SCT_RECENT_CALLS; i < end; i++) {
      size_t taken = taking->process->recent_calls.count;
      take_recent_call(taking, thread, &recent->ring[i % SCT_RECENT_CALLS]);
      if (SCT_ACQUIRE(recent->count) >= i + SCT_RECENT_CALLS)
        taking->process->recent_calls.count = taken;
    }
  }
  double now = sct_time_of(taking->began, taking->tick);
  SCT_EACH (row, taking->process->rows)
    if (row->running)
      *SCT_PUSH(taking->process->recent_calls) = (struct sct_recent_call){
          row->path, row->thread, NULL, now - row->running_for, row->running_for, true};
}

double sct_capture_interval(void) {
  double now = sct_time_of(sct_now(), sct_tick_length());
  /* With time to spare, so that it still holds when the ranks have agreed on it. */
  return sct_interval_for(sct_registry.started_at, now + 0.02 * (now - sct_registry.started_at));
}

void sct_capture(const struct sct_capture *request, struct sct_profile *profile,
                 struct sct_process *process) {
  struct taking taking = {.request = request,
                          .profile = profile,
                          .process = process,
                          .tick = sct_tick_length(),
                          .began = sct_now(),

                          .openmp_threads = count_openmp_threads(!request->from_outside),
                          .program = NO_PATH};
  if (sct_hot.thread && sct_hot.thread->reads_events) sct_thread_read_events(sct_hot.thread);
  if (!request->from_outside) sct_growth_look(sct_hot.thread);
  process->rank = request->rank;
  process->threads = taking.openmp_threads;
  profile->run.interval = request->interval > 0 ? request->interval : sct_capture_interval();
  taking.contexts = sct_alloc((size_t)request->contexts, sizeof(int));
  for (int i = 0; i < request->contexts; i++) {
    taking.contexts[i] = -1;
    if (request->groups[i].presence == SCT_INCLUDED) context_of(&taking, i);
  }
  take_names(&taking);
  take_program(&taking);
  take_timers(&taking);
  take_ranges(&taking);
  take_workers(&taking);
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->operations); i++)
      take_operation(&taking, sct_operation_entry(thread, i));
  if (request->from_outside) take_recent_calls(&taking);
  free(taking.handles.at);
  sct_map_free(&taking.positions);
  free(taking.contexts);
  free(taking.chain.at);
  free(taking.values.at);
  sct_map_free(&taking.path_of_slot);
  sct_process_sort(profile, process);
  sct_capture_facts(profile, process, request->from_outside, request->keep_warnings);
  bool was_reset = !request->whole_run && taking.counted_from > sct_registry.started;
  int64_t paused = sct_paused_ticks(taking.began) -
                   (was_reset ? taking.paused_before : sct_registry.paused_at_start);
  profile->run.paused = paused > 0 ? sct_seconds(paused) : 0;
  if (was_reset)
    profile->run.reset = sct_seconds((int64_t)(taking.counted_from - sct_registry.started));
}
