/* Call sites and OpenMP regions, told to the library as libsct-intercept would tell it. */
#include "scripted.h"

#include "analysis/efficiency/efficiency.h"
#include "core/runtimes/regions.h"
#include "core/timers/tallies.h"

static const struct sct_operation_type SEND = {"MPI_Send", "point2point", "mpi", SCT_STATE_MPI},
                                       RECV = {"MPI_Recv", "point2point", "mpi", SCT_STATE_MPI};
/* Addresses in this program, to stand for its code. */
static const char code[SCT_MOST_PLACES + 100] = {1};
static int step;

static void begin(void) {
  use_openmp(2);
  sct_set_nestedtimers(1);
  sct_hooks()->program.begin(false, false);
  step = sct_new_timer("step");
  sct_start(step);
}

static void call(const struct sct_operation_type *type, int place, uint64_t bytes, double seconds) {
  enum sct_thread_state previous = sct_hooks()->calls.enter(SCT_STATE_MPI);
  work(seconds);
  sct_hooks()->calls.leave_call(previous, type, bytes, 2, &code[place + 1]);
}

static struct sct_parallel_region region;
static double shares[2];

/* The threads take turns, so each sets the clock back to the fork. */
static void do_share(int thread) {
  sct_hooks()->threads.work_begin(&region, true);
  work(shares[thread]);
  sct_hooks()->threads.work_end();
  if (thread == 0) work(shares[1] - shares[0]);
}

static void do_workers_share(int thread) {
  if (thread == 0) return;
  do_share(thread);
  work(-shares[thread]);
}

/* The worker, if there is one, must not be the faster. */
static void run_region(int place, int threads, double main_share, double workers_share) {
  shares[0] = main_share;
  shares[1] = threads > 1 ? workers_share : main_share;
  sct_hooks()->threads.region_fork(&region, &code[place], NULL);
  if (threads > 1) in_team(threads, do_workers_share);
  do_share(0);
  sct_hooks()->threads.region_join(&region, threads);
}

/* The longest first. Valid until the next call. */
static sct_details details_of(const char *path, enum sct_detail_kind kind) {
  static sct_details details;
  free(details.at);
  return details =
             sct_details_of_kind(&path_at(captured_profile(), path)->details, kind, SCT_BY_PLACE);
}

static void assert_detail(const struct sct_detail *detail, int calls, double seconds) {
  ck_assert_int_eq((int)detail->calls, calls);
  assert_near(detail->time.all.sum, seconds);
}

START_TEST(calls_are_split_by_site_and_function_but_not_by_size) {
  begin();
  call(&SEND, 0, 8, 4);
  call(&SEND, 0, 800, 4);
  call(&SEND, 5, 8, 2);
  call(&RECV, 5, 8, 1);
  sct_stop(step);
  call(&SEND, 0, 8, 16);
  sct_details sites = details_of("(program)/step", SCT_CALL_SITE);
  ck_assert_uint_eq(sites.count, 3);
  assert_detail(&sites.at[0], 2, 8);
  assert_near(sites.at[0].bytes, 808);
  assert_detail(&sites.at[1], 1, 2);
  ck_assert_uint_eq(sites.at[1].code.offset - sites.at[0].code.offset, 5);
  ck_assert_str_eq(sites.at[2].operation, "MPI_Recv");
  sites = details_of("(program)", SCT_CALL_SITE);
  ck_assert_uint_eq(sites.count, 1);
  assert_detail(&sites.at[0], 1, 16);
}
END_TEST

START_TEST(sites_past_the_limit_are_summed_up) {
  begin();
  int places = SCT_MOST_PLACES + 50;
  for (int i = 0; i < places; i++) call(&SEND, i, 8, 1);
  call(&SEND, 0, 8, 1);
  sct_stop(step);
  ck_assert_int_eq(sct_hot.thread->tallies.count_of[SCT_OPERATION_TALLY], SCT_MOST_PLACES + 1);
  sct_details sites = details_of("(program)/step", SCT_CALL_SITE);
  ck_assert_uint_eq(sites.count, SCT_MOST_DETAILS + 1);
  assert_detail(&sites.at[0], 2, 2);
  ck_assert(sites.at[SCT_MOST_DETAILS].rest);
  ck_assert_int_eq((int)sites.at[SCT_MOST_DETAILS].calls, places - SCT_MOST_DETAILS);
}
END_TEST

START_TEST(each_region_has_its_own_efficiencies) {
  begin();
  for (int i = 0; i < 3; i++) {
    run_region(0, 2, 1, 1);
    work(7);
    run_region(1, 2, 1, 4);
  }
  run_region(2, 2, 1, 1);
  run_region(2, 1, 1, 0);
  sct_stop(step);
  sct_details regions = details_of("(program)/step", SCT_OPENMP_REGION);
  ck_assert_uint_eq(regions.count, 3);
  assert_detail(&regions.at[0], 3, 12);
  struct sct_efficiency uneven = sct_efficiency_of_region(&regions.at[0]);
  assert_near(uneven.of[SCT_PARALLEL], 0.625);
  assert_near(uneven.of[SCT_LOAD_BALANCE], 0.625);
  assert_near(uneven.of[SCT_OPENMP_LOAD_BALANCE], 0.625);
  assert_detail(&regions.at[1], 3, 3);
  assert_near(sct_efficiency_of_region(&regions.at[1]).of[SCT_PARALLEL], 1);
  assert_near(sct_efficiency_of_region(&regions.at[2]).of[SCT_OPENMP_SERIAL], 0.75);
}
END_TEST

START_TEST(regions_past_the_limit_are_summed_up) {
  begin();
  int places = SCT_MOST_REGIONS + 50;
  for (int i = 0; i < places; i++) run_region(i, 1, 1, 0);
  sct_stop(step);
  ck_assert_int_eq(sct_hot.thread->tallies.count_of[SCT_REGION_TALLY], SCT_MOST_REGIONS + 1);
  sct_details regions = details_of("(program)/step", SCT_OPENMP_REGION);
  ck_assert(regions.at[SCT_MOST_DETAILS].rest);
  ck_assert_int_eq((int)regions.at[SCT_MOST_DETAILS].calls, places - SCT_MOST_DETAILS);
}
END_TEST

START_TEST(resets_and_pauses_leave_nothing_behind) {
  begin();
  call(&SEND, 0, 8, 100);
  call(&SEND, 1, 8, 100);
  run_region(0, 2, 100, 100);
  run_region(1, 2, 100, 100);
  sct_stop(step);
  /* Reports leave "(program)" out once all other timers have been reset. */
  timed(sct_new_timer("other"), 1);
  if (_i)
    sct_reset_all();
  else
    sct_reset_timer(step);
  sct_start(step);
  sct_pause();
  call(&SEND, 0, 8, 100);
  run_region(0, 2, 100, 100);
  sct_resume();
  call(&SEND, 0, 8, 1);
  run_region(0, 2, 1, 2);
  sct_stop(step);
  sct_details sites = details_of("(program)/step", SCT_CALL_SITE);
  ck_assert_uint_eq(sites.count, 1);
  assert_detail(&sites.at[0], 1, 1);
  sct_details regions = details_of("(program)/step", SCT_OPENMP_REGION);
  ck_assert_uint_eq(regions.count, 1);
  assert_detail(&regions.at[0], 1, 2);
  assert_near(regions.at[0].pop_inputs.useful_sum, 3);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, calls_are_split_by_site_and_function_but_not_by_size);
  tcase_add_test(tests, sites_past_the_limit_are_summed_up);
  tcase_add_test(tests, each_region_has_its_own_efficiencies);
  tcase_add_test(tests, regions_past_the_limit_are_summed_up);
  tcase_add_loop_test(tests, resets_and_pauses_leave_nothing_behind, 0, 2);
}
