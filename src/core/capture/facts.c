/* The part of a profile that is not timers: the run, its attributes and its warnings. */
#include "core/capture/parts.h"

#include "base/diagnostics.h"
#include "base/machine.h"
#include "base/text.h"
#include "core/metrics/events.h"
#include "core/metrics/rank_values.h"
#include "core/runtimes/observations.h"
#include "core/runtimes/regions.h"
#include "core/timers/openmp.h"
#include "core/timers/statements.h"
#include "sources/clock.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const char *intern_and_free(struct sct_profile *profile, char *text) {
  const char *own = sct_intern(profile, text);
  free(text);
  return own;
}

static char batch_job[128];

static void find_batch_job(void) {
  static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                          "FLUX_JOB_ID",  "PJM_JOBID", "COBALT_JOBID",
                                          "JOB_ID",       "SCT_JOB_ID"};
  for (size_t i = 0; i < SCT_LENGTH(variables) && !*batch_job; i++) {
    const char *job = getenv(variables[i]);
    if (job) snprintf(batch_job, sizeof batch_job, "%s", job);
  }
}

const char *sct_batch_job(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_batch_job);
  return *batch_job ? batch_job : NULL;
}

static void take_statements(struct sct_profile *profile, bool from_outside) {
  SCT_DEFER_SIGNALS;
  /* The thread that holds the lock may have crashed, and be waiting for this snapshot. */
  struct timespec soon = {.tv_sec = time(NULL) + 2};
  pthread_mutex_t *mutex = &sct_registry_lock.mutex;
  if (from_outside ? pthread_mutex_timedlock(mutex, &soon) : pthread_mutex_lock(mutex)) return;
  sct_try(sct_statements_copy, profile);
  pthread_mutex_unlock(mutex);
}

struct warned {
  struct sct_profile *profile;
  int rank;
};

static void take_warning(const char *text, void *data) {
  const struct warned *warned = data;
  struct sct_note *note = sct_profile_note(warned->profile, text);
  note->ranks = 1;
  note->first_rank = warned->rank;
}

static bool has_plain_threads(const struct sct_process *process) {
  SCT_EACH (row, process->worker_rows)
    if (row->thread >= process->team) return true;
  SCT_EACH (row, process->rows)
    if (row->thread >= process->team) return true;
  return false;
}

static void take_observations(struct sct_profile *profile, struct sct_process *process) {
  process->team = sct_largest_team();
  /* A larger team may have come while the slots were read. */
  if (process->team > process->threads) profile->run.threads = process->threads = process->team;
  if (!sct_registry.intercepted) return;
  const char *unobserved = sct_observations.unobserved;
  if (!unobserved && !profile->run.mpi && !profile->run.openmp && has_plain_threads(process))
    unobserved = "the program's threads are not OpenMP's, so their waiting cannot be seen";
  bool has_unmeasured_teams =
      sct_seconds((int64_t)sct_observations.in_unmeasured_teams) > 0.05 * process->elapsed;
  if (!unobserved && has_unmeasured_teams)
    unobserved = "OpenMP regions are opened by another thread than the main one, where their "
                 "waiting cannot be seen";
  profile->run.unobserved = sct_intern(profile, unobserved);
  if (sct_observations.note) sct_profile_note(profile, sct_observations.note);
  profile->run.unmeasured = sct_observations.unmeasured;
  process->community = sct_observations.community;
  process->community_size = sct_observations.community_size;
  process->observed = !unobserved;
}

void sct_capture_facts(struct sct_profile *profile, struct sct_process *process, uint64_t until,
                       bool from_outside, bool keep_warnings) {
  struct sct_run *run = &profile->run;
  process->host = intern_and_free(profile, sct_host_name());
  process->program = sct_intern(profile, program_invocation_short_name);
  process->elapsed = sct_seconds((int64_t)(until - sct_registry.started));
  run->started = sct_registry.started_at;
  run->elapsed = process->elapsed;
  run->threads = process->threads;
  run->openmp = sct_openmp_loaded();
  run->threaded |= run->openmp;
  SCT_EACH (name, process->timers) {
    int width = sct_text_width(*name);
    if (width > run->longest_name) run->longest_name = width;
  }
  /* A reduction keeps the first rank's, and a merge of snapshots may lack any rank. */
  if (process->rank == 0 || process->rank == profile->choices.rank || from_outside) {
    run->program = sct_intern(profile, program_invocation_name);
    run->command = intern_and_free(profile, sct_command_line(syscall(SYS_gettid)));
    run->processor = intern_and_free(profile, sct_processor_name());
    run->job = sct_intern(profile, sct_batch_job());
    run->clock = sct_intern(profile, sct_clock_name());
    run->pair_cost = 2 * (sct_clock_cost() + sct_counting_cost());
  }
  if (sct_registry.lost_values)
    sct_warn("memory ran out, so some counters and histories are not recorded; timing went on");
  take_observations(profile, process);
  sct_rank_values_capture(profile, process);
  sct_counting_capture(profile, process);
  take_statements(profile, from_outside);
  sct_warnings(take_warning, &(struct warned){profile, process->rank},
               !from_outside && !keep_warnings);
}
