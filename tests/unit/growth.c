/* Which timer is charged for memory, with a peak that only the test raises. */
#include "scripted.h"

#include "core/runtimes/call_log.h"

enum { MB = 1 << 20 };

static int64_t programs_peak = MB;
static int looks, brief, lasting;

bool __wrap_sct_peak_memory_quickly(int64_t *peak);
bool __wrap_sct_peak_memory_quickly(int64_t *peak) {
  looks++;
  *peak = programs_peak + sct_call_log.shared.count * (int64_t)sizeof(struct sct_log_entry);
  return true;
}

static void grow_in(int timer, double seconds, int64_t bytes) {
  sct_start(timer);
  work(seconds);
  programs_peak += bytes;
  sct_stop(timer);
}

static void brief_calls(int count, int64_t bytes_each) {
  for (int i = 0; i < count; i++) grow_in(brief, 10e-6, bytes_each);
}

static void begin(void) {
  script_begin();
  sct_set_callstats(1);
  brief = sct_new_timer("brief");
  lasting = sct_new_timer("lasting");
  brief_calls(1000, 0);
}

static double megabytes_of(const char *timer) {
  const struct sct_stored *stored = captured_profile();
  SCT_EACH (value, path_at(stored, timer)->values)
    if (value->metric == SCT_MEMORY_GROWTH) return value->amount / MB;
  return 0;
}

START_TEST(a_quiet_peak_is_looked_at_every_two_milliseconds) {
  looks = 0;
  brief_calls(100000, 0);
  ck_assert_int_le(looks, 500);
  ck_assert_int_ge(looks, 400);
}
END_TEST

START_TEST(a_long_call_among_brief_ones_gets_its_own_growth) {
  for (int round = 0; round < 10; round++) {
    grow_in(lasting, 500e-6, INT64_C(2) * MB);
    brief_calls(333, 0);
  }
  ck_assert_double_eq(megabytes_of("lasting"), 20);
  ck_assert_double_eq(megabytes_of("brief"), 0);
}
END_TEST

START_TEST(growth_between_calls_is_not_theirs) {
  for (int round = 0; round < 10; round++) {
    work(500e-6);
    programs_peak += INT64_C(2) * MB;
    brief_calls(333, 0);
  }
  ck_assert_double_eq(megabytes_of("brief"), 0);
}
END_TEST

START_TEST(growth_in_brief_calls_goes_to_the_timer_around_them) {
  sct_start(lasting);
  brief_calls(4096, 16384);
  sct_stop(lasting);
  ck_assert_double_eq_tol(megabytes_of("lasting"), 64, 1);
}
END_TEST

START_TEST(the_log_is_not_the_programs_memory) {
  struct sct_shared_log *log = sct_call_log_begin(1, (size_t)8 * MB);
  sct_start(lasting);
  for (int i = 0; i < 50000; i++) {
    brief_calls(1, 0);
    sct_call_log_cut();
  }
  sct_stop(lasting);
  ck_assert_uint_gt((size_t)log->count * sizeof *log->entries, (size_t)2 * MB);
  ck_assert_double_eq(megabytes_of("lasting"), 0);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, begin, script_end);
  tcase_add_test(tests, a_quiet_peak_is_looked_at_every_two_milliseconds);
  tcase_add_test(tests, a_long_call_among_brief_ones_gets_its_own_growth);
  tcase_add_test(tests, growth_between_calls_is_not_theirs);
  tcase_add_test(tests, growth_in_brief_calls_goes_to_the_timer_around_them);
  tcase_add_test(tests, the_log_is_not_the_programs_memory);
}
