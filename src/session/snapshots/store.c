#include "session/snapshots/store.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/text.h"
#include "core/capture/capture.h"
#include "core/capture/parts.h"
#include "core/timers/thread.h"
#include "formats/snapshot/file.h"
#include "profile/ranks.h"
#include "sources/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static void prepare(void *argument) {
  struct sct_snapshot_store *store = argument;
  /* The program may change its directory. */
  const char *given = store->plan.folder;
  store->plan.folder = NULL;
  char *here = *given == '/' ? NULL : getcwd(NULL, 0);
  store->plan.folder = here ? sct_format("%s/%s", here, given) : sct_copy(given);
  free(here);
  store->identity = sct_job_identity(store->plan.size);
  /* Both read the environment the first time, which a setenv on another thread could free. */
  sct_batch_job();
  uselocale(sct_use_plain_locale());
}

bool sct_snapshot_store_open(struct sct_snapshot_store *store,
                             const struct sct_snapshot_plan *plan) {
  *store = (struct sct_snapshot_store){.plan = *plan, .began = sct_wall_time()};
  if (sct_try(prepare, store)) return true;
  sct_warn("memory ran out, so no snapshots are saved");
  return false;
}

void sct_snapshot_store_close(struct sct_snapshot_store *store) {
  free((void *)store->plan.folder);
  free(store->path);
  sct_name_totals_free(&store->totals);
  *store = (struct sct_snapshot_store){0};
}

/* Owns all that one snapshot allocates, so that nothing is lost if memory runs out. */
struct saving {
  const struct sct_snapshot_store *store;
  struct sct_context_group *groups;
  struct sct_snapshot snapshot;
  struct sct_name_totals totals;
  sct_bytes bytes;
  char *new_path;
};

static struct sct_context_group group_of(int context, const struct sct_snapshot_plan *plan) {
  const struct sct_context_entry *entry = sct_context_entry(context);
  /* The report of sct run is on MPI_COMM_WORLD, whatever the program gave sct_init. */
  int size = plan->whole_run && context == 0 ? 0 : entry->size;
  if (size) return (struct sct_context_group){SCT_INCLUDED, entry->leader, size, entry->rank};
  return (struct sct_context_group){context ? SCT_IF_USED : SCT_INCLUDED, 0, plan->size,
                                    plan->rank};
}

static double time_in_mpi(void) {
  int64_t longest = 0;
  SCT_EACH_THREAD (thread) {
    if (SCT_LOAD(thread->state) != SCT_STATE_MPI) continue;
    int64_t ticks = (int64_t)(sct_now() - SCT_LOAD(thread->since));
    if (ticks > longest) longest = ticks;
  }
  return (double)longest * sct_tick_length();
}

static void capture(struct saving *saving) {
  const struct sct_snapshot_plan *plan = &saving->store->plan;
  struct sct_profile *profile = &saving->snapshot.profile;
  int contexts = sct_stable_count(&sct_registry.contexts);
  saving->groups = sct_alloc((size_t)contexts, sizeof *saving->groups);
  for (int i = 0; i < contexts; i++) saving->groups[i] = group_of(i, plan);
  profile->run.ranks = plan->size;
  profile->run.mpi = plan->mpi;
  profile->run.complete = false;
  profile->choices.callstats = sct_registry.callstats;
  profile->choices.events = sct_registry.events;
  profile->choices.nested = sct_registry.nested;
  struct sct_capture_request request = {.rank = plan->rank,
                                        .groups = saving->groups,
                                        .contexts = contexts,
                                        .timer = SCT_EACH_ONE,
                                        .nested = sct_records_paths(),
                                        .whole_run = plan->whole_run,
                                        .histories = true,
                                        .from_outside = true};
  saving->snapshot.taken = sct_wall_time();
  saving->snapshot.in_mpi = time_in_mpi();
  sct_capture(&request, profile, &saving->snapshot.process);
}

/* One launch may run several programs in turn, and a launcher may use an identity again. Every
 * rank then finds its file taken, and moves on to the same next name. */
static void choose_path(struct saving *saving) {
  const struct sct_snapshot_store *store = saving->store;
  struct sct_snapshot_name name = {.rank = store->plan.rank};
  int length = snprintf(name.job, sizeof name.job, "%012" PRIx64, store->identity >> 16);
  for (int turn = 2;; turn++) {
    saving->new_path = sct_snapshot_path(store->plan.folder, &name);
    if (access(saving->new_path, F_OK) != 0) return;
    free(saving->new_path);
    saving->new_path = NULL;
    snprintf(name.job + length, sizeof name.job - (size_t)length, "-%d", turn);
  }
}

static void make(void *argument) {
  struct saving *saving = argument;
  capture(saving);
  sct_snapshot_set_gains(&saving->snapshot, &saving->store->totals, &saving->totals);
  sct_snapshot_encode(&saving->bytes, &saving->snapshot);
  if (!saving->store->path) choose_path(saving);
}

static int write_bytes(const struct saving *saving, const char *path) {
  const sct_bytes *bytes = &saving->bytes;
  /* If the node fails, the name must not lead to bytes that it never sent. On the other occasions
   * the program is waiting. */
  bool sync = saving->snapshot.occasion == SCT_ON_TIME;
  if (sct_file_replace(path, bytes->at, bytes->count, sync)) return 0;
  bool stored = errno == ENOENT && sct_make_directories(saving->store->plan.folder) &&
                sct_file_replace(path, bytes->at, bytes->count, sync);
  return stored ? 0 : errno;
}

int sct_snapshot_store_save(struct sct_snapshot_store *store, enum sct_occasion occasion) {
  struct saving saving = {.store = store, .snapshot = sct_snapshot_empty()};
  saving.snapshot.occasion = (int)occasion;
  saving.snapshot.began = store->began;
  saving.snapshot.interval = store->plan.interval;
  int error = ENOMEM;
  if (sct_try(make, &saving))
    error = write_bytes(&saving, store->path ? store->path : saving.new_path);
  if (!error && !store->path) {
    store->path = saving.new_path;
    saving.new_path = NULL;
  }
  sct_name_totals_free(error ? &saving.totals : &store->totals);
  if (!error) store->totals = saving.totals;
  sct_snapshot_free(&saving.snapshot);
  free(saving.groups);
  free(saving.bytes.at);
  free(saving.new_path);
  return error;
}

void sct_name_totals_free(struct sct_name_totals *totals) {
  sct_names_free(&totals->names);
  free(totals->of_name.at);
  *totals = (struct sct_name_totals){0};
}

static void add_up(struct sct_name_totals *totals, const struct sct_profile *profile) {
  SCT_EACH (path, profile->paths) {
    size_t index = (size_t)sct_names_add(&totals->names, path->name);
    if (index == totals->of_name.count) SCT_PUSH(totals->of_name);
    totals->of_name.at[index].self += path->self;
    totals->of_name.at[index].calls += path->calls;
  }
}

void sct_snapshot_set_gains(struct sct_snapshot *snapshot, const struct sct_name_totals *before,
                            struct sct_name_totals *now) {
  sct_fold_process(&snapshot->profile, &snapshot->process);
  add_up(now, &snapshot->profile);
  now->elapsed = snapshot->process.elapsed;
  snapshot->window = fmax(0, now->elapsed - before->elapsed);
  for (size_t i = 0; i < now->of_name.count; i++) {
    struct sct_gain gain = now->of_name.at[i];
    gain.name = sct_intern(&snapshot->profile, now->names.texts.at[i]);
    int known = sct_names_find(&before->names, gain.name);
    const struct sct_gain *earlier = known < 0 ? NULL : &before->of_name.at[known];
    /* With fewer calls than before, the timer was reset, and all that it has is new. */
    if (earlier && earlier->calls <= gain.calls) {
      gain.self = fmax(0, gain.self - earlier->self);
      gain.calls -= earlier->calls;
    }
    if (gain.self > 0 || gain.calls) *SCT_PUSH(snapshot->gains) = gain;
  }
}
