/* Teams, plain threads, and reports made while threads run. */
#include "scripted.h"

#include "core/timers/thread.h"

#include <sched.h>

#define APART classic(SCT_SELECT_ALL, SCT_SP_SELECT_ALL)

static void time_by_number(int thread) { timed(0, thread + 1); }

START_TEST(teams_of_changing_size) {
  use_openmp(2);
  sct_new_timer("t");
  in_team(4, time_by_number);
  in_team(2, time_by_number);
  in_team(4, time_by_number);
  assert_rows(APART, "t 0 3.0000;t 1 6.0000;t 2 6.0000;t 3 8.0000;");
  assert_contains(APART, "nthreads      = 4\n");
  assert_quiet();
}

START_TEST(other_threads_come_after_the_team) {
  use_openmp(3);
  sct_new_timer("t");
  in_pthread(time_by_number);
  in_team(2, time_by_number);
  assert_rows(APART, "t 0 1.0000;t 1 2.0000;t 3 1.0000;");
  assert_quiet();
}

START_TEST(short_lived_threads_share_their_memory) {
  timed(sct_new_timer("t"), 5);
  assert_rows(APART, "t 5.0000;");
  for (int i = 0; i < 2000; i++) in_pthread(time_by_number);
  assert_rows(APART, "t 1 2000.0;t serial 5.0000;");
  int kept = 0;
  SCT_EACH_THREAD (thread) kept++;
  ck_assert_int_eq(kept, 2);
  assert_quiet();
}

static void leave_running(int thread) {
  sct_start(thread);
  work(2);
}

START_TEST(a_timer_ends_with_its_thread) {
  sct_new_timer("t");
  in_pthread(leave_running);
  work(100);
  assert_rows(APART, "t 1 2.0000;");
}

START_TEST(one_timer_around_and_inside_a_region) {
  use_openmp(2);
  sct_new_timer("t");
  for (int i = 0; i < 2; i++) {
    sct_start(0);
    work(10);
    in_team(2, time_by_number);
    sct_stop(0);
    in_team(2, time_by_number);
  }
  assert_rows(APART, "t 0 4.0000;t 1 8.0000;t serial 26.000;");
  /* The serial time, and the slowest thread's outside it. */
  assert_near(path_at(captured_profile(), "t")->time.max, 26 + 4);
  assert_quiet();
}

static void create_and_report(int thread) {
  timed(sct_timer(thread ? "of worker" : "of main"), 1);
  assert_near(sct_val(thread), 1);
  if (thread) assert_rows(APART, "of main 0 1.0000;of worker 1 1.0000;");
}

START_TEST(everything_works_inside_a_region) {
  use_openmp(2);
  in_team(2, create_and_report);
  assert_near(sct_val(0), 0);
  assert_quiet();
}

START_TEST(workers_hang_under_the_opening_timer) {
  use_openmp(2);
  sct_set_nestedtimers(1);
  sct_new_timer("loop");
  for (int parent = 0; parent < 2; parent++) {
    int timer = sct_new_timer(parent ? "physics" : "dynamics");
    sct_start(timer);
    in_team(2 + parent, time_by_number);
    sct_stop(timer);
  }
  const struct sct_stored *stored = captured_profile();
  const struct sct_path *loop = path_at(stored, "physics/loop");
  assert_near(path_at(stored, "dynamics/loop")->time.max, 2);
  assert_near(loop->time.max, 3);
  assert_near(loop->thread_time, 6);
  ck_assert_int_eq(loop->slowest_thread, 2);
  assert_near(path_at(stored, "physics")->self, 6 - 3);
}

static void count_cells(int thread) { sct_count(sct_new_counter("cells"), 1 + thread); }

static double cells_in(const char *path) {
  const struct sct_stored *stored = captured_profile();
  return sct_amount_or(&path_at(stored, path)->values,
                       sct_profile_find_metric(&stored->profile, "cells", true), 0);
}

START_TEST(a_teams_counts_reach_the_timers_around_its_region) {
  use_openmp(3);
  sct_set_nestedtimers(_i);
  const char *inner = _i ? "step/solve" : "solve";
  int step = sct_timer("step"), solve = sct_timer("solve");
  sct_start(step);
  sct_new_counter("cells");
  sct_start(solve);
  in_team(3, count_cells);
  in_pthread(count_cells);
  assert_near(cells_in(inner), 6);
  /* SCT 1.0's values stay those of the calling thread. */
  assert_near(sct_event(solve, "cells"), 1);
  sct_reset_timer(solve);
  in_team(2, count_cells);
  assert_near(cells_in(inner), 3);
  assert_near(cells_in("step"), 9);
  sct_reset_timer(step);
  assert_near(cells_in(inner), 3);
  assert_near(cells_in("step"), 0);
}
END_TEST

START_TEST(more_calls_than_32_bits_hold) {
  sct_set_callstats(1);
  timed(sct_new_timer("t"), 1);
  sct_hot.cache[0]->sequence = 2 * (UINT64_C(1) << 32);
  timed(0, 1);
  assert_rows(APART, "t 4294967297 1.0000 0.0000 1.0000 2.0000;");
}

enum { WORKERS = 4, ROUNDS = 20000 };
static atomic_int finished;

static void *hammer(void *unused) {
  int counter = sct_new_counter("rounds"), outer = sct_timer("outer");
  char name[16];
  for (int i = 0; i < ROUNDS; i++) {
    snprintf(name, sizeof name, "inner %d", i % 300);
    sct_start(outer);
    timed(sct_timer(name), 1e-6);
    if (i >= ROUNDS / 2) sct_count(counter, 1);
    sct_stop(outer);
    if (i % 1000 == 0) sct_add_report_attribute("round", i), sched_yield();
  }
  finished++;
  return unused;
}

START_TEST(reports_while_threads_run) {
  if (_i) setenv("SCT_CLOCK", "auto", 1);

  sct_set_nestedtimers(1);
  timed(sct_timer("outer"), 0);
  pthread_t threads[WORKERS];
  for (int i = 0; i < WORKERS; i++) pthread_create(&threads[i], NULL, hammer, NULL);
  for (uint64_t calls = 0; finished < WORKERS;) {
    const struct sct_path *outer = path_at(captured_profile(), "outer");
    ck_assert_uint_ge(outer->calls, calls);
    calls = outer->calls;
  }
  for (int i = 0; i < WORKERS; i++) pthread_join(threads[i], NULL);
  const struct sct_path *outer = path_at(captured_profile(), "outer");
  ck_assert_uint_eq(outer->calls, 1 + WORKERS * ROUNDS);
  assert_near(outer->values.at[0].amount, WORKERS * ROUNDS / 2.0);
  assert_quiet();
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, teams_of_changing_size);
  tcase_add_test(tests, other_threads_come_after_the_team);
  tcase_add_test(tests, short_lived_threads_share_their_memory);
  tcase_add_test(tests, a_timer_ends_with_its_thread);
  tcase_add_test(tests, one_timer_around_and_inside_a_region);
  tcase_add_test(tests, everything_works_inside_a_region);
  tcase_add_test(tests, workers_hang_under_the_opening_timer);
  tcase_add_loop_test(tests, a_teams_counts_reach_the_timers_around_its_region, 0, 2);
  tcase_add_test(tests, more_calls_than_32_bits_hold);
  tcase_add_loop_test(tests, reports_while_threads_run, 0, 2);
}
