/* The classic report's columns and trees. */
#include "scripted.h"

#include "base/text.h"

#define REPORT classic(SCT_GETENV, SCT_GETENV)

START_TEST(a_whole_table) {
  sct_init(4, "model", 0);
  sct_set_callstats(1);
  const double times[] = {9.5, 12.25, 345.5, 1234.5, 98765};
  for (int i = 0; i < 5; i++) timed(sct_new_timer((char[]){(char)('a' + i), '\0'}), times[i]);
  sct_new_timer("unused");
  sct_start(0);
  sct_count(sct_new_counter("flops"), 4150);
  work(0.5);
  sct_stop(0);
  ck_assert_str_eq(strstr(REPORT, "context"),
                   "context       = model\n"
                   "statistics    = call-statistics\n"
                   "--------------------------------------------------------------------\n"
                   " name             | #calls        min       avg       max       sum\n"
                   "--------------------------------------------------------------------\n"
                   " a                |      2     0.5000    5.0000    9.5000    10.000\n"
                   "   .flops         |          0.00e+00  2.08e+03  4.15e+03  4.15e+03\n"
                   " b                |      1     12.250    12.250    12.250    12.250\n"
                   " c                |      1     345.50    345.50    345.50    345.50\n"
                   " d                |      1     1234.5    1234.5    1234.5    1234.5\n"
                   " e                |      1      98765     98765     98765     98765\n");
}

static void count_by_number(int thread) {
  sct_start(0);
  sct_count(sct_new_counter("flops"), 100 * (thread + 1));
  work(4 - 2 * thread);
  sct_stop(0);
}

START_TEST(counters_in_every_layout) {
  use_openmp(2);
  sct_new_timer("t");
  in_team(2, count_by_number);
  assert_rows(
      classic(SCT_REDUCE_ALL, SCT_SP_PARALLEL_ONLY),
      "t 2.0000 3.0000 4.0000 6.0000 75.000;  .flops 1.00e+02 1.50e+02 2.00e+02 3.00e+02 75.000;");
  sct_set_eventcounters(2);
  assert_rows(
      classic(SCT_REDUCE_ALL, SCT_SP_PARALLEL_ONLY),
      "t 2.0000 3.0000 4.0000 6.0000 75.000;  .flops (rate) 2.50e+01 6.25e+01 1.00e+02 62.500;");
  assert_rows(classic(1, SCT_SP_SELECT_ALL), "t 1 2.0000;  .flops (rate) 1.00e+02;");
  sct_set_callstats(1);
  assert_rows(
      classic(1, SCT_SP_SELECT_ALL),
      "t 1 1 2.0000 2.0000 2.0000 2.0000;  .flops (rate) 1.00e+02 1.00e+02 1.00e+02 0.00e+00;");
}

static void nest(const char *names) {
  for (const char *name = names; *name; name++) sct_start(sct_timer((char[]){*name, '\0'}));
  work(1);
  sct_stop_all();
}

START_TEST(a_timer_stands_under_what_was_always_open) {
  sct_set_nestedtimers(1);
  nest("abx");
  nest("cbx");
  nest("aby");
  nest("acy");
  assert_rows(REPORT, "a 3.0000; L y 2.0000;b 3.0000; L x 2.0000;c 2.0000;");
}

START_TEST(names_keep_their_row_and_column) {
  const char *names[] = {"a|b", "two\nlines", "größe 熱", "\"<b>/'", "\xff stray", "\033[2J"};
  sct_set_nestedtimers(1);
  for (size_t i = 0; i < SCT_LENGTH(names); i++) timed(sct_new_timer(names[i]), 1);
  nest("abcdefghijklmnopqrstuvwxyz");
  const char *report = REPORT;
  assert_contains(report, "\n two\\nlines ");
  assert_contains(report, "\n größe 熱 ");
  ck_assert_ptr_null(strchr(report, '\033'));
  int rows = 0, column = 0;
  for (const char *bar = report; (bar = strchr(bar + 1, '|')); rows++) {
    const char *line = (const char *)memrchr(report, '\n', (size_t)(bar - report)) + 1;
    char *before = strndup(line, (size_t)(bar - line));
    if (!column) column = sct_text_width(before);
    ck_assert_int_eq(sct_text_width(before), column);
    free(before);
  }
  ck_assert_int_eq(rows, 1 + 6 + 26);
  assert_quiet();
}

START_TEST(a_thread_that_does_not_exist) {
  use_openmp(2);
  timed(sct_new_timer("t"), 1);
  assert_contains(classic(2, 3),
                  "thread_choice = SCT_SELECT_ALL\nsp_merging    = SCT_SP_SELECT_ALL\n");
  assert_warned("there is no thread 2");
  assert_warned("sp_merging is 3");
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, a_whole_table);
  tcase_add_test(tests, counters_in_every_layout);
  tcase_add_test(tests, a_timer_stands_under_what_was_always_open);
  tcase_add_test(tests, names_keep_their_row_and_column);
  tcase_add_test(tests, a_thread_that_does_not_exist);
}
