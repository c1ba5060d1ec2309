#include "analysis/diagnosis/verdict.h"
#include "made_up_paths.h"
#include "unit.h"

static void assert_verdict(const char *expected) {
  char *verdict = sct_verdict(&profile);
  ck_assert_str_eq(verdict, expected);
  free(verdict);
}

START_TEST(imbalance_is_placed_in_the_work_and_not_in_the_wait) {
  one_slow_rank(true);
  profile.paths.at[WORK].slowest_host = "node7";
  assert_verdict("Parallel efficiency is 62.5%. The largest loss is load imbalance, mostly in "
                 "'work': 300 ms at stake, 37.5% of the run. The slowest is rank 1 on node7.");
}
END_TEST

START_TEST(a_loss_that_two_timers_share_is_their_parents) {
  begin_run(2, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK(10, 10)), EACH_RANK(10, 6), NAN);
  observe(add_timer(PROGRAM, "step", EACH_RANK(9, 9)), EACH_RANK(9, 5), NAN);
  observe(add_timer(STEP, "a", EACH_RANK(4, 1.7)), EACH_RANK(4, 1.7), NAN);
  observe(add_timer(STEP, "b", EACH_RANK(4, 2.3)), EACH_RANK(4, 2.3), NAN);
  assert_verdict("Parallel efficiency is 80.0%. The largest loss is load imbalance, mostly in "
                 "'step': 2.00 s at stake, 20.0% of the run. The slowest is rank 0.");
}
END_TEST

START_TEST(work_that_one_rank_does_alone_is_imbalance) {
  begin_run(4, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK(10, 10, 10, 10)), EACH_RANK(6, 6, 10, 6), NAN);
  observe(add_timer(PROGRAM, "output", EACH_RANK(NAN, NAN, 4, NAN)), EACH_RANK(NAN, NAN, 4, NAN),
          NAN);
  observe(add_timer(PROGRAM, "log", EACH_RANK(3, NAN, NAN, NAN)), EACH_RANK(3, NAN, NAN, NAN), NAN);
  assert_verdict("Parallel efficiency is 70.0%. The largest loss is load imbalance, mostly in "
                 "'output': 3.00 s at stake, 30.0% of the run. The slowest is rank 2.");
}
END_TEST

START_TEST(communication_is_split_when_the_ideal_time_is_known) {
  for (int ideal = 0; ideal < 2; ideal++) {
    begin_run(2, 1);
    observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK(10, 10)), EACH_RANK(6, 6), ideal ? 7 : NAN);
    int halo = add_timer(PROGRAM, "halo", EACH_RANK(4, 4));
    observe(halo, EACH_RANK(0, 0), ideal ? 1 : NAN);
    add_operation(halo, "MPI_Isend", 8, EACH_RANK(0.1, 0.1));
    add_operation(halo, "MPI_Waitall", 0, EACH_RANK(3.9, 3.9));
    assert_verdict(
        ideal
            ? "Parallel efficiency is 60.0%. The largest loss is data transfer, mostly in 'halo': "
              "3.00 s at stake, 30.0% of the run. The longest operation there is MPI_Waitall."
            : "Parallel efficiency is 60.0%. The largest loss is communication, mostly in 'halo': "
              "4.00 s at stake, 40.0% of the run. The longest operation there is MPI_Waitall.");
  }
}
END_TEST

START_TEST(without_a_program_timer_the_longest_stands_for_the_run) {
  begin_run(2, 1);
  observe(add_timer(-1, "solve", EACH_RANK(10, 10)), EACH_RANK(10, 6), NAN);
  observe(add_timer(-1, "beside it", EACH_RANK(4, 0)), EACH_RANK(4, 0), NAN);
  profile.run.elapsed = 20;
  assert_verdict("Parallel efficiency in 'solve' is 80.0%. The largest loss is load imbalance: "
                 "2.00 s at stake, 10.0% of the run. The slowest is rank 0.");
}
END_TEST

START_TEST(a_hybrid_run_is_judged_by_its_leaves) {
  hybrid_run();
  assert_verdict("Parallel efficiency is 27.0%. The largest loss is serial code (threads idle "
                 "outside parallel regions): 2.40 s at stake, 24.0% of the run.");
}
END_TEST

START_TEST(an_efficient_run_names_its_hottest_timer) {
  begin_run(2, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK(10, 10)), EACH_RANK(9.9, 9.9), NAN);
  add_timer(PROGRAM, "solve", EACH_RANK(8, 8));
  assert_verdict("Parallel efficiency is 99.0%. No loss exceeds 2% of the run. The most time is "
                 "spent in 'solve': 8.00 s per rank, 80.0% of the run.");
}
END_TEST

START_TEST(without_efficiencies_the_uneven_work_is_named) {
  one_slow_rank(false);
  assert_verdict(
      "The most time is spent in 'work': 500 ms per rank, 62.5% of the run. The largest imbalance "
      "is in 'work': rank 1 takes 800 ms against a mean of 500 ms, so up to 300 ms is at stake.");
}
END_TEST

START_TEST(an_uneven_wait_points_to_the_rank_that_does_not_wait) {
  begin_run(3, 1);
  profile.run.elapsed = 10;
  add_timer(-1, "barrier", EACH_RANK(6, 0.01, 5.99));
  assert_verdict(
      "The most time is spent in 'barrier': 4.00 s per rank, 40.0% of the run. The largest "
      "imbalance is in 'barrier': rank 0 takes 6.00 s against a mean of 4.00 s, so up to 2.00 s is "
      "at stake. If that time is waiting, look at rank 1, which hardly waits.");
}
END_TEST

START_TEST(uneven_threads_are_named_and_namesakes_told_apart) {
  begin_run(1, 2);
  int init = add_timer(-1, "init", EACH_RANK(1)), step = add_timer(-1, "step", EACH_RANK(10));
  add_timer(init, "loop", EACH_RANK(1));
  int loop = add_timer(step, "loop", EACH_RANK(4));
  profile.paths.at[loop].even_time = 3;
  profile.paths.at[loop].slowest_thread = 1;
  profile.run.elapsed = 12;
  assert_verdict("The most time is spent in 'step', outside its children: 6.00 s, 50.0% of the "
                 "run. The largest imbalance is in 'loop' (under 'step'): thread 1 takes 4.00 s "
                 "against a mean of 3.00 s, so up to 1.00 s is at stake.");
}
END_TEST

START_TEST(runs_with_little_in_them) {
  begin_run(1, 1);
  assert_verdict("No timer ran.");
  profile.run.elapsed = 3;
  assert_near(sct_run_length(&profile), 3);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK(2)), EACH_RANK(2), NAN);
  assert_verdict("The run took 2.00 s.");
  add_timer(PROGRAM, "small", EACH_RANK(0.5));
  assert_verdict("The most time is spent outside all timers: 1.50 s, 75.0% of the run.");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, imbalance_is_placed_in_the_work_and_not_in_the_wait);
  tcase_add_test(tests, a_loss_that_two_timers_share_is_their_parents);
  tcase_add_test(tests, work_that_one_rank_does_alone_is_imbalance);
  tcase_add_test(tests, communication_is_split_when_the_ideal_time_is_known);
  tcase_add_test(tests, without_a_program_timer_the_longest_stands_for_the_run);
  tcase_add_test(tests, a_hybrid_run_is_judged_by_its_leaves);
  tcase_add_test(tests, an_efficient_run_names_its_hottest_timer);
  tcase_add_test(tests, without_efficiencies_the_uneven_work_is_named);
  tcase_add_test(tests, an_uneven_wait_points_to_the_rank_that_does_not_wait);
  tcase_add_test(tests, uneven_threads_are_named_and_namesakes_told_apart);
  tcase_add_test(tests, runs_with_little_in_them);
}
