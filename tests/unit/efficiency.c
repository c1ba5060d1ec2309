#include "analysis/efficiency/efficiency.h"
#include "analysis/efficiency/derived.h"
#include "made_up_paths.h"
#include "unit.h"

#include <string.h>

#define assert_percent(value, expected) ck_assert_double_eq_tol(100 * (value), (expected), 1e-6)

static struct sct_efficiency of_inputs(int cpus, double elapsed, double ideal, double most,
                                       double sum) {
  struct sct_path *path = profile.paths.at;
  path->pop_inputs = (struct sct_pop_inputs){cpus, 0,   elapsed, sum, most, ideal, NAN,
                                             NAN,  NAN, NAN,     NAN, NAN,  NAN};
  return sct_efficiency_of(&profile, 0);
}

START_TEST(epoch_figures_follow_from_the_published_inputs) {
  begin_run(1, 1);
  add_timer(-1, "epoch", EACH_RANK (2.33956072));
  profile.paths.at->time.count = profile.run.ranks = 16;
  struct sct_efficiency found = of_inputs(16, 2.33956072, 2.31033596, 2.24298113, 35.61791565);
  assert_percent(found.of[SCT_PARALLEL], 95.151184);
  assert_percent(found.of[SCT_LOAD_BALANCE], 99.248259);
  assert_percent(found.of[SCT_COMMUNICATION], 95.871892);
  assert_percent(found.of[SCT_SERIALISATION], 97.084630);
  assert_percent(found.of[SCT_TRANSFER], 98.750844);
  assert_percent(found.of[SCT_MPI_PARALLEL], 95.151184);
  ck_assert_double_nan(found.of[SCT_OPENMP_SERIAL]);
}
END_TEST

START_TEST(one_slow_rank_is_load_imbalance_also_without_mpi_calls) {
  one_slow_rank(true);
  for (int path = PROGRAM; path <= WORK; path++) {
    struct sct_efficiency found = sct_efficiency_of(&profile, path);
    assert_near(found.of[SCT_PARALLEL], 0.625);
    assert_near(found.of[SCT_LOAD_BALANCE], 0.625);
    assert_near(found.lost[SCT_LOAD_BALANCE], 0.3);
    assert_near(found.of[SCT_COMMUNICATION], 1);
    ck_assert_double_nan(found.of[SCT_SERIALISATION]);
    ck_assert_double_nan(found.of[SCT_TRANSFER]);
  }
  struct sct_efficiency waiting = sct_efficiency_of(&profile, SYNC);
  assert_near(waiting.of[SCT_COMMUNICATION], 0);
  ck_assert_double_nan(waiting.of[SCT_LOAD_BALANCE]);
}
END_TEST

START_TEST(an_alternating_slow_rank_is_serialisation) {
  begin_run(2, 1);
  observe(add_timer(-1, "step", EACH_RANK (0.8, 0.8)), EACH_RANK (0.5, 0.5), 0.8);
  struct sct_efficiency found = sct_efficiency_of(&profile, 0);
  assert_near(found.of[SCT_LOAD_BALANCE], 1);
  assert_near(found.of[SCT_SERIALISATION], 0.625);
  assert_near(found.of[SCT_TRANSFER], 1);
}
END_TEST

START_TEST(one_slow_thread_is_openmp_load_imbalance) {
  begin_run(1, 2);
  add_timer(-1, "step", EACH_RANK (0.8));
  profile.paths.at->pop_inputs =
      (struct sct_pop_inputs){2, 0, 0.8, 1, 0.8, NAN, NAN, NAN, 1.6, 0.8, 0, 0, 0};
  struct sct_efficiency found = sct_efficiency_of(&profile, 0);
  assert_near(found.of[SCT_PARALLEL], 0.625);
  assert_near(found.of[SCT_OPENMP_LOAD_BALANCE], 0.625);
  assert_near(found.of[SCT_OPENMP_SERIAL], 1);
  assert_near(found.of[SCT_OPENMP_OVERHEAD], 1);
}
END_TEST

START_TEST(hybrid_factors_have_their_values) {
  static const double expected[SCT_FACTORS] = {0.27, 0.45, 0.6, 0.6,       0.75, 0.8, 8 / 9.5,
                                               0.95, 0.45, 0.6, 12 / 14.4, 0.9,  1};
  hybrid_run();
  struct sct_efficiency found = sct_efficiency_of(&profile, PROGRAM);
  for (int factor = 0; factor < SCT_FACTORS; factor++)
    assert_near(found.of[factor], expected[factor]);
}
END_TEST

/* Clocks that are read at different moments give inputs that contradict each other a little. */
START_TEST(children_multiply_and_add_up_to_their_parent_for_any_inputs) {
  hybrid_run();
  const struct sct_factor_node *nodes = sct_factor_tree_of(&profile).at;
  size_t count = sct_factor_tree_of(&profile).count;
  ck_assert_uint_eq(count, 10);
  unsigned long seed = 1;
  for (int round = 0; round < 1000; round++) {
    double r[7];
    for (int i = 0; i < 7; i++) r[i] = 1 + random_below(&seed, 11);
    profile.paths.at->pop_inputs = (struct sct_pop_inputs){
        4, 0, 10, 4 * r[0], r[1], r[2], NAN, NAN, 4 * r[3], r[4], r[5], r[6], 0};
    struct sct_efficiency found = sct_efficiency_of(&profile, PROGRAM);
    for (size_t i = 0; i < count; i++) {
      double product = 1, sum = 0, own = found.of[nodes[i].factor];
      size_t end = i + 1;
      for (; end < count && nodes[end].depth > nodes[i].depth; end++) {
        if (nodes[end].depth > nodes[i].depth + 1) continue;
        product *= found.of[nodes[end].factor];
        sum += found.lost[nodes[end].factor];
      }
      ck_assert(own >= 0 && own <= 1);
      if (end == i + 1) continue;
      assert_near(product, own);
      assert_near(sum, found.lost[nodes[i].factor]);
    }
  }
}
END_TEST

START_TEST(the_ideal_time_stays_between_the_busiest_rank_and_the_elapsed_time) {
  begin_run(2, 1);
  add_timer(-1, "step", EACH_RANK (10, 10));
  assert_near(of_inputs(2, 10, 11, 8, 12).of[SCT_SERIALISATION], 0.8);
  assert_near(of_inputs(2, 10, 7, 8, 12).of[SCT_TRANSFER], 0.8);
}
END_TEST

START_TEST(nothing_measured_is_no_number) {
  one_slow_rank(false);
  struct sct_efficiency none[] = {sct_efficiency_of(&profile, WORK), of_inputs(2, 0, 0, 0, 0),
                                  of_inputs(2, NAN, 1, 1, 1)};
  for (size_t i = 0; i < SCT_LENGTH(none); i++)
    for (int factor = 0; factor < SCT_FACTORS; factor++) ck_assert_double_nan(none[i].of[factor]);
  assert_contains(sct_how_to_measure(&profile, SCT_PARALLEL), "sct run");
  assert_contains(sct_how_to_measure(&profile, SCT_TRANSFER), "SCT_IDEAL_NETWORK=1");
  profile.run.no_ideal = "it cannot follow";
  ck_assert_str_eq(sct_how_to_measure(&profile, SCT_SERIALISATION), "it cannot follow");
  profile.run.unobserved = "libgomp is static";
  ck_assert_str_eq(sct_how_to_measure(&profile, SCT_PARALLEL), "libgomp is static");
}
END_TEST

START_TEST(threads_without_their_mpi_times_are_not_split) {
  begin_run(2, 2);
  add_timer(-1, "physics", EACH_RANK (6.3, 7.5));
  struct sct_efficiency found = of_inputs(4, 7.5, NAN, 7.5, 27);
  ck_assert_double_nan(found.of[SCT_MPI_PARALLEL]);
  enum sct_factor leaves[SCT_FACTORS];
  struct sct_factor_tree tree = sct_factor_tree_of(&profile);
  size_t count = 0;
  for (size_t i = 0; i < tree.count; i++)
    if (sct_is_leaf_factor(tree, i, &found)) leaves[count++] = tree.at[i].factor;
  ck_assert_uint_eq(count, 2);
  assert_near(found.of[leaves[0]], 0.9);
  assert_near(found.of[leaves[1]], 1);
}
END_TEST

START_TEST(the_main_path_is_the_program_or_the_longest) {
  begin_run(1, 1);
  ck_assert_int_eq(sct_main_path(&profile), -1);
  add_timer(-1, "short", EACH_RANK (1));
  int longest = add_timer(-1, "long", EACH_RANK (3));
  add_timer(longest, "all of it", EACH_RANK (3));
  ck_assert_int_eq(sct_main_path(&profile), longest);
  int program = add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (2));
  ck_assert_int_eq(sct_main_path(&profile), program);
}
END_TEST

static void assert_metric(const struct sct_derived *metric, const char *key, double value) {
  ck_assert_str_eq(metric->key, key);
  assert_near(metric->value, value);
}

START_TEST(metrics_are_ratios_of_sums_matched_by_the_end_of_the_name) {
  sct_values values = {0};
  add_count(&values, "sde:::TEST::PAPI_TOT_INS", 21290930932);
  add_count(&values, "papi_tot_cyc", 11240960793);
  add_count(&values, "PAPI_DP_OPS", 5e9);
  add_count(&values, "PAPI_SP_OPS_OF_MINE", 1e9);
  add_count(&values, "PAPI_L1_DCM", 50);
  add_count(&values, "PAPI_L1_DCA", 1000);
  add_count(&values, "PAPI_LST_INS", 500);
  add_count(&values, "PAPI_L2_DCM", 10);
  struct sct_derived metrics[SCT_MOST_DERIVED];
  ck_assert_uint_eq(sct_derive(&profile, &values, 2, 4, metrics), 5);
  assert_metric(&metrics[0], "ipc", 21290930932.0 / 11240960793);
  assert_metric(&metrics[1], "frequency", 11240960793.0 / 4);
  assert_metric(&metrics[2], "dp_flops", 2.5e9);
  assert_metric(&metrics[3], "l1_miss_ratio", 0.05);
  assert_metric(&metrics[4], "l2_miss_ratio", 0.2);
  free(values.at);
}
END_TEST

START_TEST(no_metric_is_divided_by_zero) {
  sct_values values = {0};
  add_count(&values, "PAPI_TOT_INS", 5);
  add_count(&values, "PAPI_TOT_CYC", 0);
  add_count(&values, "PAPI_FP_OPS", 5);
  struct sct_derived metrics[SCT_MOST_DERIVED];
  ck_assert_uint_eq(sct_derive(&profile, &values, 0, NAN, metrics), 0);
  free(values.at);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, epoch_figures_follow_from_the_published_inputs);
  tcase_add_test(tests, one_slow_rank_is_load_imbalance_also_without_mpi_calls);
  tcase_add_test(tests, an_alternating_slow_rank_is_serialisation);
  tcase_add_test(tests, one_slow_thread_is_openmp_load_imbalance);
  tcase_add_test(tests, hybrid_factors_have_their_values);
  tcase_add_test(tests, children_multiply_and_add_up_to_their_parent_for_any_inputs);
  tcase_add_test(tests, the_ideal_time_stays_between_the_busiest_rank_and_the_elapsed_time);
  tcase_add_test(tests, nothing_measured_is_no_number);
  tcase_add_test(tests, threads_without_their_mpi_times_are_not_split);
  tcase_add_test(tests, the_main_path_is_the_program_or_the_longest);
  tcase_add_test(tests, metrics_are_ratios_of_sums_matched_by_the_end_of_the_name);
  tcase_add_test(tests, no_metric_is_divided_by_zero);
}
