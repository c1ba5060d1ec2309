#include "session/agreement.h"

#include "base/diagnostics.h"
#include "core/timers/registry.h"
#include "session/replaying.h"

#include <math.h>
#include <string.h>

/* What the root tells the others. */
struct root_choices {
  struct sct_choices choices; /* of `timer`, only whether it is NULL means anything to them */
  uint64_t timer_hash;
  double replay_allowance;
  int root; /* in MPI_COMM_WORLD */
  bool paths, tree_apart, histories, replays;
};

enum { NO_SUCH_TIMER = SCT_MAX_TIMERS };

static int either(int given, int setting) { return given == SCT_GETENV ? setting : given; }

static struct root_choices own_choices(const struct sct_report_request *request, int world_rank) {
  const struct sct_destination *to = &request->destination;
  const struct sct_settings *settings = to->settings;
  struct root_choices root_choices;
  memset(&root_choices, 0, sizeof root_choices); /* its padding is sent too */
  struct sct_choices *choices = &root_choices.choices;
  choices->rank = either(request->rank, settings->proc_choice);
  choices->thread = either(request->thread, settings->thread_choice);
  choices->merging = either(request->merging, settings->sp_merging);
  choices->events = sct_registry.events;
  choices->callstats = sct_registry.callstats;
  choices->nested = sct_registry.nested;
  root_choices.root = world_rank;
  root_choices.paths = sct_records_paths();
  /* HDF5 files embed the JSON profile. */
  root_choices.histories = sct_destination_has(to, SCT_SHOWS_HISTORY | SCT_FOR_SCRIPTS);
  root_choices.replays = sct_destination_has(to, SCT_SHOWS_TREE | SCT_FOR_SCRIPTS);
  root_choices.replay_allowance = sct_replay_allowance(to->kind == SCT_TO_RUN);
  root_choices.tree_apart = to->kind == SCT_TO_SETTINGS && sct_registry.tree_wanted &&
                            !sct_registry.nested && !sct_registry.intercepted &&
                            sct_destination_has(to, SCT_FOR_SCRIPTS);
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

int sct_agree_on_choices(struct sct_reduction *reduction, const struct sct_report_request *request,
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
  reduction->replays = root_choices.replays && reduction->comm && !root_choices.choices.timer &&
                       !root_choices.tree_apart;
  reduction->replay_allowance = root_choices.replay_allowance;
  reduction->tree_apart = root_choices.tree_apart;
  reduction->capture.timer = root_choices.choices.timer
                                 ? own_timer(request->timer, root_choices.timer_hash)
                                 : SCT_EACH_ONE;
  if (sct_comm_rank(reduction->comm) != 0) reduction->choices.timer = NULL;
  check_choices(reduction, most[0]);
  return root_choices.root;
}
