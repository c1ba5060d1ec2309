#include "session/report.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/harmless_writes.h"
#include "base/text.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/observations.h"
#include "core/timers/registry.h"
#include "session/gather/comm.h"
#include "session/gather/watchdog.h"
#include "session/reduction.h"
#include "session/session.h"
#include "session/unreported.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t report_lock = PTHREAD_MUTEX_INITIALIZER;
/* Under the lock. Static, since a report must get through when memory has run out; only the part
 * that is used is ever touched. */
static struct sct_settings settings;
static struct sct_context_group groups[SCT_MAX_CONTEXTS];

static atomic_bool saw_mpi_start;

void sct_report_saw_mpi_start(void) { saw_mpi_start = true; }

/* In the child of a fork, another thread's report would never end. */
static void drop_lock(void) { report_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; }

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, drop_lock);
}

/* Collective over the context's communicator. It joins this reduction if all its ranks do. */
static struct sct_context_group group_of(const struct sct_reduction *reduction, int context,
                                         int root) {
  struct sct_comm *comm = sct_comm_for_report(sct_context_entry(context)->comm);
  int rank = reduction->capture.rank;
  if (comm == reduction->comm || (reduction->absence && comm == sct_comm_world()))
    return (struct sct_context_group){SCT_INCLUDED, 0, reduction->ranks, rank};
  /* Some of its ranks may be absent, so none is asked. */
  if (comm && reduction->absence)
    return (struct sct_context_group){SCT_INCLUDED, sct_comm_leader(comm), sct_comm_size(comm),
                                      sct_comm_rank(comm)};
  if (!sct_comm_open(comm)) return (struct sct_context_group){SCT_IF_USED, rank, 1, 0};
  int most[3] = {root, -root, -rank};
  sct_comm_max(comm, most, 3);
  return (struct sct_context_group){most[0] == -most[1] ? SCT_INCLUDED : SCT_LEFT_OUT, -most[2],
                                    sct_comm_size(comm), sct_comm_rank(comm)};
}

static struct sct_reduction reduction_on(struct sct_comm *comm,
                                         const struct sct_report_request *request) {
  return (struct sct_reduction){.comm = comm,
                                .ranks = sct_comm_size(comm),
                                .mpi = comm != NULL,
                                .capture = {.rank = sct_comm_rank(comm),
                                            .groups = groups,
                                            .contexts = sct_stable_count(&sct_registry.contexts),
                                            .whole_run = request->destination.kind == SCT_TO_RUN},
                                .destination = request->destination};
}

/* Keeps the files of processes that report alone apart. */
static void name_files(struct sct_reduction *reduction, int world_rank) {
  struct sct_destination *to = &reduction->destination;
  if (sct_session_forked())
    snprintf(to->suffix, sizeof to->suffix, ".pid-%ld", (long)getpid());
  else if (!reduction->comm && world_rank &&
           (sct_mpi_state() != SCT_MPI_NOT_STARTED || sct_has_only_sessions()))
    snprintf(to->suffix, sizeof to->suffix, ".rank-%d", world_rank);
  struct stat file;
  if (!to->run_file || !*to->suffix || (stat(to->run_file, &file) == 0 && !S_ISREG(file.st_mode)))
    return;
  static char path[PATH_MAX + sizeof to->suffix];
  const char *dot = strrchr(basename(to->run_file), '.');
  int stem = (int)(dot ? (size_t)(dot - to->run_file) : strlen(to->run_file));
  snprintf(path, sizeof path, "%.*s%s%s", stem, to->run_file, to->suffix, dot ? dot : "");
  to->run_file = path;
}

static void report_default_context(const struct sct_report_request *request, int world_rank,
                                   int world_size) {
  bool whole_run = request->destination.kind == SCT_TO_RUN;
  struct sct_participants participants =
      whole_run ? sct_participants_of_run(request->attendance, settings.report_timeout)
                : sct_participants_of_program(world_rank);
  struct sct_watchdog watchdog = {0};
  if (sct_comm_rank(participants.comm) == 0 && sct_comm_size(participants.comm) > 1)
    sct_watchdog_start(&watchdog, whole_run
                                      ? "keeps waiting until they reach MPI_Finalize"
                                      : "keeps waiting; every rank of the communicator must call "
                                        "sct_report");
  struct sct_reduction reduction = reduction_on(sct_comm_open(participants.comm), request);
  if (participants.world_numbers) {
    reduction.mpi = true;
    reduction.ranks = world_size;
    reduction.capture.rank = world_rank;
    reduction.absence = world_size > 1 ? participants.absence : NULL;
  }
  name_files(&reduction, world_rank);
  int root = sct_agree_on_choices(&reduction, request, world_rank);
  if (participants.world_numbers && !reduction.comm) reduction.choices.rank = world_rank;
  groups[0] = (struct sct_context_group){SCT_INCLUDED, 0, reduction.ranks, reduction.capture.rank};
  for (int i = 1; i < reduction.capture.contexts; i++) groups[i] = group_of(&reduction, i, root);
  sct_watchdog_stop(&watchdog);
  sct_reduce_and_write(&reduction);
}

/* Contexts that reach beyond the default communicator each get a report of their own. */
static void report_wider_contexts(const struct sct_report_request *request, int world_rank) {
  static bool wider[SCT_MAX_CONTEXTS];
  int contexts = sct_stable_count(&sct_registry.contexts);
  for (int i = 0; i < contexts; i++) {
    wider[i] = groups[i].presence == SCT_LEFT_OUT;
    groups[i].presence = SCT_LEFT_OUT;
  }
  for (int i = 1; i < contexts; i++) {
    if (!wider[i]) continue;
    struct sct_reduction reduction =
        reduction_on(sct_comm_for_report(sct_context_entry(i)->comm), request);
    reduction.capture.contexts = i + 1;
    snprintf(reduction.destination.suffix, sizeof reduction.destination.suffix, ".context-%d", i);
    sct_agree_on_choices(&reduction, request, world_rank);
    groups[i] =
        (struct sct_context_group){SCT_INCLUDED, 0, reduction.ranks, reduction.capture.rank};
    sct_reduce_and_write(&reduction);
    groups[i].presence = SCT_LEFT_OUT;
  }
}

static void check_mpi_was_seen(int world_size) {
  if (sct_has_only_sessions() && world_size > 1)
    sct_observations.unobserved =
        "they compare the ranks, which report together only in MPI_Finalize; "
        "call MPI_Init, and end all sessions before MPI_Finalize";
  if (sct_registry.intercepted && !saw_mpi_start && sct_mpi_state() != SCT_MPI_NOT_STARTED)
    sct_observations.unobserved =
        "MPI was started past libsct-intercept, so its calls cannot be seen; call MPI by name and "
        "not through a handle from dlopen, and link -lsct-intercept before MPI";
}

void sct_make_report(struct sct_report_request request) {
  SCT_GUARD;
  static _Thread_local volatile bool reporting;
  if (reporting) {
    sct_say("a signal handler asks for a report while one is being made, so it is ignored");
    return;
  }
  if (!sct_checked_life("sct_report") || !sct_session_begin()) return;
  SCT_HARMLESS_WRITES;
  int world_rank = 0, world_size = 1;
  reporting = true;
  sct_call_log_mark(false);
  pthread_mutex_lock(&report_lock);
  locale_t callers_locale = sct_use_plain_locale();
  if (!sct_session_forked()) sct_job_rank(&world_rank, &world_size);
  sct_diagnostics_hold(world_rank != 0);
  sct_settings_read(&settings, environ);
  request.destination.settings = &settings;
  request.destination.outputs = settings.outputs;
  request.destination.forked = sct_session_forked();
  sct_unreported_note(&request.destination);
  check_mpi_was_seen(world_size);
  report_default_context(&request, world_rank, world_size);
  report_wider_contexts(&request, world_rank);
  uselocale(callers_locale);
  pthread_mutex_unlock(&report_lock);
  reporting = false;
}

void sct_report_whole_run(const char *file, struct sct_attendance attendance) {
  sct_make_report((struct sct_report_request){SCT_SELECT_ALL, SCT_GETENV, SCT_GETENV, SCT_GETENV,
                                              .destination = {.kind = SCT_TO_RUN, .run_file = file},
                                              .attendance = attendance});
}
