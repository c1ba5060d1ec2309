#include "profile/merge.h"
#include "scripted.h"

#include <math.h>

static const struct sct_path *path_named(const char *name) {
  const struct sct_profile *profile = &captured_profile()->profile;
  return &profile->paths.at[sct_profile_find_path(profile, 0, -1, name)];
}

static double series_time(const struct sct_history *history) {
  double sum = 0;
  SCT_EACH (interval, history->series) sum += interval->time;
  return sum;
}

static int begin_with_history(void) {
  sct_set_callstats(1);
  return sct_new_timer("step");
}

static int order_reals(const void *left, const void *right) {
  return SCT_ORDER(*(const double *)left, *(const double *)right);
}

START_TEST(quantiles_are_within_nine_percent_at_any_scale) {
  enum { CALLS = 1000 };
  double calls[CALLS];
  int step = begin_with_history();
  for (int i = 0; i < CALLS; i++) {
    calls[i] =
        5e-6 * pow(3.1, _i) * (1 + (double)(sct_hash_pair(i, _i) % 1000) / (_i % 2 ? 10 : 1e5));
    timed(step, calls[i]);
  }
  qsort(calls, CALLS, sizeof *calls, order_reals);
  const struct sct_history *history = path_named("step")->history.at;
  for (int percent = 1; percent < 100; percent++)
    ck_assert_double_eq_tol(
        sct_history_quantile(history, percent / 100.0) / calls[10 * percent - 1], 1, 0.09);
}
END_TEST

START_TEST(counts_outgrow_their_buckets_without_harm) {
  int step = begin_with_history();
  for (int i = 0; i < 600000; i++) timed(step, i % 4 == 3 ? 1e-3 : i % 4 ? 1e-5 : 1e-7);
  const struct sct_history *history = path_named("step")->history.at;
  ck_assert(history->short_calls == 150000);
  ck_assert_double_eq_tol(sct_history_quantile(history, 0.2), 1e-7, 1e-9);
  ck_assert_double_eq_tol(sct_history_quantile(history, 0.74), 1e-5, 1e-6);
  ck_assert_double_eq_tol(sct_history_quantile(history, 0.76), 1e-3, 1e-4);
}
END_TEST

START_TEST(the_first_and_the_slowest_calls_are_named) {
  int step = begin_with_history();
  for (int call = 1; call <= 20; call++)
    timed(step, call == 1 ? 3 : call == 14 ? 9 : 1 + call / 64.0);
  const struct sct_history *history = path_named("step")->history.at;
  assert_near(history->first.max, 3);
  assert_near(history->shortest, 1 + 2 / 64.0);
  const struct sct_call *slowest = history->slowest.at;
  ck_assert(slowest[0].number == 14 && slowest[1].number == 1 && slowest[2].number == 20);
  assert_near(slowest[0].seconds, 9);
  ck_assert_double_eq_tol(slowest[0].at - slowest[1].at, 15 + 90 / 64.0, 1e-5);
}
END_TEST

/* From a second to a month, in which the timer runs during the second half only. */
START_TEST(the_series_says_when_and_adds_up) {
  double half = pow(10, _i);
  int step = begin_with_history();
  timed(step, 1e-7);
  work(half);
  for (int i = 0; i < 99; i++) timed(step, half / 100);
  sct_start(step);
  work(half / 100);
  const struct sct_path *path = path_named("step");
  const struct sct_history *history = path->history.at;
  ck_assert_double_eq_tol(series_time(history) / path->time.sum, 1, 1e-12);
  ck_assert(history->series.count <= SCT_INTERVALS && history->series.count >= SCT_INTERVALS / 4);
  double middle = captured_profile()->profile.run.started + half, calls = 0;
  history = path_named("step")->history.at;
  for (size_t i = 0; i < history->series.count; i++) {
    double from = history->start + (double)i * history->interval, to = from + history->interval;
    double expected = fmax(0, fmin(to, middle + half) - fmax(from, middle));
    ck_assert_double_eq_tol(history->series.at[i].time, expected, 1e-5);
    calls += history->series.at[i].calls;
  }
  ck_assert_double_eq_tol(calls, 101, 1e-3);
}
END_TEST

/* Nearly all of these end in the interval of the call before, and so take the quick way. */
START_TEST(many_calls_in_an_interval_count_where_they_ran) {
  enum { CALLS = 40000 };
  static double begins[CALLS], lengths[CALLS];
  int step = begin_with_history();
  unsigned long seed = (unsigned long)_i;
  double now = 0;
  for (int i = 0; i < CALLS; i++) {
    double gap = 1e-6 * random_below(&seed, i % 1000 ? 20 : 50000);
    lengths[i] = 1e-6 * (5 + random_below(&seed, i < CALLS / 2 ? 10 : 100));
    begins[i] = now + gap;
    work(gap);
    timed(step, lengths[i]);
    now += gap + lengths[i];
  }
  double started = captured_profile()->profile.run.started;
  const struct sct_history *history = path_named("step")->history.at;
  ck_assert(history->short_calls == 0);
  for (size_t i = 0; i < history->series.count; i++) {
    double from = history->start - started + (double)i * history->interval, time = 0, calls = 0;
    for (int call = 0; call < CALLS; call++) {
      double inside =
          fmin(from + history->interval, begins[call] + lengths[call]) - fmax(from, begins[call]);
      time += fmax(0, inside);
      calls += fmax(0, inside) / lengths[call];
    }
    ck_assert_double_eq_tol(history->series.at[i].time, time, 1e-6);
    ck_assert_double_eq_tol(history->series.at[i].calls, calls, 0.1);
  }
}
END_TEST

START_TEST(a_reset_forgets_the_history) {
  int step = begin_with_history();
  timed(step, 9);
  sct_reset_timer(step);
  timed(step, 2);
  const struct sct_history *history = path_named("step")->history.at;
  ck_assert(history->slowest.count == 1 && history->slowest.at->number == 1);
  assert_near(history->first.max, 2);
  assert_near(series_time(history), 2);
}
END_TEST

START_TEST(a_plain_run_keeps_none) {
  timed(sct_new_timer("step"), 1);
  ck_assert_uint_eq(path_named("step")->history.count, 0);
}
END_TEST

static int team_timer;
static void uneven_work(int thread) { timed(team_timer, 1 + thread); }

START_TEST(a_ranks_series_is_that_of_its_slowest_thread) {
  use_openmp(3);
  team_timer = begin_with_history();
  in_team(3, uneven_work);
  const struct sct_history *history = path_named("step")->history.at;
  assert_near(series_time(history), 3);
  ck_assert(history->slowest.count == 3 && history->slowest.at->thread == 2);
}
END_TEST

START_TEST(ranks_line_up_whenever_they_started) {
  struct sct_interval early[] = {{1, 1, 1, 0}, {2, 1, 2, 0}}, late[] = {{3, 1, 3, 1}, {1, 1, 1, 1}};
  struct sct_history first = {.start = 1000, .interval = 4, .series = {early, 2, 2}},
                     second = {.start = 1004, .interval = 4, .series = {late, 2, 2}};
  sct_histories sum = {0};
  sct_history_add(&sum, &(sct_histories){&second, 1, 1}, SCT_OTHER_RANKS);
  sct_history_add(&sum, &(sct_histories){&first, 1, 1}, SCT_OTHER_RANKS);
  const struct sct_interval *shared = &sum.at->series.at[1];
  ck_assert(sum.at->start == 1000 && sum.at->series.count == 3);
  ck_assert(shared->time == 5 && shared->max == 3 && shared->max_rank == 1);

  /* A node whose clock is years off must not cost memory. */
  second.start += 1e8;
  sct_history_add(&sum, &(sct_histories){&second, 1, 1}, SCT_OTHER_RANKS);
  ck_assert_uint_le(sum.at->series.count, 300);
  assert_near(series_time(sum.at), 11);
  sct_histories_free(&sum);
}
END_TEST

START_TEST(progress_is_measured_with_and_without_the_first_step) {
  sct_init(1, "model", 0);
  for (int step = 0; step < 5; step++) {
    work(step ? 2 : 10);
    sct_progress(600, "s");
  }
  work(50);
  const struct sct_throughput *own = captured_profile()->profile.throughputs.at;
  ck_assert(own->steps == 5 && own->amount == 3000 && own->first_amount == 600);
  assert_near(own->elapsed, 18);
  assert_near(own->first_elapsed, 10);
  sct_reset_all();
  ck_assert_uint_eq(captured_profile()->profile.throughputs.count, 0);
}
END_TEST

/* Flat timers may overlap in any way, and a count reaches exactly those that are open. */
START_TEST(counts_find_the_open_timers) {
  int a = sct_new_timer("a"), b = sct_new_timer("b"), cells = sct_new_counter("cells");
  for (int round = 0; round < 3; round++) {
    sct_start(a);
    sct_count(cells, 1);
    sct_start(b);
    sct_stop(a);
    sct_count(cells, 10);
    timed(a, 1);
    sct_stop(b);
    sct_count(cells, 100);
  }
  const struct sct_value *value = path_named("a")->values.at;
  ck_assert(value->amount == 3 && value->min == 0 && value->max == 1);
  value = path_named("b")->values.at;
  ck_assert(value->amount == 30 && value->min == 10 && value->max == 10);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_loop_test(tests, quantiles_are_within_nine_percent_at_any_scale, 0, 14);
  tcase_add_test(tests, counts_outgrow_their_buckets_without_harm);
  tcase_add_test(tests, the_first_and_the_slowest_calls_are_named);
  tcase_add_loop_test(tests, the_series_says_when_and_adds_up, 0, 7);
  tcase_add_loop_test(tests, many_calls_in_an_interval_count_where_they_ran, 0, 3);
  tcase_add_test(tests, a_reset_forgets_the_history);
  tcase_add_test(tests, a_plain_run_keeps_none);
  tcase_add_test(tests, a_ranks_series_is_that_of_its_slowest_thread);
  tcase_add_test(tests, ranks_line_up_whenever_they_started);
  tcase_add_test(tests, progress_is_measured_with_and_without_the_first_step);
  tcase_add_test(tests, counts_find_the_open_timers);
}
