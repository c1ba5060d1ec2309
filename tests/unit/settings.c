#include "settings/settings.h"

#include "scripted.h"
#include "settings/spelling.h"
#include "sources/clock.h"
#include "sources/events/events.h"

static struct sct_settings settings;

#define READ(...) sct_settings_read(&settings, (char *[]){"SCT_STRICT=0", __VA_ARGS__, NULL})

START_TEST(defaults) {
  READ("PATH=/bin", "SCT_OUT=", "SCT_CALLSTATS= ", "SCT_FILENAME=''", "SCT_JOB_ID=7",
       "SCT_JOB_NAME=x", "SCT_SUBMIT_DATE=y");
  ck_assert_int_eq(settings.outputs, 1 << SCT_OUT_STDOUT);
  ck_assert_int_eq(settings.proc_choice, SCT_SELECT_ALL);
  ck_assert_int_eq(settings.sp_merging, SCT_SP_SELECT_ALL);
  ck_assert_int_eq(settings.callstats, 0);
  ck_assert_int_eq(settings.eventcounters, SCT_UNSET);
  assert_near(settings.snapshot_interval, 60);
  assert_quiet();
}

START_TEST(as_people_type_them) {
  READ("SCT_PROC_CHOICE= 'reduce_all' ", "SCT_THREAD_CHOICE=\"3\"\r", "SCT_SP_MERGING=Merge_Simple",
       "SCT_CALLSTATS=Yes", "SCT_NESTEDTIMERS=on", "SCT_EVENTCOUNTERS=with_eventrates",
       "SCT_OUT=Summary, JSON;hdf5", "SCT_CLOCK=TSC_ordered", "SCT_SNAPSHOT_INTERVAL=0,5",
       "SCT_FILENAME=\"my file.txt\"");
  ck_assert_int_eq(settings.proc_choice, SCT_REDUCE_ALL);
  ck_assert_int_eq(settings.thread_choice, 3);
  ck_assert_int_eq(settings.sp_merging, SCT_SP_MERGE_SIMPLE);
  ck_assert(settings.callstats && settings.nested);
  ck_assert_int_eq(settings.eventcounters, 2);
  ck_assert_int_eq(settings.outputs, 1 << SCT_OUT_SUMMARY | 1 << SCT_OUT_JSON | 1 << SCT_OUT_HDF5);
  ck_assert_int_eq(settings.clock, SCT_CLOCK_TSC_ORDERED);
  assert_near(settings.snapshot_interval, 0.5);
  ck_assert_str_eq(settings.filename, "my file.txt");
  assert_quiet();
}

START_TEST(switches_in_one_letter) {
  READ("SCT_CALLSTATS=y", "SCT_NESTEDTIMERS=T", "SCT_ENABLE=.F.", "SCT_EVENTCOUNTERS=n");
  ck_assert(settings.callstats && settings.nested && !settings.enable && !settings.eventcounters);
  assert_quiet();
}

START_TEST(durations) {
  static const struct {
    const char *text;
    double seconds;
  } cases[] = {
      {"10S", 10},         {"10 sec", 10},   {"2 min", 120},     {"1h", 3600},  {"500ms", 0.5},
      {"1,5 Minutes", 90}, {"1h 30m", 5400}, {"01:02:03", 3723}, {"1e2", 100},  {"", -1},
      {"sec", -1},         {"1:30", -1},     {"1h30", -1},       {"1 000", -1}, {"5 mon", -1},
      {"nan", -1},         {"1h -5m", -1},   {"1:2:3:", -1}};
  for (size_t i = 0; i < SCT_LENGTH(cases); i++)
    assert_near(sct_parse_duration(sct_as_substring(cases[i].text)), cases[i].seconds);
  READ("SCT_SNAPSHOT_INTERVAL=1ms", "SCT_REPORT_TIMEOUT='2 MIN'");
  assert_near(settings.snapshot_interval, 0.001);
  assert_near(settings.report_timeout, 120);
  assert_quiet();
}

START_TEST(a_value_that_resembles_no_word_gets_no_guess) {
  READ("SCT_CALLSTATS=7");
  assert_warned("choose a value such as 0 or 1");
}

START_TEST(a_file_name_alone_asks_for_the_file) {
  READ("SCT_FILENAME=out.txt");
  ck_assert_int_eq(settings.outputs, 1 << SCT_OUT_FILE);
}

START_TEST(mistakes_leave_the_default_and_suggest_a_word) {
  READ("SCT_PROC_CHOICE=SCT_REDUCE_AL", "SCT_CALSTATS=1", "SCT_OUT=jsn",
       "SCT_SNAPSHOT_INTERVAL=1,000");
  ck_assert_int_eq(settings.proc_choice, SCT_SELECT_ALL);
  ck_assert_int_eq(settings.callstats, 0);
  ck_assert_int_eq(settings.outputs, 1 << SCT_OUT_FILE);
  assert_near(settings.snapshot_interval, 60);
  assert_warned("did you mean SCT_REDUCE_ALL?");
  assert_warned("did you mean SCT_CALLSTATS?");
  assert_warned("did you mean json?");
  assert_warned("SCT_SNAPSHOT_INTERVAL=1,000 is not a number of seconds");
}

START_TEST(event_lists) {
  char text[] = " PAPI_TOT_INS:PAPI_TOT_CYC;perf::TASK-CLOCK, X:k=1 sde:::LIB::PAPI_DP_OPS,";
  const char *expected[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", "perf::TASK-CLOCK", "X:k=1",
                            "sde:::LIB::PAPI_DP_OPS"};
  char *rest = text;
  for (size_t i = 0; i < SCT_LENGTH(expected); i++)
    ck_assert_pstr_eq(sct_next_event_name(&rest), expected[i]);
  ck_assert(!rest || !sct_next_event_name(&rest));
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, defaults);
  tcase_add_test(tests, as_people_type_them);
  tcase_add_test(tests, switches_in_one_letter);
  tcase_add_test(tests, durations);
  tcase_add_test(tests, a_value_that_resembles_no_word_gets_no_guess);
  tcase_add_test(tests, a_file_name_alone_asks_for_the_file);
  tcase_add_test(tests, mistakes_leave_the_default_and_suggest_a_word);
  tcase_add_test(tests, event_lists);
}
