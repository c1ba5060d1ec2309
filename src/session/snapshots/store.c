#include "session/snapshots/store.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/text.h"
#include "core/capture.h"
#include "core/facts.h"
#include "core/thread.h"
#include "session/snapshots/identity.h"
#include "sources/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static void prepare(void *argument) {
  struct sct_series *series = argument;
  /* The program may change its directory. */
  const char *given = series->plan.folder;
  series->plan.folder = NULL;
  char *here = *given == '/' ? NULL : getcwd(NULL, 0);
  series->plan.folder = here ? sct_format("%s/%s", here, given) : sct_copy(given);
  free(here);
  series->identity = sct_job_identity(series->plan.size);
  /* Both read the environment the first time, which a setenv on another thread could free. */
  sct_batch_job();
  uselocale(sct_use_plain_locale());
}

bool sct_series_open(struct sct_series *series, const struct sct_series_plan *plan) {
  *series = (struct sct_series){.plan = *plan, .began = sct_wall_time()};
  if (!sct_try(prepare, series)) {
    sct_warn("memory ran out, so no snapshots are saved");
    return false;
  }
  return true;
}

void sct_series_close(struct sct_series *series) {
  free((void *)series->plan.folder);
  free(series->path);
  sct_standing_free(&series->standing);
  *series = (struct sct_series){0};
}

/* Owns all that one snapshot allocates, so that nothing is lost if memory runs out. */
struct saving {
  const struct sct_series *series;
  struct sct_placement *placements;
  struct sct_snapshot snapshot;
  struct sct_standing standing;
  sct_bytes bytes;
  char *new_path;
};

static struct sct_placement placement_of(int context, const struct sct_series_plan *plan) {
  const struct sct_context_entry *entry = sct_context_entry(context);
  /* The report of sct run is on MPI_COMM_WORLD, whatever the program gave sct_init. */
  int size = plan->whole_run && context == 0 ? 0 : entry->size;
  if (size) return (struct sct_placement){SCT_INCLUDED, entry->leader, size, entry->rank};
  return (struct sct_placement){context ? SCT_IF_USED : SCT_INCLUDED, 0, plan->size, plan->rank};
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
  const struct sct_series_plan *plan = &saving->series->plan;
  struct sct_profile *profile = &saving->snapshot.profile;
  int contexts = sct_stable_count(&sct_registry.contexts);
  saving->placements = sct_alloc((size_t)contexts, sizeof *saving->placements);
  for (int i = 0; i < contexts; i++) saving->placements[i] = placement_of(i, plan);
  profile->run.ranks = plan->size;
  profile->run.mpi = plan->mpi;
  profile->run.complete = false;
  profile->choices.callstats = sct_registry.callstats;
  profile->choices.events = sct_registry.events;
  profile->choices.nested = sct_registry.nested;
  struct sct_capture request = {.rank = plan->rank,
                                .placements = saving->placements,
                                .contexts = contexts,
                                .timer = SCT_EACH_ONE,
                                .nested = sct_records_paths(),
                                .whole_run = plan->whole_run,
                                .from_outside = true};
  saving->snapshot.taken = sct_wall_time();
  saving->snapshot.in_mpi = time_in_mpi();
  sct_capture(&request, profile, &saving->snapshot.process);
}

/* One launch may run several programs in turn, and a launcher may use an identity again. Every
 * rank then finds its file taken, and moves on to the same next name. */
static void choose_path(struct saving *saving) {
  const struct sct_series *series = saving->series;
  struct sct_snapshot_name name = {.rank = series->plan.rank};
  int length = snprintf(name.job, sizeof name.job, "%012" PRIx64, series->identity >> 16);
  for (int turn = 2;; turn++) {
    saving->new_path = sct_snapshot_path(series->plan.folder, &name);
    if (access(saving->new_path, F_OK) != 0) return;
    free(saving->new_path);
    saving->new_path = NULL;
    snprintf(name.job + length, sizeof name.job - (size_t)length, "-%d", turn);
  }
}

static void make(void *argument) {
  struct saving *saving = argument;
  capture(saving);
  sct_snapshot_set_gains(&saving->snapshot, &saving->series->standing, &saving->standing);
  sct_snapshot_encode(&saving->bytes, &saving->snapshot);
  if (!saving->series->path) choose_path(saving);
}

static int store(const struct saving *saving, const char *path) {
  const sct_bytes *bytes = &saving->bytes;
  /* If the node fails, the name must not lead to bytes that it never sent. On the other occasions
   * the program is waiting. */
  bool sync = saving->snapshot.occasion == SCT_ON_TIME;
  if (sct_file_replace(path, bytes->at, bytes->count, sync)) return 0;
  bool stored = errno == ENOENT && sct_make_directories(saving->series->plan.folder) &&
                sct_file_replace(path, bytes->at, bytes->count, sync);
  return stored ? 0 : errno;
}

int sct_series_save(struct sct_series *series, enum sct_occasion occasion) {
  struct saving saving = {.series = series, .snapshot = sct_snapshot_empty()};
  saving.snapshot.occasion = (int)occasion;
  saving.snapshot.began = series->began;
  saving.snapshot.interval = series->plan.interval;
  int error = ENOMEM;
  if (sct_try(make, &saving)) error = store(&saving, series->path ? series->path : saving.new_path);
  if (!error && !series->path) {
    series->path = saving.new_path;
    saving.new_path = NULL;
  }
  sct_standing_free(error ? &saving.standing : &series->standing);
  if (!error) series->standing = saving.standing;
  sct_snapshot_free(&saving.snapshot);
  free(saving.placements);
  free(saving.bytes.at);
  free(saving.new_path);
  return error;
}
