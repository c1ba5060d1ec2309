/* The report calls: the ranks agree on the root's choices, and on which contexts go together. */
#include "session/report.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/harmless_writes.h"
#include "base/text.h"
#include "core/runtimes/program.h"
#include "core/timers/registry.h"
#include "session/gather/watchdog.h"
#include "session/job_rank.h"
#include "session/reduction.h"
#include "session/session.h"
#include "session/unreported.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the root tells the others. */
struct root_choices {
  struct sct_choices choices; /* of `timer`, only whether it is NULL means anything to them */
  uint64_t timer_hash;
  int root; /* in MPI_COMM_WORLD */
  bool paths, tree_apart, histories;
};

enum { NO_SUCH_TIMER = SCT_MAX_TIMERS };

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

static int either(int given, int setting) { return given == SCT_GETENV ? setting : given; }

static struct root_choices own_choices(const struct sct_report_request *request, int world_rank) {
  struct root_choices root_choices;
  memset(&root_choices, 0, sizeof root_choices); /* its padding is sent too */
  struct sct_choices *choices = &root_choices.choices;
  choices->rank = either(request->rank, settings.proc_choice);
  choices->thread = either(request->thread, settings.thread_choice);
  choices->merging = either(request->merging, settings.sp_merging);
  choices->events = sct_registry.events;
  choices->callstats = sct_registry.callstats;
  choices->nested = sct_registry.nested;
  root_choices.root = world_rank;
  root_choices.paths = sct_records_paths();
  /* HDF5 files embed the JSON profile. */
  root_choices.histories =
      request->destination.kind == SCT_TO_RUN ||
      (request->destination.kind == SCT_TO_SETTINGS &&
       sct_outputs_with(settings.outputs, SCT_SHOWS_HISTORY | SCT_FOR_SCRIPTS));
  root_choices.tree_apart = request->destination.kind == SCT_TO_SETTINGS &&
                            sct_registry.tree_wanted && !sct_registry.nested &&
                            !sct_registry.intercepted &&
                            sct_outputs_with(settings.outputs, SCT_FOR_SCRIPTS);
  if (either(request->timer, SCT_SELECT_ALL) == SCT_SELECT_ALL) return root_choices;
  const struct sct_timer_entry *entry = sct_checked_timer(request->timer, "sct_single_report");
  if (entry) choices->timer = entry->name;
  if (entry) root_choices.timer_hash = sct_hash_text(entry->name);
  return root_choices;
}

static bool is_named(int timer, uint64_t hash) {
  return timer >= sct_registry.first_timer && timer < sct_stable_count(&sct_registry.timers) &&
         !sct_timer_entry(timer)->deleted && sct_hash_text(sct_timer_entry(timer)->name) == hash;
}

/* Handles differ between ranks, so the root's timer is found by name. */
static int own_timer(int given, uint64_t hash) {
  if (is_named(given, hash)) return given;
  SCT_EACH_LIVE_TIMER (timer)
    if (is_named(timer, hash)) return timer;
  return NO_SUCH_TIMER;
}

static int checked_id(int id, int count, const char *kind, bool speak) {
  if (id >= SCT_REDUCED && id < count) return id;
  if (speak)
    sct_misuse("there is no %s %d, so the report shows all; choose SCT_SELECT_ALL, SCT_REDUCE_ALL "
               "or a number from 0 to %d",
               kind, id, count - 1);
  return SCT_EACH_ONE;
}

static void check_choices(struct sct_reduction *reduction, int threads) {
  struct sct_choices *choices = &reduction->choices;
  bool root = sct_comm_rank(reduction->comm) == 0;
  choices->rank = checked_id(choices->rank, reduction->ranks, "rank", root);
  choices->thread = checked_id(choices->thread, threads, "thread", root);
  if (!reduction->mpi) choices->rank = SCT_EACH_ONE;
  if (!reduction->threaded) choices->thread = SCT_EACH_ONE;
  int merging = choices->merging;
  if (merging == SCT_MERGED || merging == SCT_SERIAL_ONLY || merging == SCT_PARALLEL_ONLY) return;
  choices->merging = SCT_APART;
  /* A program without threads has no phases, and may pass anything. */
  if (root && reduction->threaded && merging != SCT_APART && merging != SCT_SELECT_ALL)
    sct_misuse("sp_merging is %d, so the phases are shown apart; pass one of SCT_SP_*", merging);
}

/* Collective. Returns the root's rank in MPI_COMM_WORLD. */
static int agree(struct sct_reduction *reduction, const struct sct_report_request *request,
                 int world_rank) {
  struct root_choices root_choices = own_choices(request, world_rank);
  sct_comm_broadcast(reduction->comm, &root_choices, sizeof root_choices);
  int most[3] = {sct_capture_threads(&reduction->threaded), 0, ilogb(sct_capture_interval())};
  most[1] = reduction->threaded;
  sct_comm_max(reduction->comm, most, 3);
  reduction->capture.histories = root_choices.histories;
  reduction->capture.interval = ldexp(1, most[2]);
  reduction->threaded = most[1];
  reduction->choices = root_choices.choices;
  reduction->capture.nested = root_choices.paths;
  reduction->tree_apart = root_choices.tree_apart;
  reduction->capture.timer = root_choices.choices.timer
                                 ? own_timer(request->timer, root_choices.timer_hash)
                                 : SCT_EACH_ONE;
  if (sct_comm_rank(reduction->comm) != 0) reduction->choices.timer = NULL;
  check_choices(reduction, most[0]);
  return root_choices.root;
}

static struct sct_comm *usable(struct sct_comm *comm) {
  return sct_session_forked() ? NULL : sct_comm_usable(comm);
}

/* Collective over the context's communicator. It joins this reduction if all its ranks are in it.
 */
static struct sct_context_group group_of(const struct sct_reduction *reduction, int context,
                                         int root) {
  struct sct_comm *comm = usable(sct_context_entry(context)->comm);
  int rank = reduction->capture.rank;
  if (comm == reduction->comm || (reduction->absence && sct_comm_is_world(comm)))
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

/* The ranks of one report, under the numbers that it gives them. */
struct participants {
  struct sct_comm *comm;
  bool world_numbers; /* `comm` may be only a part of MPI_COMM_WORLD, or NULL */
  const char *absence;
};

static struct participants participants_of_program(int world_rank) {
  struct sct_comm *given = sct_context_entry(0)->comm;
  bool late = given && !sct_session_forked() && sct_mpi_state() == SCT_MPI_FINALIZED;
  if (late && world_rank == 0)
    sct_misuse("the report comes after MPI_Finalize, so each rank reports its own timers; call "
               "sct_report before it");
  return (struct participants){usable(given), late, NULL};
}

static bool all_come_in_time(void) {
  char outlook[200];
  snprintf(outlook, sizeof outlook,
           "gives up after %g s (SCT_REPORT_TIMEOUT); every rank must run under sct run",
           settings.report_timeout);
  struct sct_watchdog watchdog;
  sct_watchdog_start(&watchdog, outlook);
  bool came = sct_comm_all_come(settings.report_timeout);
  sct_watchdog_stop(&watchdog);
  return came;
}

/* With sessions alone there is no moment at which all ranks are known to call MPI, and so none at
 * which they could find out whether the others are measured. And MPICH puts off the callbacks of
 * MPI_Finalize, and with them the report, until the last session has ended. */
static bool has_only_sessions(void) {
  return sct_session_has_joined_job() && sct_mpi_state() != SCT_MPI_UP;
}

static struct participants participants_of_run(struct sct_attendance attendance) {
  if (has_only_sessions())
    return (struct participants){
        NULL, true, "as the program ends with MPI sessions alone and so each reports by itself"};
  if (sct_mpi_state() == SCT_MPI_NOT_STARTED) return (struct participants){0};
  if (attendance.kind == SCT_NO_ROLL_CALL)
    return (struct participants){NULL, true,
                                 "as MPI_Init was not seen and so each rank reports alone"};
  if (attendance.kind == SCT_MISSED_ROLL_CALL)
    return (struct participants){NULL, true, "as this rank missed the roll call after MPI_Init"};
  if (attendance.kind == SCT_SOME_RANKS)
    return (struct participants){
        sct_comm_adopt(attendance.comm), true,
        "which did not answer the roll call after MPI_Init. Every rank must "
        "run under sct run, and without SCT_ENABLE=0"};
  if (attendance.kind == SCT_UNKNOWN_RANKS && !all_come_in_time())
    return (struct participants){
        NULL, true, "as not all came within SCT_REPORT_TIMEOUT and so each reports alone"};
  return (struct participants){usable(sct_comm_world()), false, NULL};
}

/* Keeps the files of processes that report alone apart. */
static void name_files(struct sct_reduction *reduction, int world_rank) {
  struct sct_destination *to = &reduction->destination;
  if (sct_session_forked())
    snprintf(to->suffix, sizeof to->suffix, ".pid-%ld", (long)getpid());
  else if (!reduction->comm && world_rank &&
           (sct_mpi_state() != SCT_MPI_NOT_STARTED || has_only_sessions()))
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
  struct participants participants =
      whole_run ? participants_of_run(request->attendance) : participants_of_program(world_rank);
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
  int root = agree(&reduction, request, world_rank);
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
    struct sct_reduction reduction = reduction_on(usable(sct_context_entry(i)->comm), request);
    reduction.capture.contexts = i + 1;
    snprintf(reduction.destination.suffix, sizeof reduction.destination.suffix, ".context-%d", i);
    agree(&reduction, request, world_rank);
    groups[i] =
        (struct sct_context_group){SCT_INCLUDED, 0, reduction.ranks, reduction.capture.rank};
    sct_reduce_and_write(&reduction);
    groups[i].presence = SCT_LEFT_OUT;
  }
}

static void check_mpi_was_seen(int world_size) {
  if (has_only_sessions() && world_size > 1)
    sct_observe_unobserved("they compare the ranks, which report together only in MPI_Finalize; "
                           "call MPI_Init, and end all sessions before MPI_Finalize");
  if (sct_registry.intercepted && !saw_mpi_start && sct_mpi_state() != SCT_MPI_NOT_STARTED)
    sct_observe_unobserved(
        "MPI was started past libsct-intercept, so its calls cannot be seen; call MPI by name and "
        "not through a handle from dlopen, and link -lsct-intercept before MPI");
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
  pthread_mutex_lock(&report_lock);
  locale_t callers_locale = sct_use_plain_locale();
  if (!sct_session_forked()) sct_job_rank(&world_rank, &world_size);
  sct_diagnostics_hold(world_rank != 0);
  sct_settings_read(&settings, environ);
  request.destination.settings = &settings;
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
