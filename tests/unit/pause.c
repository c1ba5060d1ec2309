#include "scripted.h"

static void assert_timer(const char *name, double seconds, int calls) {
  const struct sct_path *path = path_at(captured_profile(), name);
  assert_near(sct_val(sct_timer(name)), seconds);
  ck_assert_int_eq((int)path->calls, calls);
}

START_TEST(a_call_counts_with_its_part_outside_the_pause) {
  sct_set_callstats(_i);
  int across = sct_new_timer("across"), early = sct_new_timer("early"),
      late = sct_new_timer("late"), inside = sct_new_timer("inside");
  timed(inside, 8);
  sct_start(across);
  sct_start(early);
  work(1);
  sct_pause();
  work(100);
  sct_pause();
  sct_stop(early);
  timed(inside, 100);
  sct_start(late);
  work(100);
  assert_near(sct_val(across), 1);
  sct_resume();
  work(2);
  sct_resume();
  sct_stop(late);
  sct_stop(across);
  timed(inside, 8);
  timed(inside, 8);
  assert_timer("across", 3, 1);
  assert_timer("early", 1, 1);
  assert_timer("late", 2, 1);
  assert_timer("inside", 24, 3);
  assert_near(captured_profile()->profile.run.paused, 300);
  assert_quiet();
}
END_TEST

START_TEST(counts_in_a_pause_are_dropped) {
  int step = sct_new_timer("step"), cells = sct_new_counter("cells");
  sct_start(step);
  sct_count(cells, 1);
  work(1);
  sct_pause();
  sct_count(cells, 10);
  sct_resume();
  sct_count(cells, 100);
  sct_stop(step);
  assert_near(sct_event(step, "cells"), 101);
}
END_TEST

START_TEST(progress_stands_still) {
  sct_init(1, "model", 0);
  work(1);
  sct_progress(1, "steps");
  sct_pause();
  work(100);
  sct_progress(10, "steps");
  sct_resume();
  work(1);
  sct_progress(1, "steps");
  const struct sct_throughput *steps = captured_profile()->profile.throughputs.at;
  assert_near(steps->amount, 2);
  assert_near(steps->elapsed, 2);
}
END_TEST

START_TEST(a_reset_forgets_earlier_pauses) {
  int step = sct_new_timer("step");
  sct_start(step);
  work(1);
  sct_pause();
  work(10);
  sct_reset_all();
  work(20);
  sct_resume();
  work(2);
  assert_timer("step", 2, 1);
  sct_stop(step);
  assert_timer("step", 2, 1);
  assert_near(captured_profile()->profile.run.paused, 20);
}
END_TEST

static void pause_for_a_while(int thread) {
  (void)thread;
  sct_pause();
  work(50);
  sct_resume();
}

START_TEST(any_thread_pauses_all) {
  int step = sct_new_timer("step");
  sct_start(step);
  work(1);
  in_pthread(pause_for_a_while);
  sct_stop(step);
  assert_timer("step", 1, 1);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_loop_test(tests, a_call_counts_with_its_part_outside_the_pause, 0, 2);
  tcase_add_test(tests, counts_in_a_pause_are_dropped);
  tcase_add_test(tests, progress_stands_still);
  tcase_add_test(tests, a_reset_forgets_earlier_pauses);
  tcase_add_test(tests, any_thread_pauses_all);
}
