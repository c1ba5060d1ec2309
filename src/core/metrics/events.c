#include "core/metrics/events.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "sources/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Written before event_count is, and then never again. */
static int metric_of_event[SCT_MAX_EVENTS], instructions = -1, cycles = -1;
static uint64_t corrected_events;
static atomic_int event_count;
static atomic_flag events_started = ATOMIC_FLAG_INIT;
atomic_bool sct_counting_useful_work;
/* Opening a counter takes the program's next descriptor for a moment. Plain threads come and go
 * at any time, so they open none for events that nobody asked for. */
static atomic_bool only_offered;

/* Of the CPU time. If threads that ran for longer are missing from a sum, it is not given. */
static const double MOST_MISSED = 0.01;

static bool add_event(const char *name, int event, bool quietly) {
  if (sct_registry_find_counter(name) >= 0) return false;
  const char *failure = sct_events_add(name);
  if (failure && !quietly)
    sct_warn("event %.80s is dropped: %s; 'sct events' lists those that count here", name, failure);
  if (failure) return false;
  metric_of_event[event] = sct_registry_add_counter(name, true);
  if (sct_event_has_role(name, "PAPI_TOT_INS")) instructions = event;
  if (sct_event_has_role(name, "PAPI_TOT_CYC")) cycles = event;
  return true;
}

/* Default events that do not fit are left out, so that the others stay exact. Processors have one
 * preset for floating-point operations or the other. */
static bool add_default_event(const char *name, int event) {
  /* All are the processor's, and loading PAPI would be a third of what a rank's start costs. */
  if (sct_processor_lacks_counters()) return false;
  return add_event(name, event, true) ||
         (strcmp(name, "PAPI_DP_OPS") == 0 && add_event("PAPI_FP_OPS", event, true));
}

static uint64_t bit_of(int event) { return event < 0 ? 0 : UINT64_C(1) << event; }

void sct_counting_start_events(const char *list, bool quietly) {
  SCT_GUARD;
  sct_events_measure_from_here();
  if (!*list || atomic_flag_test_and_set(&events_started)) return;
  char *names = strdup(list), *rest = names;
  int count = 0;
  sct_events_allow_multiplexing(!quietly);
  for (const char *name; rest && (name = sct_next_event_name(&rest));) {
    if (count == SCT_MAX_EVENTS) {
      sct_warn("at most %d events are recorded, so those from %.80s on are dropped", count, name);
      break;
    }
    count += quietly ? add_default_event(name, count) : add_event(name, count, false);
  }
  free(names);
  sct_counting_useful_work = instructions >= 0 || cycles >= 0;
  corrected_events = (bit_of(instructions) | bit_of(cycles)) & sct_events_exact_on_processor();
  event_count = count;
  sct_registry.has_events = count > 0;
  sct_threads_interrupt();
}

/* A processor has few counters, and those that libsct took could be missing to the program. */
void sct_counting_offer_events(const char *list) {
  if (!sct_program_has_papi()) {
    if (!event_count) only_offered = true;
    sct_counting_start_events(list, true);
    if (!event_count && sct_counters_forbidden() && sct_processor_has_counters())
      sct_warn("the processor's events are not counted: %s", sct_counters_forbidden());
  } else if (!event_count && !sct_events_add("PAPI_TOT_CYC")) {
    sct_events_clear();
    sct_warn("the program is linked with PAPI, so the processor's counters are left to it; "
             "'sct run -e' counts events all the same");
  }
}

void sct_counting_clear(void) {
  sct_events_close_thread();
  sct_events_clear();
  sct_registry.has_events = false;
  event_count = 0;
  instructions = cycles = -1;
  corrected_events = 0;
  sct_counting_useful_work = only_offered = false;
  atomic_flag_clear(&events_started);
}

bool sct_counting_recorded(const struct sct_thread *thread, int metric) {
  for (int event = 0; event < event_count; event++)
    if (metric_of_event[event] == metric) return SCT_LOAD(thread->events_counted) >> event & 1;
  return false;
}

bool sct_thread_wants_events(struct sct_thread *self) {
  bool on = sct_events_are_on();
  /* Closed, so that what happens until they are turned on again is not counted. */
  if (!on && self->reads_events) sct_events_close_thread();
  if (on && self->thread_number == SCT_FIRST_PLAIN_THREAD)
    sct_events_count_thread(only_offered ? SCT_AS_UNCOUNTED_THREAD : SCT_AS_PLAIN_THREAD);
  return self->reads_events = on;
}

bool sct_counting_corrects(void) { return corrected_events; }

/* Takes out of a gain what the pairs since the last read have added to it. */
static double less_own(struct sct_own_events *own, int which, double gain) {
  double owed = own->owed[which];
  own->owed[which] = 0;
  own->last_gain[which] = gain;
  return gain > owed ? gain - owed : 0;
}

/* Only a thread itself can read its events, so a pause that another has made may fall between two
 * reads. The gain is then shared out by time. */
static double share_outside_pauses(struct sct_thread *self) {
  uint64_t now = sct_now();
  int64_t paused_until_now = sct_paused_ticks(now), ticks = (int64_t)(now - self->events_read_at),
          paused = paused_until_now - self->paused_at_events_read;
  bool is_first = !self->events_read_at;
  self->events_read_at = now;
  self->paused_at_events_read = paused_until_now;
  if (is_first || !paused || ticks <= 0) return !sct_is_paused();
  return paused < ticks ? (double)(ticks - paused) / (double)ticks : 0;
}

void sct_thread_add_events(struct sct_thread *self, const double *gains, uint64_t counted) {
  SCT_STORE(self->events_counted, SCT_LOAD(self->events_counted) | counted);
  bool useful = SCT_LOAD(self->state) == SCT_STATE_USEFUL;
  double share = share_outside_pauses(self);
  if (share != 0) sct_readings_mark_open(self);
  for (; counted; counted &= counted - 1) {
    int event = __builtin_ctzll(counted), metric = metric_of_event[event];
    double gain = gains[event];
    if (corrected_events >> event & 1) {
      gain = less_own(&self->own_events, event == cycles, gain);
      if (self->own_events.trial_slot) gain = 0;
    }
    if (share == 0) continue;
    gain *= share;
    if (metric >= 0) sct_thread_add_marked(self, metric, gain);
    if (event == instructions || event == cycles)
      sct_thread_add_marked(self, event == cycles ? SCT_USEFUL_CYCLES : SCT_USEFUL_INSTRUCTIONS,
                            useful ? gain : 0);
  }
}

double sct_counting_cost(void) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || !self->reads_events) return 0;
  double cost = INFINITY;
  for (int i = 0; i < 3; i++) {
    uint64_t before = sct_now();
    sct_thread_read_events(self);
    cost = fmin(cost, (double)(sct_now() - before) * sct_tick_length());
  }
  return cost;
}

static void add_note(struct sct_profile *profile, int rank, const char *text) {
  struct sct_note *note = sct_profile_note(profile, text);
  note->ranks = 1;
  note->first_rank = rank;
}

static void note_estimates(struct sct_profile *profile, int rank) {
  uint64_t multiplexed = event_count ? sct_events_multiplexed() : 0;
  if (!multiplexed) return;
  /* Rounded, so that most ranks say the same and their notes merge. */
  double percent = 5 * round(20 * sct_events_share_counted());
  char share[32] = "part";
  if (isfinite(percent)) snprintf(share, sizeof share, "about %.0f%%", percent);
  char text[192];
  snprintf(text, sizeof text,
           "the counts of the processor's %d events are estimates: they took turns on its "
           "counters, and each ran for %s of the time; choose fewer for exact counts",
           __builtin_popcountll(multiplexed), share);
  add_note(profile, rank, text);
}

static bool is_event_of_threads(const struct sct_metric *metric) {
  if (metric->origin != SCT_FROM_EVENT) return false;
  for (int event = 0; event < event_count; event++)
    if (metric_of_event[event] >= 0 &&
        strcmp(sct_registry_metric(metric_of_event[event])->name, metric->name) == 0)
      return sct_events_of_threads() >> event & 1;
  return false;
}

/* `partial` has a flag for each path. */
static void drop_events(const struct sct_profile *profile, sct_rows *rows, const bool *partial) {
  SCT_EACH (row, *rows) {
    if (!partial[row->path]) continue;
    size_t kept = 0;
    SCT_EACH (value, row->values)
      if (!is_event_of_threads(sct_metric_of(profile, value->metric)))
        row->values.at[kept++] = *value;
    row->values.count = kept;
  }
}

static void drop_partial_sums(struct sct_profile *profile, struct sct_process *process) {
  int program = sct_profile_find_path(profile, 0, -1, SCT_PROGRAM_TIMER);
  if (program < 0 || !event_count || !sct_events_of_threads()) return;
  bool *partial = sct_alloc(profile->paths.count, sizeof *partial);
  bool any = partial[program] = sct_events_share_missed() > MOST_MISSED;
  SCT_EACH (row, process->rows)
    if (only_offered && row->thread >= process->team && row->path != program)
      any = partial[row->path] = true;
  drop_events(profile, &process->rows, partial);
  drop_events(profile, &process->worker_rows, partial);
  free(partial);
  if (any)
    add_note(profile, process->rank,
             only_offered ? "events are not measured where threads other than OpenMP's took part; "
                            "'sct run -e PAPI_TOT_INS,PAPI_TOT_CYC' counts on those too"
                          : "the events of the whole program are not measured, as some threads are "
                            "still alive or could not count; join them before the program ends");
}

void sct_counting_capture(struct sct_profile *profile, struct sct_process *process) {
  drop_partial_sums(profile, process);
  note_estimates(profile, process->rank);
}
