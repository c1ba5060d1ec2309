#include "base/text.h"
#include "formats/table.h"
#include "made_up_paths.h"
#include "unit.h"

#include <string.h>

static bool all;

/* Valid until the next call. It checks that every line fits. */
static const char *summary(void) {
  static char *text;
  size_t size;
  free(text);
  FILE *out = open_memstream(&text, &size);
  ck_assert(sct_write_summary(&(struct sct_view){.profile = &profile, .all = all}, out));
  fclose(out);
  char *lines = sct_copy(text), *rest = NULL;
  for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    ck_assert_msg(sct_text_width(line) <= 100, "%s", line);
  free(lines);
  return text;
}

static void assert_has(const char *part) {
  const char *text = summary();
  assert_contains(text, part);
}

START_TEST(a_serial_run) {
  begin_run(1, 1);
  profile.run.command = "./model -n 3";
  profile.run.elapsed = 10;
  profile.run.pair_cost = 40e-9;
  *sct_profile_attribute(&profile, "grid") =
      (struct sct_attribute){"grid", SCT_STRING, .text = "R2B4"};
  *sct_profile_attribute(&profile, "dt") = (struct sct_attribute){"dt", SCT_FLOAT, .real = 0.1F};
  int init = add_timer(-1, "init", EACH_RANK (1)), step = add_timer(-1, "step", EACH_RANK (8));
  add_timer(init, "halo", EACH_RANK (3e-6));
  add_timer(step, "halo", EACH_RANK (0.02));
  add_timer(step, "solve", EACH_RANK (6));
  profile.paths.at[step].running = true;
  ck_assert_str_eq(summary(),
                   "SCT summary of ./model -n 3\n"
                   "10.0 s\n"
                   "grid=R2B4, dt=0.1\n"
                   "\n"
                   "The largest piece of work is in 'solve': 6.00 s, 60.0% of the run.\n"
                   "To see what takes that time, put timers inside it, or sample it with sct run.\n"
                   "\n"
                   "Timer       Share    Total     Self  Calls  Per call\n"
                   "step *      80.0%   8.00 s   1.98 s     10    800 ms\n"
                   "  solve     60.0%   6.00 s   6.00 s     10    600 ms\n"
                   "  halo       0.2%  20.0 ms  20.0 ms     10   2.00 ms\n"
                   "init        10.0%   1.00 s   1.00 s     10    100 ms\n"
                   "  (1 more)   0.0%\n"
                   "\n"
                   "*=still running. --all, or SCT_SUMMARY_ALL=1, shows the rest.\n");
  all = true;
  assert_has("  halo ~   0.0%  3.00 us  3.00 us     10    300 ns\n");
  assert_has("~=under 400 ns a call, so measuring distorts it.");
}
END_TEST

START_TEST(ranks_with_their_operations_and_efficiencies) {
  one_slow_rank(true);
  add_operation(STEP, "MPI_Bcast", 4096, EACH_RANK (1e-5, 3e-5));
  assert_has("Where the time goes: 62.5% computing, 37.5% waiting for other ranks.\n");
  assert_has("Timer                 Share    Mean     Max    Self  Calls  Imbal.  Slowest\n"
             "(program)            100.0%  800 ms  800 ms     0 s     10     60%        1\n"
             "  step               100.0%  800 ms  800 ms     0 s     10     60%        1\n"
             "    work              62.5%  500 ms  800 ms  500 ms     10     60%        1\n"
             "    sync              37.5%  300 ms  600 ms  300 ms     10\n"
             "      [MPI_Barrier]   37.5%  300 ms  600 ms             10\n");
  assert_has("Parallel efficiency       62.5%  300 ms\n"
             "  Load balance            62.5%  300 ms  some have more work than others\n"
             "  Communication          100.0%     0 s  even the busiest spends time in MPI\n");
  assert_has("step > work             62.5%         62.5%         100.0%\n");
  ck_assert_ptr_null(strstr(summary(), "MPI_Bcast"));
  all = true;
  assert_has(
      "[MPI_Bcast]    step          0.0%  20.0 us  30.0 us     10       1  10.0 us  4.10 kB\n");
  assert_has("Serialisation and transfer were not measured: set SCT_IDEAL_NETWORK=1");
  ck_assert_ptr_null(strstr(summary(), "Findings"));
}
END_TEST

START_TEST(without_interception_it_says_how_to_measure) {
  one_slow_rank(false);
  assert_has("\nEfficiencies were not measured: start the program with sct run");
  ck_assert_ptr_null(strstr(summary(), "Load balance"));
}
END_TEST

START_TEST(a_hybrid_run_on_many_nodes) {
  hybrid_run();
  struct sct_path *program = profile.paths.at;
  program->busiest_host = "node03.cluster.example";
  program->thread_time = 40;
  program->pop_inputs.instructions = 3e10;
  program->pop_inputs.cycles = 2e10;
  add_count(&program->values, "PAPI_TOT_INS", 2e11);
  add_count(&program->values, "PAPI_TOT_CYC", 1e11);
  add_count(&program->values, "PAPI_DP_OPS", 5e10);
  for (int i = 0; i < 20; i++) {
    char name[16];
    snprintf(name, sizeof name, "node%02d", i);
    struct sct_host *host = sct_profile_host(&profile, name);
    host->ranks = 1;
    host->time = 10;
    host->pop_inputs = (struct sct_pop_inputs){.cpus = 2, .useful_sum = i, .cycles = NAN};
    add_count(&host->values, "PAPI_DP_OPS", 1e9 * i);
  }
  assert_has("10.0 s, 2 ranks of up to 2 threads on 20 nodes\n");
  assert_has("Where the time goes: 27.0% computing, 35.0% waiting for other ranks, 5.0% moving "
             "data, 33.0% waiting\nfor threads.\n");
  assert_has(
      "  OpenMP parallel efficiency       45.0%  3.30 s\n"
      "    OpenMP serial code             60.0%  2.40 s  threads idle outside parallel regions\n");
  all = true;
  assert_has("(program)                1.50  2.00  2.50 GHz     5.00 G         200 G          20.0 "
             "G         100 G\n");
  assert_has("(program)                  10.0 G       50.0 G         5.00 G\n");
  assert_has("Node    Ranks  CPUs    Time  Useful  DP Flop/s  PAPI_DP_OPS  PAPI_DP_OPS/s\n"
             "node19      1     2  10.0 s  9.50 s     1.90 G       19.0 G         1.90 G\n");
}
END_TEST

START_TEST(contexts_and_timers_of_some_ranks) {
  begin_run(4, 1);
  add_timer(-1, "output", EACH_RANK (1, NAN, NAN, NAN));
  int ocean = sct_profile_context(&profile, "ocean", 2);
  profile.contexts.at[ocean] =
      (struct sct_context){.name = "ocean", .size = 2, .first_rank = 2, .last_rank = 3};
  add_timer_in(ocean, -1, "step", EACH_RANK (NAN, NAN, 3, 5));
  assert_has(
      "Timer                     Share    Mean     Max    Self  Calls  Ranks  Imbal.  Slowest\n"
      "Context ocean, ranks 2-3  40.0%\n"
      "  step                    40.0%  4.00 s  5.00 s  4.00 s     10      2     25%        3\n"
      "Context model              5.0%\n"
      "  output                   5.0%  1.00 s  1.00 s  1.00 s     10      1\n");
  assert_has("is in 'step': 4.00 s on 2 ranks, 40.0% of the run.");
}
END_TEST

START_TEST(counters_have_rates_and_metrics) {
  begin_run(2, 1);
  int step = add_timer(-1, "step", EACH_RANK (5, 5)),
      solve = add_timer(step, "solve", EACH_RANK (1, 2));
  add_timer(step, "uncounted", EACH_RANK (1, 1));
  add_count(&profile.paths.at[solve].values, "PAPI_TOT_INS", 21290930932);
  add_count(&profile.paths.at[solve].values, "PAPI_TOT_CYC", 11240960793);
  add_count(&profile.paths.at[solve].values, "cells", 500);
  assert_has("Counters by timer   IPC     Clock  PAPI_TOT_INS  PAPI_TOT_INS/s  PAPI_TOT_CYC  "
             "PAPI_TOT_CYC/s  cells\n"
             "step > solve       1.89  3.75 GHz        21.3 G          10.6 G        11.2 G        "
             "  5.62 G    500\n\n"
             "Counters by timer  cells/s\nstep > solve           250\n");
}
END_TEST

START_TEST(of_many_timers_the_longest_and_the_running_are_listed) {
  begin_run(1, 1);
  int whole = add_timer(-1, "all", EACH_RANK (1e5));
  for (int i = 1; i <= 10000; i++) {
    char name[16];
    snprintf(name, sizeof name, "t%d", i);
    add_timer(whole, name, EACH_RANK (i * 1e-3));
  }
  int stuck = add_timer(1, "stuck", EACH_RANK (1e-4));
  profile.paths.at[stuck].running = true;
  assert_has("  t10000          0.0%    10.0 s   10.0 s     10    1.00 s\n");
  assert_has("  t1              0.0%   1.00 ms   900 us     10    100 us\n"
             "    stuck *       0.0%    100 us   100 us     10   10.0 us\n"
             "  (9,96");
  int lines = 0;
  for (const char *byte = summary(); *byte; byte++) lines += *byte == '\n';
  ck_assert_int_eq(lines, 45);
}
END_TEST

static void nest_unusual_names(int levels) {
  begin_run(2, 2);
  static char wide[SCT_MAX_NAME_BYTES];
  for (size_t i = 0; i < 1000; i++) memcpy(wide + 3 * i, "海", sizeof "海");
  profile.run.command = profile.run.job = wide;
  for (int depth = 0; depth < levels; depth++) {
    const char *names[] = {wide, "two\nlines", "\033[31m%s%n", ""};
    int path = add_timer(depth - 1, names[depth % 4], EACH_RANK (9e6, 1e7 - depth));
    observe(path, EACH_RANK (1, 9e6), 9.5e6);
    profile.paths.at[path].slowest_host = wide;
    profile.paths.at[path].calls = UINT64_MAX;
    add_count(&profile.paths.at[path].values, names[depth % 4], 1e300);
  }
}

START_TEST(any_names_and_depths_fit) {
  nest_unusual_names(SCT_MAX_DEPTH);
  assert_has("\n two\\nlines ");
  assert_has("\n  \\x1b[31m%s%n ");
  ck_assert_ptr_null(strchr(summary(), '\033'));
}
END_TEST

START_TEST(they_fit_in_all_tables_too) {
  nest_unusual_names(100);
  all = true;
  assert_has(" 97: two\\nlines ");
  ck_assert_ptr_null(strchr(summary(), '\033'));
}
END_TEST

START_TEST(a_merged_profile_says_what_it_lacks) {
  one_slow_rank(false);
  profile.run.complete = false;
  sct_profile_note(&profile, "Rank 3 left no snapshot.");
  assert_has(
      "\nThis profile is incomplete: it was merged from snapshots.\nRank 3 left no snapshot.\n");
}
END_TEST

START_TEST(timers_within_each_other_without_nesting_have_no_self_time) {
  begin_run(1, 1);
  add_timer(-1, "total", EACH_RANK (10));
  add_timer(-1, "solve", EACH_RANK (6));
  assert_has("\nTimer   Share   Total  Calls  Per call\n");
  assert_has("set SCT_NESTEDTIMERS=1 for the call tree");
}
END_TEST

START_TEST(an_empty_profile) {
  profile = sct_profile_empty();
  ck_assert_str_eq(summary(), "SCT summary\n0 s\n\nNo timer ran.\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_serial_run);
  tcase_add_test(tests, ranks_with_their_operations_and_efficiencies);
  tcase_add_test(tests, without_interception_it_says_how_to_measure);
  tcase_add_test(tests, a_hybrid_run_on_many_nodes);
  tcase_add_test(tests, contexts_and_timers_of_some_ranks);
  tcase_add_test(tests, counters_have_rates_and_metrics);
  tcase_add_test(tests, of_many_timers_the_longest_and_the_running_are_listed);
  tcase_add_test(tests, any_names_and_depths_fit);
  tcase_add_test(tests, they_fit_in_all_tables_too);
  tcase_add_test(tests, a_merged_profile_says_what_it_lacks);
  tcase_add_test(tests, timers_within_each_other_without_nesting_have_no_self_time);
  tcase_add_test(tests, an_empty_profile);
}
