/* What a snapshot costs a rank, and how merging them grows with the ranks. */
#include "sct.h"

#include "formats/table.h"
#include "made_up_snapshots.h"
#include "scratch_folder.h"
#include "session/snapshots/store.h"
#include "sources/clock.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { TIMERS = 300, ROUNDS = 3 };

static double now(void) { return 1e-9 * (double)sct_monotonic_ns(); }

static void give_up(const char *why) {
  fprintf(stderr, "%s\n", why);
  exit(EXIT_FAILURE);
}

static const char *timer_name(int timer) {
  static char name[32];
  snprintf(name, sizeof name, "timer %d", timer);
  return name;
}

static double time_save(struct sct_snapshot_store *series, enum sct_occasion occasion) {
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    double start = now();
    if (sct_snapshot_store_save(series, occasion)) give_up("cannot save");
    best = fmin(best, now() - start);
  }
  return best;
}

static void time_saving(int timers) {
  for (int i = 0; i < timers; i++) {
    int timer = sct_timer(timer_name(i));
    sct_start(timer);
    sct_stop(timer);
  }
  struct sct_snapshot_store series;
  struct stat file;
  make_folder();
  if (!sct_snapshot_store_open(
          &series, &(struct sct_snapshot_plan){.folder = folder, .interval = 60, .size = 1}) ||
      sct_snapshot_store_save(&series, SCT_ON_TIME) || stat(series.path, &file) != 0)
    give_up("cannot save");
  printf("%6d  %9.1f  %19.2f\n", timers, (double)file.st_size / 1e3,
         1e3 * time_save(&series, SCT_ON_SIGTERM));
  sct_snapshot_store_close(&series);
  remove_folder();
}

static void time_merging(int ranks) {
  make_folder();
  for (int rank = 0; rank < ranks; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, ranks);
    for (int timer = 0; timer < TIMERS; timer++) {
      add_timer(&snapshot, timer ? 0 : -1, timer_name(timer), 1, 1, timer == rank % TIMERS);
      const char *name = snapshot.process.timers.at[timer];
      *SCT_PUSH(snapshot.gains) = (struct sct_gain){name, 0.1, 1};
    }
    write_and_free(folder, "bench", &snapshot);
  }
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    struct sct_stored stored = {.profile = sct_profile_empty()};
    double start = now();
    const char *failure = sct_read_snapshots(&stored, folder, NULL, NULL);
    best = fmin(best, now() - start);
    if (failure) give_up(failure);
    if (stored.profile.paths.at[TIMERS - 1].time.sum != ranks) give_up("the sum is wrong");
    sct_stored_free(&stored);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%6d  %9.2f  %17.0f  %16.0f\n", ranks, best, 1e6 * best / ranks,
         (double)usage.ru_maxrss * 1024 / 1e6);
  remove_folder();
}

int main(void) {
  puts("timers  file (kB)  save on signal (ms)");
  time_saving(TIMERS);
  time_saving(10000);
  puts("\n ranks  merge (s)  per snapshot (us)  peak memory (MB)");
  for (int ranks = 100; ranks <= 10000; ranks *= 10) time_merging(ranks);
}
