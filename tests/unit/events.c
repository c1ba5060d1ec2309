/* More events than any component of PAPI offers, from a stand-in for it. */
#include "scripted.h"

#include "core/runtimes/call_log.h"
#include "sources/events/events.h"

static int added;

const char *__wrap_sct_events_add(const char *name);
uint64_t __wrap_sct_events_read(double gains[SCT_MAX_EVENTS]);
uint64_t __wrap_sct_events_exact_on_processor(void);

const char *__wrap_sct_events_add(const char *name) {
  (void)name;
  added++;
  return NULL;
}

uint64_t __wrap_sct_events_read(double gains[SCT_MAX_EVENTS]) {
  for (int i = 0; i < SCT_MAX_EVENTS; i++) gains[i] = i + 1;
  return UINT64_MAX;
}

uint64_t __wrap_sct_events_exact_on_processor(void) { return UINT64_MAX; }

START_TEST(the_limit_on_events) {
  char *list = sct_copy("");
  for (int i = 0; i < 70; i++) sct_append(&list, "E%d,", i);
  setenv("SCT_EVENT_LIST", list, 1);
  free(list);
  int timer = sct_new_timer("t");
  timed(timer, 2);
  assert_warned("at most 64 events are recorded, so those from E64 on are dropped");
  ck_assert_int_eq(added, 64);
  ck_assert_double_eq(sct_val(timer), 2);
  ck_assert_double_eq(sct_event(timer, "E63"), 64);
  ck_assert_double_eq(sct_event(timer, "E64"), 0);
}

static void pause_for_three_seconds(int thread) {
  (void)thread;
  sct_pause();
  work(3);
  sct_resume();
}

START_TEST(another_threads_pause_takes_its_share_of_the_events) {
  setenv("SCT_EVENT_LIST", "E0", 1);
  int timer = sct_new_timer("t");
  sct_start(timer);
  work(1);
  in_pthread(pause_for_three_seconds);
  sct_stop(timer);
  ck_assert_double_eq(sct_event(timer, "E0"), 0.25);
}
END_TEST

/* Their slot is on the stack, and gone when the report reads the log. */
START_TEST(the_trial_pairs_of_the_calibration_stay_out_of_the_log) {
  setenv("SCT_EVENT_LIST", "PAPI_TOT_INS", 1);
  int timer = sct_new_timer("t");
  sct_thread_register();
  struct sct_shared_log *log = sct_call_log_begin(1, 1 << 20);
  ck_assert(log && !sct_hot.thread->own_events.calibrated);
  timed(timer, 1);
  ck_assert(sct_hot.thread->own_events.cost[SCT_INSIDE_PAIR][0] > 0);
  int calls = 0;
  for (int i = 0; i < log->count; i++)
    if (log->entries[i].kind == SCT_LOGGED_TIMER) calls += log->entries[i].number;
  ck_assert_int_eq(calls, 1);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, another_threads_pause_takes_its_share_of_the_events);
  tcase_add_test(tests, the_limit_on_events);
  tcase_add_test(tests, the_trial_pairs_of_the_calibration_stay_out_of_the_log);
}
