/* The rules that say which losses are named, where, with how many seconds and in which order. */
#include "analysis/diagnosis/diagnosis.h"
#include "made_up_paths.h"
#include "profile/rank_classes.h"
#include "unit.h"

static size_t count_losses(void) {
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  size_t count = diagnosis.losses.count;
  sct_diagnosis_free(&diagnosis);
  return count;
}

static void assert_leading(enum sct_loss_cause cause, int path, double seconds) {
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_uint_gt(diagnosis.losses.count, 0);
  ck_assert_int_eq(diagnosis.losses.at->cause, cause);
  ck_assert_int_eq(diagnosis.losses.at->path, path);
  assert_near(diagnosis.losses.at->seconds, seconds);
  sct_diagnosis_free(&diagnosis);
}

/* Rank 0 waits for a core for so long, and no rank sleeps. */
static void starve(double seconds) {
  profile.rank_classes.at->core_wait = sct_spread_of(seconds, 0);
  profile.rank_classes.at->starved = sct_ranking_of(seconds, 0);
  profile.rank_classes.at->runnable_ranks = 2;
}

/* A timer in which every rank does file I/O, and nothing else. */
static int add_io(const char *name, double seconds) {
  int path = add_timer(PROGRAM, name, EACH_RANK (seconds, seconds));
  for (int rank = 0; rank < 2; rank++) split(path, rank, (struct own_time){.io = seconds}, 0);
  return path;
}

START_TEST(a_loss_is_named_from_3_percent_of_the_run) {
  for (size_t named = 0; named < 2; named++) {
    begin_split_run();
    add_io("output", named ? 0.301 : 0.299);
    ck_assert_uint_eq(count_losses(), named);
  }
}
END_TEST

START_TEST(a_loss_is_named_from_2_ms) {
  for (size_t named = 0; named < 2; named++) {
    begin_run(2, 1);
    profile.run.elapsed = 0.01;
    add_timer(-1, "work", EACH_RANK (0.01, named ? 0.0058 : 0.0062));
    ck_assert_uint_eq(count_losses(), named);
  }
}
END_TEST

START_TEST(only_the_20_largest_losses_are_kept) {
  begin_split_run();
  for (char name[] = "a"; *name < 'a' + 21; ++*name) add_io(name, 0.4 + 0.001 * (*name - 'a'));
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_uint_eq(diagnosis.losses.count, 20);
  ck_assert_str_eq(profile.paths.at[diagnosis.losses.at[0].path].name, "u");
  ck_assert_str_eq(profile.paths.at[diagnosis.losses.at[19].path].name, "b");
  sct_diagnosis_free(&diagnosis);
}
END_TEST

START_TEST(starvation_leads_a_larger_loss_from_15_percent_of_the_run) {
  for (int leads = 0; leads < 2; leads++) {
    begin_split_run();
    int output = add_io("output", 5);
    starve(leads ? 1.51 : 1.49);
    ck_assert_uint_eq(count_losses(), 2);
    if (leads)
      assert_leading(SCT_STARVATION, PROGRAM, 1.51);
    else
      assert_leading(SCT_FILE_IO, output, 5);
  }
}
END_TEST

START_TEST(a_part_of_a_run_gets_no_diagnosis) {
  one_slow_rank(true);
  ck_assert_uint_eq(count_losses(), 1);
  profile.run.narrowed = "timer work";
  ck_assert_uint_eq(count_losses(), 0);
}
END_TEST

START_TEST(starvation_is_named_from_6_percent_of_the_run) {
  for (size_t named = 0; named < 2; named++) {
    begin_split_run();
    starve(named ? 0.601 : 0.599);
    ck_assert_uint_eq(count_losses(), named);
  }
}
END_TEST

START_TEST(the_binding_is_blamed_only_if_threads_outnumber_their_cpus) {
  for (int threads = 2; threads <= 3; threads++) {
    begin_split_run();
    starve(2);
    struct sct_host *host = sct_profile_host(&profile, "node");
    host->ranks = 2;
    host->threads = threads;
    sct_set_add(&host->members, 0, 1);
    sct_set_add(&host->cpus, 0, 1);
    struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
    ck_assert_uint_eq(diagnosis.losses.count, 1);
    assert_contains(diagnosis.losses.at->text, threads == 2
                                                   ? "others had their cores"
                                                   : "3 threads on node are bound to 2 CPUs");
    sct_diagnosis_free(&diagnosis);
  }
}
END_TEST

START_TEST(a_quota_is_blamed_as_far_as_it_stopped_the_threads) {
  static const struct {
    double throttled, quota, ran;
    const char *words;
  } cases[] = {
      {8, 1.5, 2, "cgroup on node has a quota of 1.5 CPUs"},
      {8, 0, 2, "a CPU quota on a cgroup around the container on node"},
      {1, 1, 5, "cgroup on node has a quota of 1 CPU,"},
      {1, 1.5, 2, "others had their cores. For 500 ms of that, a cgroup's CPU quota stopped them."},
  };
  begin_split_run();
  starve(4);
  struct sct_host *host = sct_profile_host(&profile, "node");
  host->ranks = host->threads = 2;
  sct_set_add(&host->members, 0, 1);
  sct_set_add(&host->cpus, 0, 1);
  const int metrics[] = {SCT_THROTTLED, SCT_CPU_QUOTA, SCT_CPU_TIME};
  const double amounts[] = {cases[_i].throttled, cases[_i].quota, cases[_i].ran};
  for (int rank = 0; rank < 2; rank++)
    for (size_t i = 0; i < SCT_LENGTH(metrics); i++) {
      struct sct_spread own = sct_spread_of(amounts[i], rank);
      if (amounts[i] > 0) sct_rank_metrics_add(&host->per_rank, metrics[i], &own);
    }
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_uint_eq(diagnosis.losses.count, 1);
  assert_contains(diagnosis.losses.at->text, cases[_i].words);
  assert_contains(diagnosis.losses.at->advice, _i < 3 ? "Raise that quota" : "other processes");
  sct_diagnosis_free(&diagnosis);
}
END_TEST

/* Rank 1 works 4 s longer in a timer than rank 0, which waits for `wait` seconds outside it. */
static int uneven_timer(double wait) {
  begin_split_run();
  int solve = add_timer(PROGRAM, "solve", EACH_RANK (2, 6));
  split(solve, 0, (struct own_time){.work = 2}, 0);
  split(solve, 1, (struct own_time){.work = 6}, 0);
  split(PROGRAM, 0, (struct own_time){.work = 8 - wait, .wait = wait}, 2);
  split(PROGRAM, 1, (struct own_time){.work = 4}, 6);
  return solve;
}

START_TEST(uneven_work_costs_no_more_than_the_ranks_wait) {
  assert_leading(SCT_IMBALANCE, uneven_timer(4), 2);
  assert_leading(SCT_IMBALANCE, uneven_timer(3.6), 1.8);
}
END_TEST

START_TEST(a_timer_that_was_never_stopped_is_not_blamed) {
  int solve = uneven_timer(4);
  ck_assert_uint_eq(count_losses(), 1);
  profile.paths.at[solve].unstopped = true;
  ck_assert_uint_eq(count_losses(), 0);
}
END_TEST

/* A timer in which every rank waits for `wait` seconds, and would for `ideal` on the ideal network.
 */
static int add_waiting(const char *name, double wait, double ideal) {
  int path = add_timer(PROGRAM, name, EACH_RANK (wait, wait));
  for (int rank = 0; rank < 2; rank++) split(path, rank, (struct own_time){.wait = wait}, 0);
  profile.paths.at[path].class_times.at->ideal_wait = 2 * ideal;
  return path;
}

START_TEST(transfer_is_placed_where_the_ideal_network_saves_most) {
  begin_split_run();
  observe(PROGRAM, EACH_RANK (2.5, 2.5), 6);
  add_waiting("pipeline", 4, 3.5);
  int halo = add_waiting("halo", 3.5, 0);
  assert_leading(SCT_DATA_TRANSFER, halo, 4);
}
END_TEST

START_TEST(file_io_costs_what_the_slowest_rank_takes) {
  begin_split_run();
  int output = add_timer(PROGRAM, "output", EACH_RANK (1, 3));
  split(output, 0, (struct own_time){.io = 1}, 0);
  split(output, 1, (struct own_time){.io = 3}, 0);
  assert_leading(SCT_FILE_IO, output, 3);
}
END_TEST

START_TEST(small_losses_add_up_in_the_timer_around_them) {
  begin_split_run();
  add_io("restart", 0.2);
  add_io("output", 0.25);
  assert_leading(SCT_FILE_IO, PROGRAM, 0.45);
}
END_TEST

START_TEST(measuring_is_named_from_a_tenth_of_the_timer_that_pays) {
  for (size_t named = 0; named < 2; named++) {
    begin_run(1, 1);
    /* The loop pays for its own call, and for the 10 inside it. */
    profile.run.pair_cost = named ? 0.0092 : 0.009;
    add_timer(add_timer(-1, "loop", EACH_RANK (1)), "tiny", EACH_RANK (0.3));
    profile.paths.at[0].calls = 1;
    ck_assert_uint_eq(count_losses(), named);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_loss_is_named_from_3_percent_of_the_run);
  tcase_add_test(tests, a_loss_is_named_from_2_ms);
  tcase_add_test(tests, only_the_20_largest_losses_are_kept);
  tcase_add_test(tests, starvation_leads_a_larger_loss_from_15_percent_of_the_run);
  tcase_add_test(tests, a_part_of_a_run_gets_no_diagnosis);
  tcase_add_test(tests, starvation_is_named_from_6_percent_of_the_run);
  tcase_add_test(tests, the_binding_is_blamed_only_if_threads_outnumber_their_cpus);
  tcase_add_loop_test(tests, a_quota_is_blamed_as_far_as_it_stopped_the_threads, 0, 4);
  tcase_add_test(tests, uneven_work_costs_no_more_than_the_ranks_wait);
  tcase_add_test(tests, a_timer_that_was_never_stopped_is_not_blamed);
  tcase_add_test(tests, transfer_is_placed_where_the_ideal_network_saves_most);
  tcase_add_test(tests, file_io_costs_what_the_slowest_rank_takes);
  tcase_add_test(tests, small_losses_add_up_in_the_timer_around_them);
  tcase_add_test(tests, measuring_is_named_from_a_tenth_of_the_timer_that_pays);
}
