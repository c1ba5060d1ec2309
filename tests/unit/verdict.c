#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/figures.h"
#include "made_up_paths.h"
#include "unit.h"

#include <string.h>

static void assert_verdict(const char *expected) {
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_str_eq(diagnosis.verdict.text, expected);
  sct_diagnosis_free(&diagnosis);
}

/* The verdict leads with this loss, and then names the largest piece of work. */
static void assert_loss(const char *expected) {
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_ptr_nonnull(diagnosis.verdict.loss);
  ck_assert_str_eq(diagnosis.verdict.loss->text, expected);
  char *both = sct_format("%s %s", expected, diagnosis.work.text);
  ck_assert_ptr_eq(strstr(diagnosis.verdict.text, both), diagnosis.verdict.text);
  free(both);
  sct_diagnosis_free(&diagnosis);
}

static void assert_advice(const char *expected) {
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  ck_assert_uint_gt(diagnosis.losses.count, 0);
  ck_assert_str_eq(diagnosis.losses.at->advice, expected);
  sct_diagnosis_free(&diagnosis);
}

START_TEST(imbalance_is_placed_in_the_work_and_not_in_the_wait) {
  one_slow_rank(true);
  assert_verdict("Imbalance in 'work' costs 300 ms, 37.5% of the run: rank 1 works 800 ms against "
                 "a mean of 500 ms. The largest piece of work is in 'work': 500 ms, 62.5% of the "
                 "run. Parallel efficiency is 62.5%.");
}
END_TEST

START_TEST(of_two_uneven_timers_the_worse_comes_first) {
  begin_run(2, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10)), EACH_RANK (10, 6), NAN);
  observe(add_timer(PROGRAM, "step", EACH_RANK (9, 9)), EACH_RANK (9, 5), NAN);
  observe(add_timer(STEP, "a", EACH_RANK (4, 1.7)), EACH_RANK (4, 1.7), NAN);
  observe(add_timer(STEP, "b", EACH_RANK (4, 2.3)), EACH_RANK (4, 2.3), NAN);
  assert_loss("Imbalance in 'a' costs 1.15 s, 11.5% of the run: rank 0 works 4.00 s against a mean "
              "of 2.85 s.");
}
END_TEST

START_TEST(work_that_one_rank_does_alone_is_imbalance) {
  begin_run(4, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10, 10, 10)), EACH_RANK (6, 6, 10, 6),
          NAN);
  observe(add_timer(PROGRAM, "output", EACH_RANK (NAN, NAN, 4, NAN)), EACH_RANK (NAN, NAN, 4, NAN),
          NAN);
  observe(add_timer(PROGRAM, "log", EACH_RANK (3, NAN, NAN, NAN)), EACH_RANK (3, NAN, NAN, NAN),
          NAN);
  assert_loss("Imbalance in 'output' costs 3.00 s, 30.0% of the run: rank 2 works 4.00 s against a "
              "mean of 1.00 s.");
}
END_TEST

START_TEST(communication_is_split_when_the_ideal_time_is_known) {
  for (int ideal = 0; ideal < 2; ideal++) {
    begin_run(2, 1);
    observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10)), EACH_RANK (6, 6),
            ideal ? 7 : NAN);
    int halo = add_timer(PROGRAM, "halo", EACH_RANK (4, 4));
    observe(halo, EACH_RANK (0, 0), ideal ? 1 : NAN);
    add_operation(halo, "MPI_Isend", 8, EACH_RANK (0.1, 0.1));
    add_operation(halo, "MPI_Waitall", 0, EACH_RANK (3.9, 3.9));
    assert_loss(
        ideal ? "Data transfer in 'halo' costs 3.00 s, 30.0% of the run, mostly in MPI_Waitall."
              : "Communication in 'halo' costs 4.00 s, 40.0% of the run, mostly in MPI_Waitall: "
                "either ranks wait for each other in turn, or moving the data takes that long.");
  }
}
END_TEST

START_TEST(without_a_program_timer_the_longest_stands_for_the_run) {
  begin_run(2, 1);
  observe(add_timer(-1, "solve", EACH_RANK (10, 10)), EACH_RANK (10, 6), NAN);
  observe(add_timer(-1, "beside it", EACH_RANK (4, 0)), EACH_RANK (4, 0), NAN);
  profile.run.elapsed = 20;
  assert_verdict(
      "Imbalance in 'beside it' costs 2.00 s, 10.0% of the run: rank 0 works 4.00 s against a mean "
      "of 2.00 s. The largest piece of work is in 'solve': 10.0 s, 50.0% of the run, with its "
      "waiting and file I/O. Parallel efficiency in 'solve' is 80.0%.");
}
END_TEST

START_TEST(a_hybrid_run_is_judged_by_its_leaves) {
  hybrid_run();
  assert_loss("Serial code costs 2.40 s, 24.0% of the run: the other threads idle outside parallel "
              "regions.");
}
END_TEST

START_TEST(an_efficient_run_names_its_hottest_timer) {
  begin_run(2, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10)), EACH_RANK (9.9, 9.9), NAN);
  add_timer(PROGRAM, "solve", EACH_RANK (8, 8));
  assert_verdict("The largest piece of work is in 'solve': 8.00 s, 80.0% of the run. Parallel "
                 "efficiency is 99.0%.");
}
END_TEST

START_TEST(without_efficiencies_the_uneven_work_is_named) {
  one_slow_rank(false);
  assert_loss("Imbalance in 'work' costs 300 ms, 37.5% of the run: rank 1 takes 800 ms against a "
              "mean of 500 ms.");
}
END_TEST

START_TEST(an_uneven_wait_points_to_the_rank_that_does_not_wait) {
  begin_run(3, 1);
  profile.run.elapsed = 10;
  add_timer(-1, "barrier", EACH_RANK (6, 0.01, 5.99));
  assert_loss("Imbalance in 'barrier' costs 2.00 s, 20.0% of the run: rank 0 takes 6.00 s against "
              "a mean of 4.00 s.");
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  assert_contains(diagnosis.losses.at->advice, "If the time is waiting, look at rank 1");
  sct_diagnosis_free(&diagnosis);
}
END_TEST

START_TEST(uneven_threads_are_named_and_namesakes_told_apart) {
  begin_run(1, 2);
  int init = add_timer(-1, "init", EACH_RANK (1)), step = add_timer(-1, "step", EACH_RANK (10));
  add_timer(init, "loop", EACH_RANK (1));
  int loop = add_timer(step, "loop", EACH_RANK (4));
  profile.paths.at[loop].even_time = 3;
  profile.paths.at[loop].slowest_thread = 1;
  profile.run.elapsed = 12;
  assert_verdict("The largest piece of work is in 'step', outside its children: 6.00 s, 50.0% of "
                 "the run. Much is also in 'loop', from 2 callers: 5.00 s. "
                 "Imbalance between threads in 'loop' (under 'step') costs 1.00 s, 8.3% "
                 "of the run: thread 1 takes 4.00 s against a mean of 3.00 s.");
}
END_TEST

START_TEST(small_losses_in_many_timers_are_not_outside_them) {
  begin_split_run();
  split(PROGRAM, 0, (struct own_time){.wait = 4}, 6);
  split(PROGRAM, 1, (struct own_time){0}, 10);
  for (char name[] = "a"; *name < 'a' + 20; ++*name) {
    int path = add_timer(PROGRAM, name, EACH_RANK (0.3, 0.5));
    split(path, 0, (struct own_time){.work = 0.3}, 0);
    split(path, 1, (struct own_time){.work = 0.5}, 0);
  }
  assert_loss("Imbalance spread over the timers costs 2.00 s, 20.0% of the run: rank 1 works 10.0 "
              "s against a mean of 8.00 s.");
}
END_TEST

/* Each rank works for 2 s in a timer, and spends the rest of the run outside it. */
static void with_time_outside_the_timer(struct own_time first, struct own_time second) {
  begin_split_run();
  int setup = add_timer(PROGRAM, "setup", EACH_RANK (2, 2));
  for (int rank = 0; rank < 2; rank++) {
    split(PROGRAM, rank, rank ? second : first, 2);
    split(setup, rank, (struct own_time){.work = 2}, 0);
  }
}

START_TEST(a_loss_outside_the_timers_is_called_so) {
  with_time_outside_the_timer((struct own_time){.work = 4, .wait = 4},
                              (struct own_time){.work = 8});
  assert_loss("Imbalance outside the timers costs 2.00 s, 20.0% of the run: rank 1 works 8.00 s "
              "against a mean of 6.00 s.");
  assert_advice("Share that work more evenly among the ranks.");
}
END_TEST

START_TEST(file_calls_without_bytes_have_no_rate) {
  with_time_outside_the_timer((struct own_time){.io = 8}, (struct own_time){.io = 8});
  assert_loss("File I/O outside the timers costs 8.00 s, 80.0% of the run, in calls that move no "
              "data, such as open, close and fsync.");
}
END_TEST

START_TEST(events_are_blamed_for_the_cost_of_measuring_only_if_read) {
  begin_run(1, 1);
  profile.run.pair_cost = 0.05;
  int tiny = add_timer(add_timer(-1, "loop", EACH_RANK (1)), "tiny", EACH_RANK (0.3));
  assert_advice("Move that timer out of its loop.");
  add_count(&profile.paths.at[tiny].values, "PAPI_TOT_INS", 100);
  assert_advice("Move that timer out of its loop, or read events less often with SCT_EVENT_EVERY.");
}
END_TEST

static void make_unfinished(int running_path) {
  profile.run.complete = false;
  profile.paths.at[running_path].running = true;
}

START_TEST(waiting_in_a_call_that_never_returned_is_a_hang) {
  with_time_outside_the_timer((struct own_time){.wait = 8}, (struct own_time){.work = 8});
  make_unfinished(PROGRAM);
  assert_loss("Imbalance outside the timers costs 4.00 s, 40.0% of the run: rank 1 works 8.00 s "
              "against a mean of 4.00 s. The job may have hung: the mean rank had spent 4.00 s in "
              "an MPI call that had not returned.");
  assert_advice("Find out what holds up rank 1, with a debugger if the job still runs.");
  /* A job that was killed while it made progress did its waiting in calls that returned. */
  add_operation(PROGRAM, "MPI_Barrier", 0, EACH_RANK (7.9, 0));
  assert_advice("Share that work more evenly among the ranks.");
}
END_TEST

START_TEST(sleep_between_polls_is_no_hang) {
  with_time_outside_the_timer((struct own_time){.wait = 8}, (struct own_time){.work = 8});
  make_unfinished(PROGRAM);
  add_operation(PROGRAM, "MPI_Iprobe", 0, EACH_RANK (0.1, 0));
  assert_advice("Share that work more evenly among the ranks.");
}
END_TEST

START_TEST(ranks_that_block_each_other_are_a_hang) {
  with_time_outside_the_timer((struct own_time){.wait = 8}, (struct own_time){.wait = 8});
  make_unfinished(PROGRAM);
  assert_advice("Look at where the ranks were last seen: they may wait for each other, or for one "
                "that is stuck.");
}
END_TEST

START_TEST(without_interception_a_running_timer_may_be_a_hang) {
  one_slow_rank(false);
  make_unfinished(WORK);
  assert_loss("Imbalance in 'work' costs 300 ms, 37.5% of the run: rank 1 takes 800 ms against a "
              "mean of 500 ms. The run had not ended, so it may have hung there.");
}
END_TEST

START_TEST(a_loss_leads_from_a_tenth_of_the_run) {
  for (int leads = 0; leads < 2; leads++) {
    begin_run(2, 1);
    const double *work = EACH_RANK (leads ? 7.8 : 8.2, 10);
    observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10)), work, NAN);
    observe(add_timer(PROGRAM, "solve", work), work, NAN);
    assert_verdict(leads ? "Imbalance in 'solve' costs 1.10 s, 11.0% of the run: rank 1 works 10.0 "
                           "s against a mean of 8.90 s. The largest piece of work is in 'solve': "
                           "8.90 s, 89.0% of the run. Parallel efficiency is 89.0%."
                         : "The largest piece of work is in 'solve': 9.10 s, 91.0% of the run. "
                           "Imbalance in 'solve' costs 900 ms, 9.0% of the run: rank 1 works 10.0 "
                           "s against a mean of 9.10 s. Parallel efficiency is 91.0%.");
  }
}
END_TEST

/* Rank 0 works for 3 s in each of two timers, and rank 1 for the rest of the run. */
static void with_work_of_rank_1(double in_a) {
  begin_split_run();
  split(PROGRAM, 0, (struct own_time){.wait = 4}, 6);
  split(PROGRAM, 1, (struct own_time){0}, 10);
  for (int b = 0; b < 2; b++) {
    double own = b ? 10 - in_a : in_a;
    int path = add_timer(PROGRAM, b ? "b" : "a", EACH_RANK (3, own));
    split(path, 0, (struct own_time){.work = 3}, 0);
    split(path, 1, (struct own_time){.work = own}, 0);
  }
}

START_TEST(a_rank_that_is_slower_in_everything_may_have_a_slower_core) {
  with_work_of_rank_1(5);
  assert_advice("To tell, bind the ranks to each other's cores. If rank 1 is still the slow one, "
                "the cause is in its work: share that more evenly.");
  with_work_of_rank_1(6.5);
  assert_advice("Share that work more evenly among the ranks.");
}
END_TEST

static void with_communication_in(const char *operation, double bytes) {
  begin_run(2, 1);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10)), EACH_RANK (4, 4), NAN);
  add_operation(PROGRAM, operation, bytes, EACH_RANK (6, 6));
}

START_TEST(no_option_is_recommended_that_cannot_work) {
  with_communication_in("MPI_Send", 1e6);
  assert_advice("To tell serialisation from transfer, set SCT_IDEAL_NETWORK=1.");
  profile.run.no_ideal = "more than one thread of a rank communicates";
  assert_advice("Synchronise less often, send less data, or overlap it with work.");
}
END_TEST

static void add_small_calls(uint64_t calls, double seconds) {
  struct sct_operation *operation = profile.paths.at[PROGRAM].operations.at;
  operation->bins.at->time -= seconds;
  sct_operation_add_bin(
      operation, &(struct sct_bin){sct_size_class(8), 2, calls, 8.0 * (double)calls, seconds});
}

START_TEST(small_messages_are_the_verdict_if_they_hold_the_time) {
  with_communication_in("MPI_Get", 8);
  add_small_calls(44000000 - 20, 11.9);
  assert_loss("Passing many small messages costs 6.00 s, 60.0% of the run: a rank calls MPI_Get "
              "22.0 M times, with 8 B each.");
  with_communication_in("MPI_Send", 4e6);
  add_small_calls(44000000, 1);
  assert_loss(
      "Communication costs 6.00 s, 60.0% of the run, mostly in MPI_Send with 4.00 MB a call: "
      "either ranks wait for each other in turn, or moving the data takes that long.");
}
END_TEST

START_TEST(runs_with_little_in_them) {
  begin_run(1, 1);
  assert_verdict("No timer ran.");
  profile.run.elapsed = 3;
  assert_near(sct_run_length(&profile), 3);
  observe(add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (2)), EACH_RANK (2), NAN);
  assert_verdict("The run took 2.00 s, and no timer or sample tells where.");
  add_timer(PROGRAM, "small", EACH_RANK (0.5));
  assert_verdict("The largest piece of work is outside all timers: 1.50 s, 75.0% of the run.");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, imbalance_is_placed_in_the_work_and_not_in_the_wait);
  tcase_add_test(tests, of_two_uneven_timers_the_worse_comes_first);
  tcase_add_test(tests, work_that_one_rank_does_alone_is_imbalance);
  tcase_add_test(tests, communication_is_split_when_the_ideal_time_is_known);
  tcase_add_test(tests, without_a_program_timer_the_longest_stands_for_the_run);
  tcase_add_test(tests, a_hybrid_run_is_judged_by_its_leaves);
  tcase_add_test(tests, an_efficient_run_names_its_hottest_timer);
  tcase_add_test(tests, without_efficiencies_the_uneven_work_is_named);
  tcase_add_test(tests, an_uneven_wait_points_to_the_rank_that_does_not_wait);
  tcase_add_test(tests, uneven_threads_are_named_and_namesakes_told_apart);
  tcase_add_test(tests, small_losses_in_many_timers_are_not_outside_them);
  tcase_add_test(tests, a_loss_outside_the_timers_is_called_so);
  tcase_add_test(tests, file_calls_without_bytes_have_no_rate);
  tcase_add_test(tests, events_are_blamed_for_the_cost_of_measuring_only_if_read);
  tcase_add_test(tests, waiting_in_a_call_that_never_returned_is_a_hang);
  tcase_add_test(tests, sleep_between_polls_is_no_hang);
  tcase_add_test(tests, ranks_that_block_each_other_are_a_hang);
  tcase_add_test(tests, without_interception_a_running_timer_may_be_a_hang);
  tcase_add_test(tests, a_loss_leads_from_a_tenth_of_the_run);
  tcase_add_test(tests, a_rank_that_is_slower_in_everything_may_have_a_slower_core);
  tcase_add_test(tests, no_option_is_recommended_that_cannot_work);
  tcase_add_test(tests, small_messages_are_the_verdict_if_they_hold_the_time);
  tcase_add_test(tests, runs_with_little_in_them);
}
