/* The threads' running totals of events and of the program's counters. */
#include "sct.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/readings.h"
#include "sources/clock.h"

#include <math.h>
#include <string.h>

/* Written before event_count is, and then never again. */
static int counter_of_event[SCT_MAX_EVENTS], instructions = -1, cycles = -1, event_width;
static atomic_int event_count;
static atomic_flag events_started = ATOMIC_FLAG_INIT;
atomic_bool sct_counting_useful_work;

static bool events_are_on(void) { return sct_registry.events != SCT_NO_EVENTS && event_count; }

bool sct_counting_wanted(void) { return sct_registry.intercepted || events_are_on(); }

static bool add_event(const char *name, int event, bool quietly) {
  if (sct_registry_find_counter(name) >= 0) return false;
  const char *failure = sct_events_add(name);
  if (failure && !quietly)
    sct_warn("event %.80s is dropped: %s; 'sct events' lists those that count here", name, failure);
  if (failure) return false;
  int counter = counter_of_event[event] = sct_registry_add_counter(name, true);
  if (counter >= event_width) event_width = counter + 1;
  if (sct_event_has_role(name, "PAPI_TOT_INS")) instructions = event;
  if (sct_event_has_role(name, "PAPI_TOT_CYC")) cycles = event;
  return true;
}

void sct_counting_start_events(const char *list, bool quietly) {
  SCT_GUARD;
  sct_events_measure_from_here();
  if (!*list || atomic_flag_test_and_set(&events_started)) return;
  char *names = strdup(list), *rest = names;
  int count = 0;
  for (const char *name; rest && (name = sct_next_event_name(&rest));) {
    if (count == SCT_MAX_EVENTS) {
      sct_warn("at most %d events are recorded, so those from %.80s on are dropped", count, name);
      break;
    }
    count += add_event(name, count, quietly);
  }
  free(names);
  sct_counting_useful_work = instructions >= 0 || cycles >= 0;
  event_count = count;
  sct_threads_interrupt();
}

/* A processor has few counters, and those that libsct took could be missing to the program. */
void sct_counting_offer_events(const char *list) {
  if (!sct_program_has_papi()) {
    sct_counting_start_events(list, true);
  } else if (!event_count && !sct_events_add("PAPI_TOT_CYC")) {
    sct_events_clear();
    sct_warn("the program is linked with PAPI, so the processor's counters are left to it; "
             "'sct run -e' counts events all the same");
  }
}

void sct_counting_clear(void) {
  sct_events_close_thread();
  sct_events_clear();
  event_count = event_width = 0;
  instructions = cycles = -1;
  sct_counting_useful_work = false;
  atomic_flag_clear(&events_started);
}

bool sct_counting_recorded(const struct sct_thread *thread, int counter) {
  for (int event = 0; event < event_count; event++)
    if (counter_of_event[event] == counter) return SCT_LOAD(thread->events_counted) >> event & 1;
  return false;
}

bool sct_totals_want_events(struct sct_thread *self) {
  bool on = events_are_on();
  /* Closed, so that what happens until they are turned on again is not counted. */
  if (!on && self->reads_events) sct_events_close_thread();
  return self->reads_events = on;
}

void sct_totals_add_events(struct sct_thread *self, const double *gains, uint64_t counted) {
  if (SCT_LOAD(self->width) < event_width) SCT_STORE(self->width, event_width);
  SCT_STORE(self->events_counted, SCT_LOAD(self->events_counted) | counted);
  bool useful = SCT_LOAD(self->state) == SCT_STATE_USEFUL;
  for (; counted; counted &= counted - 1) {
    int event = __builtin_ctzll(counted), counter = counter_of_event[event];
    if (counter >= 0) SCT_ADD(self->counts[counter], gains[event]);
    /* The range keeps the conversion from raising an exception. */
    if (useful && (event == instructions || event == cycles) && fabs(gains[event]) < 0x1p63)
      SCT_ADD(self->spent[event == cycles ? SCT_USEFUL_CYCLES : SCT_USEFUL_INSTRUCTIONS],
              (uint64_t)(int64_t)gains[event]);
  }
}

double sct_counting_cost(void) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || !self->reads_events) return 0;
  double cost = INFINITY;
  for (int i = 0; i < 3; i++) {
    uint64_t before = sct_now();
    sct_totals_read_events(self);
    cost = fmin(cost, (double)(sct_now() - before) * sct_tick_length());
  }
  return cost;
}

void sct_count(int counter, double amount) {
  if (SCT_LOAD(sct_registry.life) != SCT_ACTIVE && !sct_checked_life("sct_count")) return;
  if (counter < 0 || counter >= sct_stable_count(&sct_registry.counters) ||
      sct_counter_entry(counter)->event) {
    sct_misuse("sct_count: there is no counter %d, so the call is ignored; pass a handle from "
               "sct_new_counter",
               counter);
    return;
  }
  if (!isfinite(amount)) {
    sct_misuse("counter \"%.80s\" was given %g, which is ignored; pass a finite amount",
               sct_counter_entry(counter)->name, amount);
    return;
  }
  struct sct_thread *self = sct_thread_self();
  if (!self) return;
  if (SCT_LOAD(self->width) <= counter) {
    SCT_STORE(self->width, counter + 1);
    sct_thread_start_counting(self);
    sct_readings_prepare_running(self);
  }
  SCT_ADD(self->counts[counter], amount);
}
