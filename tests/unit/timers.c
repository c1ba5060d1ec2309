/* The calls of <sct.h> on one thread. */
#include "api/fortran.h"
#include "core/timers/registry.h"
#include "scripted.h"

#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define REPORT classic(SCT_GETENV, SCT_GETENV)

START_TEST(values_follow_the_clock) {
  int first = sct_new_timer("first"), second = sct_new_timer("second");
  ck_assert_int_eq(first, 0);
  ck_assert_int_eq(second, 1);
  timed(first, 2);
  timed(first, 0.5);
  sct_start(first);
  work(0.25);
  ck_assert_int_eq(sct_active(first), 1);
  ck_assert_int_eq(sct_active(second), 0);
  assert_near(sct_val(first), 2.75);
  assert_near(sct_last_dt(first), 0.5);
  sct_stop_all();
  work(1);
  assert_near(sct_val(first), 2.75);
  assert_near(sct_last_dt(first), 0.25);
  assert_near(sct_val(second), 0);
  assert_quiet();
}

START_TEST(recursion_counts_the_outermost_interval) {
  sct_set_callstats(1);
  sct_set_nestedtimers(_i);
  int timer = sct_new_timer("solve");
  for (int depth = 0; depth < 3; depth++) sct_start(timer), work(1);
  for (int depth = 0; depth < 3; depth++) work(1), sct_stop(timer);
  timed(timer, 2);
  assert_rows(REPORT, "solve 2 2.0000 4.0000 6.0000 8.0000;");
  assert_quiet();
}

START_TEST(a_report_leaves_timers_running) {
  sct_set_callstats(1);
  int timer = sct_new_timer("total");
  sct_start(timer);
  work(1);
  assert_rows(REPORT, "total 1 1.0000 1.0000 1.0000 1.0000;");
  ck_assert(path_at(captured_profile(), "total")->running);
  work(2);
  sct_stop(timer);
  assert_rows(REPORT, "total 1 3.0000 3.0000 3.0000 3.0000;");
  assert_quiet();
}

START_TEST(reset_and_delete) {
  int kept = sct_new_timer("kept"), gone = sct_new_timer("gone"),
      other = sct_new_context("other", 0);
  sct_context_start(other);
  timed(kept, 7);
  sct_context_stop(other);
  timed(gone, 1);
  sct_start(kept);
  work(5);
  sct_reset_timer(kept);
  sct_del_timer(gone);
  work(2);
  sct_stop(kept);
  assert_rows(REPORT, "kept 2.0000;");
  ck_assert_int_eq(sct_timer("gone"), 2);
  sct_reset_all();
  assert_rows(REPORT, "");
  assert_quiet();
}

START_TEST(timer_max_is_a_hint) {
  ck_assert_int_ge(sct_init(_i - 1, NULL, 0), 1000);
  char name[16];
  for (int i = 0; i < 1000; i++) {
    snprintf(name, sizeof name, "t%d", i);
    timed(sct_new_timer(name), i);
  }
  for (int i = 0; i < 1000; i++) assert_near(sct_val(i), i);
  assert_contains(REPORT, "context       = default context\n");
  assert_quiet();
}

START_TEST(init_and_finalize_in_any_order) {
  timed(sct_new_timer("early"), 1);
  sct_init(8, "first", 0);
  sct_init(8, "second", 0);
  assert_contains(REPORT, "context       = first\n");
  assert_rows(REPORT, "early 1.0000;");
  sct_finalize();
  sct_finalize();
  sct_init(8, "again", 0);
  ck_assert_int_eq(sct_new_timer("new"), 0);
  timed(0, 2);
  assert_contains(REPORT, "context       = again\n");
  assert_rows(REPORT, "new 2.0000;");
  assert_quiet();
}

START_TEST(two_timers_with_one_name) {
  timed(sct_new_timer("twin"), 1);
  timed(sct_new_timer("twin"), 2);
  ck_assert_int_eq(sct_timer("twin"), 0);
  assert_rows(REPORT, "twin 1.0000;twin 2.0000;");
  assert_near(path_at(captured_profile(), "twin")->time.sum, 3);
  assert_quiet();
}

START_TEST(settings_change_mid_run) {
  int outer = sct_new_timer("outer"), inner = sct_new_timer("inner");
  sct_start(outer);
  timed(inner, 1);
  sct_set_nestedtimers(1);
  sct_set_callstats(7);
  sct_stop(outer);
  sct_start(outer);
  timed(inner, 3);
  sct_set_nestedtimers(0);
  sct_stop(outer);
  assert_rows(REPORT, "outer 2 1.0000 2.0000 3.0000 4.0000;inner 2 1.0000 2.0000 3.0000 4.0000;");
  assert_quiet();
}

/* A name's first use creates the timer, the second fills the cache, and the third hits it. */
static void assert_name_means(const char *name, int timer) {
  for (int use = 0; use < 3; use++) ck_assert_int_eq(sct_timer(name), timer);
}

START_TEST(a_buffer_may_hold_one_name_after_another) {
  static const char *const names[] = {"step", "steps", "ste", "stop"};
  char buffer[8];
  for (int i = 0; i < 12; i++) {
    snprintf(buffer, sizeof buffer, "%s", names[i % 4]);
    assert_name_means(buffer, i % 4);
    ck_assert_int_eq(sct_timer_fortran(buffer, strlen(buffer)), i % 4);
  }
  assert_quiet();
}

START_TEST(a_name_outlives_its_timer) {
  const char *name = "step";
  assert_name_means(name, 0);
  sct_del_timer(0);
  assert_name_means(name, 1);
  sct_finalize();
  ck_assert_int_eq(sct_timer(name), -1);
  sct_init(0, NULL, 0);
  assert_name_means("other", 0);
  assert_name_means("another", 1);
  assert_name_means(name, 2);
}

START_TEST(more_names_than_the_cache_holds) {
  static char names[2 << SCT_NAME_CACHE_BITS][8];
  int count = sizeof names / sizeof *names, wrong = 0;
  for (int i = 0; i < count; i++) snprintf(names[i], sizeof *names, "%d", i);
  for (int i = 0; i < 3 * count; i++) wrong += sct_timer(names[i % count]) != i % count;
  ck_assert_int_eq(wrong, 0);
}

START_TEST(a_name_may_end_where_memory_does) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *name = memory + page - 2;
  memcpy(name, "a longer name", sizeof "a longer name");
  assert_name_means(name, 0);
  ck_assert_int_eq(mprotect(memory + page, page, PROT_NONE), 0);
  for (int use = 0; use < 3; use++) ck_assert_int_eq(sct_timer_fortran(name, 2), 1);
  name[1] = '\0';
  assert_name_means(name, 1);
  munmap(memory, 2 * page);
}

START_TEST(fortran_names_may_be_blank_or_too_long) {
  static char name[2 * SCT_MAX_NAME_BYTES];
  memset(name, ' ', sizeof name);
  ck_assert_int_eq(sct_timer_fortran(name, sizeof name), 0);
  assert_warned("empty or NULL name");
  memset(name, 'x', sizeof name);
  ck_assert_int_eq(sct_timer_fortran(name, sizeof name), 1);
  assert_warned("is cut");
  ck_assert_int_eq(sct_timer_fortran(name, SCT_MAX_NAME_BYTES), 1);
}

static int leave_early(void) {
  SCT_SCOPE("scope");
  work(1);
  {
    SCT_SCOPE("inner");
    work(2);
    return sct_active(sct_timer("inner"));
  }
}

START_TEST(a_scope_stops_at_its_end) {
  ck_assert_int_eq(leave_early() + leave_early(), 2);
  work(5);
  assert_rows(REPORT, "scope 6.0000;inner 4.0000;");
}

START_TEST(own_counters_go_to_the_open_timers) {
  int outer = sct_new_timer("outer"), inner = sct_new_timer("inner"), idle = sct_new_timer("idle");
  sct_start(outer);
  int cells = sct_new_counter("cells");
  ck_assert_int_eq(sct_new_counter("cells"), cells);
  sct_count(cells, 10);
  sct_start(inner);
  sct_count(cells, 300);
  work(2);
  sct_stop(inner);
  timed(idle, 3);
  assert_near(sct_event(outer, "cells"), 310);
  sct_stop(outer);
  sct_count(cells, 5000);
  assert_near(sct_event(inner, "unknown"), 0);
  assert_rows(REPORT, "outer 5.0000;  .cells 3.10e+02;inner 2.0000;  .cells 3.00e+02;idle 3.0000;");
  sct_set_eventcounters(2);
  assert_near(sct_event(inner, "cells"), 150);
  assert_contains(rows_of(REPORT), "outer 5.0000;  .cells (rate) 6.20e+01;");
  assert_quiet();
}

START_TEST(disabled_means_silent) {
  setenv("SCT_ENABLE", "no", 1);
  sct_init(8, "off", 0);
  ck_assert_int_eq(sct_new_timer("a"), 0);
  ck_assert_int_eq(sct_new_timer("b"), 1);
  timed(1, 1);
  sct_stop(77);
  assert_near(sct_val(1), 0);
  ck_assert_str_eq(REPORT, "");
  assert_quiet();
}

START_TEST(wrong_calls_are_ignored) {
  int timer = sct_new_timer("good"), deleted = sct_new_timer("deleted");
  timed(deleted, 1);
  sct_del_timer(deleted);
  for (int i = 0; i < 3; i++) {
    sct_stop(timer);
    sct_start(-1);
    sct_start(1 << 30);
    timed(deleted, 1);
    sct_count(4, 1);
    sct_count(sct_new_counter("flops"), NAN);
    timed(timer, 1);
  }
  assert_rows(REPORT, "good 3.0000;");
  assert_warned("sct: timer \"good\" is stopped but is not running");
  assert_warned("there is no timer -1,");
  assert_warned("there is no timer 1073741824,");
  assert_warned("timer \"deleted\" was deleted");
  assert_warned("there is no counter 4");
  assert_warned("counter \"flops\" was given nan");
  sct_finalize();
  timed(timer, 1);
  assert_warned("sct_start was called after sct_finalize");
}

START_TEST(warnings_have_a_cap) {
  sct_init(0, NULL, 0);
  for (int i = 0; i < 1000; i++) sct_start(i);
  ck_assert_int_eq(occurrences(captured_stderr(), "\n"), 5);
  assert_warned("no more of this kind");
}

START_TEST(strict_mode_aborts) {
  setenv("SCT_STRICT", "1", 1);
  sct_stop(sct_new_timer("never started"));
}

START_TEST(overlapping_timers_keep_their_times) {
  sct_set_nestedtimers(1);
  int a = sct_new_timer("a"), b = sct_new_timer("b");
  for (int i = 0; i < 100; i++) {
    sct_start(a), work(1), sct_start(b), work(2);
    sct_stop(a), work(4), sct_stop(b);
  }
  assert_rows(REPORT, "a 300.00; L b 600.00;");
  assert_warned("timer \"a\" stopped while \"b\"");
}

START_TEST(an_interval_stays_in_its_context) {
  int timer = sct_new_timer("t"), first = sct_new_context("first", 0),
      second = sct_new_context("second", 0);
  sct_start(timer);
  work(1);
  sct_context_start(first);
  work(2);
  sct_stop(timer);
  sct_context_start(second);
  sct_context_stop(first);
  timed(timer, 4);
  sct_context_stop(second);
  sct_context_stop(second);
  sct_context_start(9);
  assert_near(sct_val(timer), 3);
  assert_rows(REPORT, "t 3.0000;t 4.0000;");
  assert_warned("the context changed while timer \"t\" ran");
  assert_warned("context \"first\" is stopped while \"second\" is open");
  assert_warned("context \"second\" is stopped but was not started");
  assert_warned("there is no context 9");
}

START_TEST(missing_and_long_names) {
  static char name[5000];
  memset(name, 'x', sizeof name - 1);
  timed(sct_new_timer(NULL), 1);
  timed(sct_new_timer(""), 2);
  assert_rows(REPORT, "unnamed timer 0 1.0000;unnamed timer 1 2.0000;");
  timed(sct_timer(name), 3);
  timed(sct_timer(name), 3);
  name[4096] = '\0';
  assert_near(path_at(captured_profile(), name)->time.sum, 6);
  assert_warned("longer than 4096 bytes");
}

START_TEST(the_limit_on_timers) {
  int last = -1;
  for (int i = 0; i < 1 << 20; i++) last = sct_new_timer("t");
  ck_assert_int_eq(last, (1 << 20) - 1);
  ck_assert_int_eq(sct_new_timer("one more"), -1);
  timed(last, 1);
  assert_near(sct_val(last), 1);
  assert_warned("at most 1048576 timers");
}

START_TEST(the_limit_on_nesting) {
  sct_set_nestedtimers(1);
  char name[16];
  for (int i = 0; i < 4097; i++) {
    snprintf(name, sizeof name, "t%d", i);
    sct_start(sct_new_timer(name));
  }
  work(1);
  for (int i = 4097; i-- > 0;) sct_stop(i);
  ck_assert_int_eq(occurrences(REPORT, "1.0000\n"), 4097);
  assert_warned("\"t4096\" is nested more than 4096 deep");
  ck_assert_int_eq(occurrences(captured_stderr(), "\n"), 1);
}

START_TEST(the_limit_on_call_paths) {
  enum { SIDE = 200 };
  sct_set_nestedtimers(1);
  for (int i = 0; i < 2 * SIDE; i++)
    sct_new_timer((char[]){(char)('A' + i / 26), (char)('a' + i % 26), '\0'});
  for (int outer = 0; outer < SIDE; outer++) {
    sct_start(outer);
    work(1);
    for (int inner = SIDE; inner < 2 * SIDE; inner++) timed(inner, 0.5);
    sct_stop(outer);
  }
  const struct sct_profile *profile = &captured_profile()->profile;
  /* The second level lacks paths, so all timers are at the top. */
  ck_assert_int_eq((int)profile->paths.count, 2L * SIDE);
  for (int timer = 0; timer < 2 * SIDE; timer++)
    assert_near(sct_val(timer), timer < SIDE ? 1 + 0.5 * SIDE : 0.5 * SIDE);
  SCT_EACH (path, profile->paths)
    if (path->time.sum > 0.5 * SIDE) assert_near(path->self, 1);
  ck_assert_int_eq(occurrences(captured_stderr(), "more than 20000 call paths"), 1);
}
END_TEST

static void step_with_inner(double own, double inner) {
  sct_start(sct_timer("step"));
  work(own);
  timed(sct_timer("inner"), inner);
  sct_stop(sct_timer("step"));
}

START_TEST(a_tree_says_that_only_a_parent_was_reset) {
  sct_set_nestedtimers(1);
  sct_start(sct_timer("all"));
  work(16);
  step_with_inner(2, 8);
  sct_reset_timer(sct_timer("step"));
  step_with_inner(1, 4);
  const struct sct_stored *stored = captured_profile();
  assert_near(path_at(stored, "all")->self, 16);
  assert_near(path_at(stored, "all/step")->self, 1);
  assert_near(path_at(stored, "all/step/inner")->time.sum, 12);
  ck_assert_int_eq(occurrences(written(stored, "summary"), "'step' was reset"), 1);
  sct_reset_timer(sct_timer("inner"));
  stored = captured_profile();
  assert_near(path_at(stored, "all/step")->self, 1);
  ck_assert_int_eq(occurrences(written(stored, "summary"), "was reset"), 0);
  assert_quiet();
}
END_TEST

START_TEST(a_timer_that_was_entered_again_and_left_open_is_named) {
  sct_set_callstats(1);
  int careless = sct_new_timer("careless"), other = sct_new_timer("other");
  for (int i = 0; i < 5; i++) {
    sct_start(careless), work(1);
    if (i != 1) sct_stop(careless);
    timed(other, 2);
  }
  assert_quiet();
  assert_rows(REPORT,
              "careless 2 1.0000 6.5000 12.000 13.000;other 5 2.0000 2.0000 2.0000 10.000;");
  assert_warned("timer \"careless\" was started again before it stopped");
  const char *summary = written(captured_profile(), "summary");
  assert_contains(summary, "The largest piece of work is in 'other'");
  assert_contains(summary, "careless !");
  sct_stop(careless);
  sct_start(careless);
  ck_assert(!path_at(captured_profile(), "careless")->unstopped);
}

START_TEST(a_timer_that_outlives_its_parent_adopts_nothing) {
  sct_set_nestedtimers(1);
  int parent = sct_new_timer("parent"), careless = sct_new_timer("careless");
  int later = sct_new_timer("later");
  sct_start(parent), sct_start(careless), work(1), sct_stop(parent);
  assert_warned("while \"careless\", which started inside it, still runs");
  timed(later, 2);
  timed(later, 2);
  const struct sct_stored *stored = captured_profile();
  assert_near(path_at(stored, "later")->time.sum, 4);
  assert_near(path_at(stored, "parent/careless")->time.sum, 5);
  ck_assert(path_at(stored, "parent/careless")->unstopped);
  assert_contains(written(stored, "summary"), "The largest piece of work is in 'later'");
}

START_TEST(shares_are_of_the_time_since_a_reset) {
  int day = sct_new_timer("day");
  sct_start(day);
  for (int i = 1; i <= 3; i++) {
    work(i);
    assert_contains(written(captured_profile(), "summary"), "100.0% of the run");
    _i ? sct_reset_timer(day) : sct_reset_all();
  }
}

START_TEST(a_reset_before_the_start_leaves_no_trace) {
  /* The counter that libsct goes on to choose may read less than the monotonic clock. */
  work(100);
  sct_reset_all();
  work(-100);
  timed(sct_new_timer("day"), 1);
  const struct sct_stored *stored = captured_profile();
  assert_near(stored->profile.run.reset, 0);
  assert_contains(written(stored, "summary"), "100.0% of the run");
}

START_TEST(a_reset_restarts_a_running_timers_counts) {
  int timer = sct_new_timer("t"), cells = sct_new_counter("cells");
  sct_start(timer);
  sct_count(cells, 100);
  sct_reset_all();
  sct_count(cells, 7);
  assert_near(sct_event(timer, "cells"), 7);
  sct_stop(timer);
  assert_near(sct_event(timer, "cells"), 7);
  sct_reset_timer(timer);
  assert_near(sct_event(timer, "cells"), 0);
  assert_near(sct_last_dt(timer), 0);
}

START_TEST(handles_from_before_finalize_stay_dead) {
  int old = sct_new_timer("old");
  sct_finalize();
  ck_assert_int_eq(sct_timer("new"), -1);
  assert_warned("sct_timer was called after sct_finalize");
  timed(sct_new_timer("new"), 1);
  timed(old, 2);
  assert_rows(REPORT, "new 1.0000;");
  assert_warned("sct_start: timer 0 is from before sct_finalize");
}

START_TEST(deleted_timers_are_passed_over) {
  int kept[3];
  for (int i = 0; i < 300; i++) {
    int timer = sct_new_timer(i % 100 == 50 ? "kept" : "gone");
    timed(timer, 1);
    if (i % 100 == 50) kept[i / 100] = timer;
    if (i % 100 != 50) sct_del_timer(timer);
    if (i % 7 == 0) sct_stop_all();
  }
  assert_rows(REPORT, "kept 1.0000;kept 1.0000;kept 1.0000;");
  sct_del_timer(kept[1]);
  assert_rows(REPORT, "kept 1.0000;kept 1.0000;");
  ck_assert_int_eq(sct_timer_entry(0)->deleted_after, kept[0] - 1);
}

START_TEST(an_attribute_keeps_only_its_last_text) {
  sct_init(0, NULL, 0);
  sct_add_report_attribute_string("file", "first");
  size_t names = sct_registry.names.texts.count;
  sct_add_report_attribute_string("file", "second");
  ck_assert_uint_eq(sct_registry.names.texts.count, names);
  const struct sct_profile *profile = &captured_profile()->profile;
  ck_assert_uint_eq(profile->attributes.count, 1);
  ck_assert_str_eq(profile->attributes.at->text, "second");
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, values_follow_the_clock);
  tcase_add_loop_test(tests, recursion_counts_the_outermost_interval, 0, 2);
  tcase_add_test(tests, a_report_leaves_timers_running);
  tcase_add_test(tests, reset_and_delete);
  tcase_add_loop_test(tests, timer_max_is_a_hint, 0, 3);
  tcase_add_test(tests, init_and_finalize_in_any_order);
  tcase_add_test(tests, two_timers_with_one_name);
  tcase_add_test(tests, settings_change_mid_run);
  tcase_add_test(tests, a_buffer_may_hold_one_name_after_another);
  tcase_add_test(tests, a_name_outlives_its_timer);
  tcase_add_test(tests, more_names_than_the_cache_holds);
  tcase_add_test(tests, a_name_may_end_where_memory_does);
  tcase_add_test(tests, fortran_names_may_be_blank_or_too_long);
  tcase_add_test(tests, a_scope_stops_at_its_end);
  tcase_add_test(tests, own_counters_go_to_the_open_timers);
  tcase_add_test(tests, disabled_means_silent);
  tcase_add_test(tests, wrong_calls_are_ignored);
  tcase_add_test(tests, warnings_have_a_cap);
  tcase_add_test_raise_signal(tests, strict_mode_aborts, SIGABRT);
  tcase_add_test(tests, overlapping_timers_keep_their_times);
  tcase_add_test(tests, an_interval_stays_in_its_context);
  tcase_add_test(tests, missing_and_long_names);
  tcase_add_test(tests, a_timer_that_was_entered_again_and_left_open_is_named);
  tcase_add_test(tests, a_timer_that_outlives_its_parent_adopts_nothing);
  tcase_add_loop_test(tests, shares_are_of_the_time_since_a_reset, 0, 2);
  tcase_add_test(tests, a_reset_before_the_start_leaves_no_trace);
  tcase_add_test(tests, a_reset_restarts_a_running_timers_counts);
  tcase_add_test(tests, handles_from_before_finalize_stay_dead);
  tcase_add_test(tests, deleted_timers_are_passed_over);
  tcase_add_test(tests, an_attribute_keeps_only_its_last_text);
  tcase_add_test(tests, the_limit_on_timers);
  tcase_add_test(tests, the_limit_on_nesting);
  tcase_add_test(tests, the_limit_on_call_paths);
  tcase_add_test(tests, a_tree_says_that_only_a_parent_was_reset);
}
