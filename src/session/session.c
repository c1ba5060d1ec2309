/* Starting and ending the library, and the calls that start it if nothing has. */
#include "config.h"

#include "session/session.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/observer.h"
#include "core/readings.h"
#include "session/gather/comm.h"
#include "session/job_rank.h"
#include "session/report.h"
#include "session/snapshots/saver.h"
#include "session/unreported.h"
#include "sources/clock.h"

#include <unistd.h>

static struct sct_lock session_lock = SCT_LOCK_INITIALIZER;
static struct sct_settings settings;
static bool initialised, attached, wrapped_by_run, forked;
/* Under sct run, sct_finalize frees nothing, as the report of the whole run is still to come. */
static bool finalize_put_off;
/* What the sct_set_* calls asked for, which may come before sct_init. */
static int chosen_callstats = SCT_UNSET, chosen_nested = SCT_UNSET, chosen_events = SCT_UNSET;

const struct sct_settings *sct_session_settings(void) { return &settings; }

bool sct_session_forked(void) { return forked; }

/* Here, since a static link takes this file into every program, and sct_hooks.c only if asked. */
__attribute__((constructor)) static void on_load(void) { sct_hooks_offer(); }

static void before_fork(void) {
  sct_lock(&session_lock);
  sct_lock(&sct_registry_lock);
}

static void after_fork(void) {
  sct_unlock(&sct_registry_lock);
  sct_unlock(&session_lock);
}

static void start_run(void) {
  sct_registry.started = sct_now();
  sct_registry.started_at = sct_wall_time();
}

static void in_forked_child(void) {
  SCT_GUARD;
  forked = true;
  sct_events_abandon();
  sct_reporter_forked();
  sct_warnings(NULL, NULL, true);
  if (sct_registry.life == SCT_ACTIVE) {
    sct_threads_forked();
    sct_registry.under_sct_run = false;
    sct_reset_all();
    start_run();
  }
  after_fork();
}

static void watch_forks(void) { pthread_atfork(before_fork, after_fork, in_forked_child); }

static int either(int chosen, int otherwise) { return chosen == SCT_UNSET ? otherwise : chosen; }

/* Scripts read the paths in data files, so those depend on the nesting alone. */
static bool wants_tree(int outputs) {
  return outputs & (1 << SCT_OUT_SUMMARY | 1 << SCT_OUT_HTML | 1 << SCT_OUT_CUBEX) &&
         !(outputs & (1 << SCT_OUT_JSON | 1 << SCT_OUT_CSV | 1 << SCT_OUT_HDF5));
}

static void apply_choices(void) {
  int events = either(chosen_events, settings.eventcounters);
  sct_registry.callstats = either(chosen_callstats, settings.callstats);
  sct_registry.nested = either(chosen_nested, settings.nested);
  sct_registry.tree_wanted = wants_tree(settings.outputs);
  sct_registry.events = either(events, SCT_EVENT_COUNTS);
  sct_registry_changed();
  if (events == SCT_NO_EVENTS || forked) return;
  if (*settings.event_list)
    sct_counting_start_events(settings.event_list, false);
  else if (wrapped_by_run)
    sct_counting_offer_events("PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_DP_OPS");
  else if (events != SCT_UNSET || SCT_EVENTS_BY_DEFAULT)
    sct_counting_start_events("PAPI_LD_INS,PAPI_TOT_INS,PAPI_TOT_CYC", true);
  sct_threads_interrupt();
}

static void read_settings(void) {
  int rank, size;
  sct_job_place(&rank, &size);
  sct_diagnostics_hold(rank != 0);
  sct_settings_read(&settings, environ);
}

static bool is_running(void) {
  return sct_registry.life == SCT_ACTIVE || sct_registry.life == SCT_DISABLED;
}

/* Under sct run a process stands alone until it starts MPI, as it may be a script around a rank. */
static void start_snapshots(void) {
  if (!*settings.snapshot_dir || forked) return;
  struct sct_series_plan plan = {.folder = settings.snapshot_dir,
                                 .interval = settings.snapshot_interval,
                                 .size = 1,
                                 .mpi = sct_mpi_state() != SCT_MPI_NOT_STARTED,
                                 .whole_run = wrapped_by_run};
  if (plan.mpi || !wrapped_by_run) sct_job_place(&plan.rank, &plan.size);
  plan.mpi |= plan.size > 1;
  sct_snapshots_start(&plan);
}

/* Under the lock. With `claim` the caller is the program's main thread. */
static void boot(bool claim) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (is_running()) return;
  bool again = sct_registry.life == SCT_FINALIZED;
  pthread_once(&once, watch_forks);
  read_settings();
  sct_clock_start(settings.clock);
  start_run();
  sct_threads_start(claim);
  bool enabled = sct_registry_add_context("default context") == 0 && settings.enable;
  if (enabled) {
    sct_context_entry(0)->comm = sct_comm_world();
    apply_choices();
  }
  sct_registry.life = enabled ? SCT_ACTIVE : SCT_DISABLED;
  if (enabled && again && attached) sct_observe_program_begin();
  if (enabled) start_snapshots();
}

bool sct_session_begin(void) {
  if (sct_registry.life == SCT_UNSTARTED) {
    SCT_GUARD;
    sct_lock(&session_lock);
    boot(false);
    sct_unlock(&session_lock);
  }
  return sct_registry.life == SCT_ACTIVE;
}

bool sct_session_attach(bool wrapped) {
  SCT_GUARD;
  sct_lock(&session_lock);
  attached = true;
  sct_registry.under_sct_run = wrapped_by_run = wrapped;
  if (is_running()) read_settings(); /* again at the end of MPI_Init, when the rank is known */
  boot(false);
  if (sct_registry.life == SCT_ACTIVE) apply_choices();
  if (sct_registry.life == SCT_ACTIVE) start_snapshots();
  sct_unlock(&session_lock);
  return sct_registry.life == SCT_ACTIVE;
}

/* True for the first sct_init, which the caller completes with a communicator. */
static bool initialise(const char *name) {
  sct_lock(&session_lock);
  bool first = !initialised, early = is_running();
  initialised = true;
  if (finalize_put_off)
    SCT_EACH_LIVE_TIMER (timer) sct_del_timer(timer);
  finalize_put_off = false;
  if (first && early) read_settings();
  boot(true);
  first &= sct_registry.life == SCT_ACTIVE;
  if (first && early) apply_choices();
  if (first && early) start_snapshots();
  if (first && name) sct_registry_rename_default_context(name);
  sct_unlock(&session_lock);
  return first;
}

static int room_for(int timer_max) {
  return timer_max > SCT_MAX_TIMERS ? timer_max : SCT_MAX_TIMERS;
}

static struct sct_comm *from_fortran(const int *comm) {
  return comm ? sct_comm_keep_fortran(*comm) : sct_comm_world();
}

static void set_comm(int context, struct sct_comm *comm) {
  struct sct_context_entry *entry = sct_context_entry(context);
  entry->comm = comm;
  const struct sct_comm *usable = *settings.snapshot_dir ? sct_comm_usable(comm) : NULL;
  if (!usable) return;
  entry->leader = sct_comm_leader(usable);
  entry->rank = sct_comm_rank(usable);
  entry->size = sct_comm_size(usable);
}

int sct_init(int timer_max, const char *context_name, sct_comm_type comm) {
  SCT_GUARD;
  if (initialise(context_name) && !forked) set_comm(0, sct_comm_keep(comm));
  return room_for(timer_max);
}

int sct_init_fortran(int timer_max, const char *name, const int *comm) {
  SCT_GUARD;
  if (initialise(name) && !forked) set_comm(0, from_fortran(comm));
  return room_for(timer_max);
}

void sct_session_end(void) {
  SCT_GUARD;
  sct_lock(&session_lock);
  if (is_running()) {
    sct_snapshots_stop(true);
    sct_registry.life = sct_registry.life == SCT_ACTIVE ? SCT_FINALIZED : SCT_UNSTARTED;
    for (int i = 0; i < sct_stable_count(&sct_registry.contexts) && !forked; i++)
      sct_comm_free(sct_context_entry(i)->comm);
    sct_counting_clear();
    sct_lock(&sct_registry_lock);
    sct_observer_clear();
    sct_threads_clear();
    sct_registry_clear();
    sct_unlock(&sct_registry_lock);
  }
  initialised = false;
  chosen_callstats = chosen_nested = chosen_events = SCT_UNSET;
  sct_unlock(&session_lock);
}

/* As a destructor it comes last, since programs report from their own exit handlers. */
__attribute__((destructor(101))) static void warn_if_unreported(void) {
  if (sct_registry.life == SCT_ACTIVE && !forked) sct_unreported_warn(&settings);
}

void sct_finalize(void) {
  finalize_put_off = wrapped_by_run;
  if (wrapped_by_run) initialised = false;
  if (!wrapped_by_run) warn_if_unreported();
  if (sct_registry.life != SCT_DISABLED && !wrapped_by_run) sct_session_end();
}

/* Programs test their handles, so these count up even under SCT_ENABLE=0. */
static void start_for_creation(void) {
  if (is_running()) return;
  sct_lock(&session_lock);
  if (sct_registry.life == SCT_FINALIZED) sct_registry_retire_handles();
  boot(false);
  sct_unlock(&session_lock);
}

int sct_new_timer(const char *name) {
  SCT_GUARD;
  start_for_creation();
  return sct_registry_add_timer(name, false);
}

int sct_timer(const char *name) {
  int timer = sct_registry_find_timer(name);
  if (timer >= 0 || sct_registry.life == SCT_DISABLED) return timer < 0 ? 0 : timer;
  SCT_GUARD;
  /* An SCT_SCOPE in a destructor is no reason to start again. */
  if (!sct_checked_life("sct_timer")) return -1;
  return sct_session_begin() ? sct_registry_add_timer(name, true) : 0;
}

int sct_new_counter(const char *name) {
  SCT_GUARD;
  start_for_creation();
  return sct_registry_add_counter(name, false);
}

static int keep_context(const char *name, struct sct_comm *comm) {
  int context = sct_registry_add_context(name);
  if (context >= 0) set_comm(context, comm);
  return context;
}

int sct_new_context(const char *name, sct_comm_type comm) {
  SCT_GUARD;
  start_for_creation();
  return keep_context(name, sct_session_begin() && !forked ? sct_comm_keep(comm) : NULL);
}

int sct_new_context_fortran(const char *name, const int *comm) {
  SCT_GUARD;
  start_for_creation();
  return keep_context(name, sct_session_begin() && !forked ? from_fortran(comm) : NULL);
}

int sct_new_global_context(const char *name) { return sct_new_context_fortran(name, NULL); }

static void choose(int *choice, int value) {
  SCT_GUARD;
  sct_lock(&session_lock);
  *choice = value;
  if (sct_registry.life == SCT_ACTIVE) apply_choices();
  sct_unlock(&session_lock);
}

void sct_set_callstats(int value) { choose(&chosen_callstats, value != 0); }

void sct_set_nestedtimers(int value) { choose(&chosen_nested, value != 0); }

void sct_set_eventcounters(int value) {
  choose(&chosen_events, value == SCT_EVENT_RATES ? value : value != 0);
}

double sct_resolution(void) {
  SCT_GUARD;
  sct_session_begin();
  return sct_clock_resolution();
}
