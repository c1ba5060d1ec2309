#include "sct.h"

#include "formats/snapshot/job.h"
#include "scratch_folder.h"
#include "session/snapshots/saver.h"
#include "session/snapshots/store.h"
#include "unit.h"

#include <pthread.h>
#include <stdatomic.h>

START_TEST(ranks_spread_over_the_interval) {
  for (int rank = 0; rank < 4; rank++) {
    struct sct_snapshot_plan plan = {.interval = 60, .rank = rank, .size = 4};
    double first = 15 * (rank + 1);
    assert_near(sct_snapshot_due(&plan, 0), first);
    assert_near(sct_snapshot_due(&plan, first), first + 60);
    /* After a slow write a rank keeps its turn, and does not catch up. */
    assert_near(sct_snapshot_due(&plan, first + 130), first + 180);
  }
}
END_TEST

START_TEST(the_innermost_launcher_names_the_job) {
  clearenv();
  setenv("SLURM_JOB_ID", "4711", 1);
  setenv("SLURM_STEP_ID", "0", 1);
  uint64_t step = sct_job_identity(2);
  ck_assert(sct_job_identity(2) == step && sct_job_identity(3) != step);
  setenv("SLURM_RESTART_COUNT", "1", 1);
  uint64_t requeued = sct_job_identity(2);
  setenv("SLURM_STEP_ID", "1", 1);
  ck_assert(requeued != step && sct_job_identity(2) != requeued);
  setenv("PMIX_NAMESPACE", "1552154625", 1);
  uint64_t mpirun = sct_job_identity(2);
  unsetenv("SLURM_STEP_ID");
  ck_assert(sct_job_identity(2) == mpirun);
  setenv("PMIX_NAMESPACE", "1551630337", 1);
  ck_assert(sct_job_identity(2) != mpirun);
}
END_TEST

enum { THREADS = 3, SNAPSHOTS = 20 };
static atomic_bool enough;
static atomic_ulong pairs;

/* New timers and attributes make the registry grow under the saver's eyes. */
static void *work(void *unused) {
  int outer = sct_timer("outer");
  for (int turn = 0; !enough; turn++, pairs++) {
    char name[16];
    snprintf(name, sizeof name, "inner %d", turn / 8 % 300);
    int inner = sct_timer(name);
    if (turn % 64 == 0) sct_add_report_attribute("turn", turn);
    sct_start(outer);
    sct_start(inner);
    sct_stop(inner);
    sct_stop(outer);
    if (turn % 16 == 0) usleep(100);
  }
  return unused;
}

/* The calls of "outer" in the folder's snapshot, or 0 if there is none yet. */
static uint64_t saved_calls(int occasion) {
  struct sct_snapshot_job job = {.folder = folder};
  struct sct_snapshot snapshot = sct_snapshot_empty();
  uint64_t calls = 0;
  ck_assert_pstr_eq(sct_find_job(&job), NULL);
  if (job.ranks.count) {
    const char *failure = sct_read_snapshot(&snapshot, folder, job.name, 0, &(bool){false});
    ck_assert_pstr_eq(failure, NULL);
    ck_assert_int_eq(snapshot.occasion, occasion);
  }
  SCT_EACH (row, snapshot.process.rows)
    if (strcmp(snapshot.profile.paths.at[row->path].name, "outer") == 0) calls += row->calls;
  sct_snapshot_free(&snapshot);
  sct_snapshot_job_free(&job);
  return calls;
}

START_TEST(snapshots_are_whole_while_threads_run) {
  make_folder();
  setenv("SCT_SNAPSHOT_DIR", folder, 1);
  setenv("SCT_SNAPSHOT_INTERVAL", "0.005", 1);
  setenv("SCT_NESTEDTIMERS", "1", 1);
  sct_init(0, NULL, 0);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, NULL);
  uint64_t before = 0;
  for (int seen = 0; seen < SNAPSHOTS; usleep(1000)) {
    uint64_t calls = saved_calls(SCT_ON_TIME);
    ck_assert_uint_ge(calls, before);
    ck_assert_uint_le(calls, pairs + THREADS);
    seen += calls > before;
    before = calls;
  }
  enough = true;
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  sct_finalize();
  ck_assert_uint_eq(saved_calls(SCT_ON_END), pairs);
  remove_folder();
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, ranks_spread_over_the_interval);
  tcase_add_test(tests, the_innermost_launcher_names_the_job);
  tcase_add_test(tests, snapshots_are_whole_while_threads_run);
}
