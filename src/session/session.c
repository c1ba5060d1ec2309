#include "session/session.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/life.h"
#include "core/runtimes/program.h"
#include "core/timers/nvtx.h"
#include "core/timers/registry.h"
#include "core/timers/statements.h"
#include "core/timers/values.h"
#include "session/snapshots/saver.h"
#include "session/unreported.h"
#include "sources/clock.h"

#include <stdlib.h>
#include <unistd.h>

static struct sct_lock session_lock = SCT_LOCK_INITIALIZER;
static struct sct_settings settings;
static bool has_booted, initialised, attached, wrapped_by_run, forked, joined_job;
/* Under sct run, sct_finalize frees nothing, as the report of the whole run is still to come. */
static bool finalize_put_off;

const struct sct_settings *sct_session_settings(void) { return &settings; }

bool sct_session_forked(void) { return forked; }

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
  sct_registry.paused_at_start = sct_paused_ticks(sct_registry.started);
  sct_registry.started_at = sct_wall_time();
  sct_progress_restart();
}

static void leave_parents_run(void) {
  SCT_GUARD;
  forked = true;
  sct_warnings(NULL, NULL, true);
  sct_core_forked();
  if (sct_registry.life == SCT_ACTIVE) start_run();
}

/* The child of a process that has not used libsct yet is a program of its own. */
static void in_forked_child(void) {
  if (has_booted) leave_parents_run();
  after_fork();
}

/* This cannot wait for the first call, as another thread may be forking then, and its child would
 * inherit the locks held. An allocator must register its own handlers first, which it does at its
 * first use: fork then takes our locks before the allocator's, as every other thread does. */
__attribute__((constructor)) static void watch_forks(void) {
  SCT_GUARD;
  void *volatile first_use = malloc(1);
  free(first_use);
  pthread_atfork(before_fork, after_fork, in_forked_child);
}

static void apply_choices(void) { sct_recording_apply(&settings, wrapped_by_run, forked); }

static void read_settings(void) {
  int rank, size;
  sct_job_rank(&rank, &size);
  sct_diagnostics_hold(rank != 0);
  sct_settings_read(&settings, environ);
}

static bool is_running(void) {
  return sct_registry.life == SCT_ACTIVE || sct_registry.life == SCT_DISABLED;
}

/* Under sct run a process stands alone until it starts MPI, as it may be a script around a rank. */
static void start_snapshots(void) {
  if (!*settings.snapshot_dir || forked) return;
  struct sct_snapshot_plan plan = {.folder = settings.snapshot_dir,
                                   .interval = settings.snapshot_interval,
                                   .size = 1,
                                   .mpi = joined_job || sct_mpi_state() != SCT_MPI_NOT_STARTED,
                                   .whole_run = wrapped_by_run};
  if (plan.mpi || !wrapped_by_run) sct_job_rank(&plan.rank, &plan.size);
  plan.mpi |= plan.size > 1;
  sct_snapshots_start(&plan);
}

/* Under the lock. With `claim` the caller is the program's main thread. */
static void boot(bool claim) {
  if (is_running()) return;
  bool again = sct_registry.life == SCT_FINALIZED;
  has_booted = true;
  read_settings();
  static const enum sct_clock clocks[] = {[SCT_ANY_CLOCK] = SCT_CLOCK_AUTO,
                                          [SCT_WANT_TSC] = SCT_CLOCK_TSC,
                                          [SCT_WANT_TSC_ORDERED] = SCT_CLOCK_TSC_ORDERED,
                                          [SCT_WANT_MONOTONIC] = SCT_CLOCK_MONOTONIC};
  sct_clock_start(clocks[settings.clock]);
  start_run();
  sct_core_start(claim);
  bool enabled = sct_registry_add_context("default context") == 0 && settings.enable;
  if (enabled) {
    if (settings.nvtx) sct_nvtx_start();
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
    SCT_LOCKED(&session_lock);
    boot(false);
  }
  return sct_registry.life == SCT_ACTIVE;
}

bool sct_session_attach(bool wrapped) {
  SCT_GUARD;
  SCT_LOCKED(&session_lock);
  attached = true;
  sct_registry.under_sct_run = wrapped_by_run = wrapped;
  if (is_running()) read_settings(); /* again at the end of MPI_Init, when the rank is known */
  boot(false);
  if (sct_registry.life == SCT_ACTIVE) apply_choices();
  if (sct_registry.life == SCT_ACTIVE) start_snapshots();
  return sct_registry.life == SCT_ACTIVE;
}

void sct_session_join_job(void) {
  SCT_GUARD;
  SCT_LOCKED(&session_lock);
  joined_job = true;
  if (sct_registry.life == SCT_ACTIVE) start_snapshots();
}

bool sct_session_has_joined_job(void) { return joined_job; }

bool sct_session_initialise(const char *name) {
  SCT_LOCKED(&session_lock);
  bool first = !initialised, early = is_running();
  initialised = true;
  if (finalize_put_off)
    SCT_EACH_LIVE_TIMER (timer) sct_timer_delete(timer);
  finalize_put_off = false;
  if (first && early) read_settings();
  boot(true);
  first &= sct_registry.life == SCT_ACTIVE;
  if (first && early) apply_choices();
  if (first && early) start_snapshots();
  if (first && name) sct_registry_rename_default_context(name);
  return first;
}

void sct_session_set_comm(int context, struct sct_comm *comm) {
  struct sct_context_entry *entry = sct_context_entry(context);
  entry->comm = comm;
  const struct sct_comm *usable = *settings.snapshot_dir ? sct_comm_usable(comm) : NULL;
  if (!usable) return;
  entry->leader = sct_comm_leader(usable);
  entry->rank = sct_comm_rank(usable);
  entry->size = sct_comm_size(usable);
}

void sct_session_end(void) {
  SCT_GUARD;
  SCT_LOCKED(&session_lock);
  if (is_running()) {
    sct_snapshots_stop(true);
    sct_registry.life = sct_registry.life == SCT_ACTIVE ? SCT_FINALIZED : SCT_UNSTARTED;
    for (int i = 0; i < sct_stable_count(&sct_registry.contexts) && !forked; i++)
      sct_comm_free(sct_context_entry(i)->comm);
    sct_core_clear();
  }
  initialised = false;
  for (int i = 0; i < SCT_CHOICES; i++) sct_recording_choose(i, SCT_UNSET);
}

/* As a destructor it comes last, since programs report from their own exit handlers. */
__attribute__((destructor(101))) static void warn_if_unreported(void) {
  if (sct_registry.life == SCT_ACTIVE && !forked) sct_unreported_warn(&settings);
}

void sct_session_finalize(void) {
  finalize_put_off = wrapped_by_run;
  if (wrapped_by_run) initialised = false;
  if (!wrapped_by_run) warn_if_unreported();
  if (sct_registry.life != SCT_DISABLED && !wrapped_by_run) sct_session_end();
}

void sct_session_resume(void) {
  if (is_running()) return;
  SCT_LOCKED(&session_lock);
  if (sct_registry.life == SCT_FINALIZED) sct_registry_retire_handles();
  boot(false);
}

void sct_session_choose(enum sct_choice choice, int value) {
  SCT_GUARD;
  SCT_LOCKED(&session_lock);
  sct_recording_choose(choice, value);
  if (sct_registry.life == SCT_ACTIVE) apply_choices();
}
