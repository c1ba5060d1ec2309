#include "core/capture.h"

#include "base/diagnostics.h"
#include "core/facts.h"
#include "core/observer.h"
#include "core/openmp.h"
#include "core/operations.h"
#include "core/readings.h"
#include "sources/clock.h"

#include <math.h>

enum { NO_PATH = -1 };

struct taking {
  const struct sct_capture *request;
  struct sct_profile *profile;
  struct sct_process *process;
  double tick;
  uint64_t began;
  int counter_count, openmp_threads;
  int *contexts;            /* ours to the profile's, or -1 */
  SCT_ARRAY(int) handles;   /* of process->timers */
  struct sct_map positions; /* the other way */
  int program;              /* the path of "(program)", or NO_PATH */
  uint64_t counted_from;    /* ticks: no timer holds time from before */
  struct sct_map path_of_slot;
  SCT_ARRAY(const struct sct_slot *) chain;
};

static atomic_int known_openmp_threads = 1;

static int count_openmp_threads(bool ask) {
  int threads = ask ? sct_openmp.max_threads() : known_openmp_threads;
  if (ask) known_openmp_threads = threads;
  if (threads < sct_observations.team) threads = sct_observations.team;
  SCT_EACH_THREAD (thread)
    if (thread->lane >= threads) threads = thread->lane + 1;
  return threads;
}

int sct_capture_threads(bool *threaded) {
  *threaded = sct_openmp_loaded() || sct_other_lanes_timed();
  return count_openmp_threads(true) + sct_other_lanes_timed();
}

static int context_of(struct taking *taking, int context) {
  if (context >= taking->request->contexts) return -1;
  const struct sct_placement *placement = &taking->request->placements[context];
  if (taking->contexts[context] >= 0 || placement->presence == SCT_LEFT_OUT)
    return taking->contexts[context];
  const char *name = sct_context_entry(context)->name;
  int index = sct_profile_context(taking->profile, name, placement->group);
  taking->profile->contexts.at[index].size = placement->size;
  if (index == (int)taking->process->memberships.count)
    *SCT_PUSH(taking->process->memberships) = (struct sct_membership){index, placement->rank};
  return taking->contexts[context] = index;
}

static bool is_live(const struct taking *taking, const struct sct_slot *slot) {
  return sct_map_get(&taking->positions, (uint64_t)slot->timer, 0) >= 0;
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

static void take_readings(struct taking *taking, const struct sct_slot *slot,
                          const struct sct_sample *sample, struct sct_row *row, bool is_share) {
  bool instructions = false, cycles = false;
  for (int i = 0; i < taking->counter_count && i < SCT_LOAD(slot->thread->width); i++) {
    const struct sct_counter_entry *counter = sct_counter_entry(i);
    struct sct_tally tally = sct_readings_tally(slot, sample, i);
    bool recorded = counter->event ? sct_counting_recorded(slot->thread, i) && !isnan(tally.min)
                                   : !is_share && (tally.sum != 0 || tally.max > 0);
    if (!recorded) continue;
    instructions |= counter->event && sct_event_has_role(counter->name, "PAPI_TOT_INS");
    cycles |= counter->event && sct_event_has_role(counter->name, "PAPI_TOT_CYC");
    tally.counter = sct_profile_counter(taking->profile, counter->name, counter->event);
    sct_tallies_add(&row->tallies, &tally);
  }
  if (!sct_registry.intercepted || sct_timer_entry(slot->timer)->reset_alone) return;
  row->spent = sct_alloc(SCT_ACTIVITIES, sizeof *row->spent);
  for (int i = 0; i < SCT_ACTIVITIES; i++)
    row->spent[i] =
        sct_readings_spent(slot, sample, i) * (i < SCT_USEFUL_INSTRUCTIONS ? taking->tick : 1);
  if (!instructions) row->spent[SCT_USEFUL_INSTRUCTIONS] = NAN;
  if (!cycles) row->spent[SCT_USEFUL_CYCLES] = NAN;
}

/* Up to one instant for all slots, so that it tells in which order the timers started. */
static double running_for(const struct taking *taking, const struct sct_sample *sample) {
  int64_t ticks = sample->running_for - (int64_t)(sample->now - taking->began);
  return sample->running && ticks > 0 ? (double)ticks * taking->tick : 0;
}

static void take_row(struct taking *taking, const struct sct_slot *slot,
                     const struct sct_sample *sample, int path, int timer, sct_rows *rows) {
  int lane = slot->lane;
  int thread =
      lane > SCT_FIRST_OTHER_LANE ? lane : taking->openmp_threads + SCT_FIRST_OTHER_LANE - lane;
  if (thread >= taking->process->threads) taking->process->threads = thread + 1;
  if (thread >= 0) taking->profile->run.threaded = true;
  struct sct_row *row = SCT_PUSH(*rows);
  *row = (struct sct_row){.path = path,
                          .timer = timer,
                          .thread = thread,
                          .running = sample->running,
                          .enclosed = slot->enclosed && !parent_of(taking, slot),
                          .calls = sample->calls,
                          .time = sct_seconds(sample->sum),
                          .min = sct_seconds(sample->min),
                          .max = sct_seconds(sample->max),
                          .running_for = running_for(taking, sample)};
  take_readings(taking, slot, sample, row, rows == &taking->process->shares);
}

static void take_names(struct taking *taking) {
  uint64_t earliest_reset = UINT64_MAX;
  SCT_EACH_LIVE_TIMER (timer) {
    const struct sct_timer_entry *entry = sct_timer_entry(timer);
    const char *name = sct_intern(taking->profile, entry->name);
    sct_map_put(&taking->positions, (uint64_t)timer, 0, (int)taking->handles.count);
    *SCT_PUSH(taking->handles) = timer;
    *SCT_PUSH(taking->process->timers) = name;
    if (entry->slots && entry->reset_at < earliest_reset) earliest_reset = entry->reset_at;
  }
  /* Timers that were created since sct_reset_all have not been reset themselves. */
  taking->counted_from = sct_registry.all_reset_at;
  if (earliest_reset && earliest_reset != UINT64_MAX) taking->counted_from = earliest_reset;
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
    struct sct_sample sample = sct_slot_sample(slot);
    if (!sample.calls || (slot->lane < SCT_SERIAL_LANE && timer < 0)) continue;
    bool serial = slot->lane == SCT_SERIAL_LANE;
    take_row(taking, slot, &sample, taking->program, serial ? timer : -1,
             serial ? &process->rows : &process->shares);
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
      struct sct_sample sample = sct_slot_sample(slot);
      int path = sample.calls ? path_of(taking, slot) : NO_PATH;
      if (path == NO_PATH) continue;
      take_row(taking, slot, &sample, path, (int)(timer - taking->handles.at), rows);
      rows->at[rows->count - 1].unstopped = sample.running && has_missed_stop(taking, slot);
    }
  }
}

/* A share is kept under the innermost timer alone, and counts for all that were open. */
static void take_shares(struct taking *taking) {
  SCT_EACH_SLOT (share, &sct_registry.share) {
    struct sct_sample sample = sct_slot_sample(share);
    for (const struct sct_slot *open = share->parent; open && sample.calls; open = open->parent) {
      if (!is_wanted(taking, open) || sct_timer_entry(open->timer)->reset_alone) continue;
      int path = path_of(taking, open);
      if (path != NO_PATH) take_row(taking, share, &sample, path, -1, &taking->process->shares);
    }
  }
}

static void take_operation(struct taking *taking, const struct sct_operation_entry *entry) {
  const struct sct_slot *slot = entry->slot;
  while (slot && !is_live(taking, slot)) slot = slot->parent;
  uint64_t voided_calls = entry->voided.calls, voided_bytes = entry->voided.bytes,
           voided_ticks = entry->voided.ticks, calls = entry->all.calls - voided_calls;
  if (!calls || (slot && !is_wanted(taking, slot))) return;
  struct sct_operation_row row = {
      .path = slot ? path_of(taking, slot) : taking->program,
      .name = sct_intern(taking->profile, entry->type->name),
      .role = sct_intern(taking->profile, entry->type->role),
      .bin = {entry->size_class, entry->peers_class, calls,
              (double)(entry->all.bytes - voided_bytes),
              (double)(entry->all.ticks - voided_ticks) * taking->tick}};
  if (row.path != NO_PATH) *SCT_PUSH(taking->process->operations) = row;
}

void sct_capture(const struct sct_capture *request, struct sct_profile *profile,
                 struct sct_process *process) {
  struct taking taking = {.request = request,
                          .profile = profile,
                          .process = process,
                          .tick = sct_tick_length(),
                          .began = sct_now(),
                          .counter_count = sct_stable_count(&sct_registry.counters),
                          .openmp_threads = count_openmp_threads(!request->from_outside),
                          .program = NO_PATH};
  if (sct_hot.thread && sct_hot.thread->reads_events) sct_totals_read_events(sct_hot.thread);
  process->rank = request->rank;
  process->threads = taking.openmp_threads;
  taking.contexts = sct_alloc((size_t)request->contexts, sizeof(int));
  for (int i = 0; i < request->contexts; i++) {
    taking.contexts[i] = -1;
    if (request->placements[i].presence == SCT_INCLUDED) context_of(&taking, i);
  }
  take_names(&taking);
  take_program(&taking);
  take_timers(&taking);
  take_shares(&taking);
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->operations); i++)
      take_operation(&taking, sct_operation_entry(thread, i));
  free(taking.handles.at);
  sct_map_free(&taking.positions);
  free(taking.contexts);
  free(taking.chain.at);
  sct_map_free(&taking.path_of_slot);
  sct_process_sort(process);
  sct_capture_facts(profile, process, request->from_outside);
  if (!request->whole_run && taking.counted_from > sct_registry.started)
    profile->run.reset = sct_seconds((int64_t)(taking.counted_from - sct_registry.started));
}
