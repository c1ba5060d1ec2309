/* Findings of made-up runs: 4 ranks for 10 s, unless a test says otherwise. */
#include "analysis/diagnosis/diagnosis.h"
#include "base/text.h"
#include "formats/json/write_parts.h"
#include "profile/rank_classes.h"
#include "unit.h"

#include <string.h>

static struct sct_profile profile;
static struct sct_diagnosis diagnosis;
static struct sct_findings findings;

/* 1 us and 1 GB/s, give or take. */
static struct sct_cost costs[] = {
    {"MPI_Allreduce", 4, 1, 8, 1e-6},
    {"MPI_Allreduce", 4, 1, 1 << 20, 1e-3},
    {"MPI_Send", 2, 1, 8, 1e-6},
    {"MPI_Send", 2, 1, 1 << 20, 1e-3},
};
static char *hosts[] = {"node017"};
static struct sct_baseline baseline = {.processor = "Chip 9",
                                       .mpi_library = "An MPI 1.0",
                                       .hosts = {hosts, 1, 1},
                                       .cpus = 128,
                                       .costs = {costs, SCT_LENGTH(costs), SCT_LENGTH(costs)}};

static int timer(int parent, const char *name) {
  int path = sct_profile_path(&profile, 0, parent, name);
  profile.paths.at[path].time = (struct sct_spread){.count = profile.run.ranks, .max = 10};
  return path;
}

static void set_up(void) {
  profile = sct_profile_empty();
  profile.run.ranks = 4;
  profile.run.elapsed = 10;
  profile.run.processor = "Chip  9";
  profile.run.mpi_library = "An MPI 1.0";
  sct_profile_context(&profile, "default", 0);
  sct_profile_host(&profile, "node230.site")->ranks = 4;
}

static void tear_down(void) {
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(&profile);
}

/* A time for each rank; a negative one for a rank that made no call. */
#define TIMES(...)                                                                                 \
  (const double[16]) { __VA_ARGS__ }

static void book(int path, const char *name, const char *role, uint64_t calls, uint64_t bytes,
                 const double *times) {
  for (int rank = 0; rank < profile.run.ranks; rank++) {
    if (times[rank] < 0) continue;
    struct sct_bin bin = {sct_size_class(bytes), sct_size_class((uint64_t)profile.run.ranks), calls,
                          (double)(calls * bytes), times[rank]};
    struct sct_operation *operation = sct_profile_operation(&profile, path, name, role, "mpi");
    sct_operation_add_bin(operation, &bin);
    sct_operation_add_rank(operation, rank, times[rank]);
  }
}

static void allreduce(const char *in, uint64_t calls, uint64_t bytes, const double *times) {
  book(timer(-1, in), "MPI_Allreduce", "all2all", calls, bytes, times);
}

static const struct sct_finding *find(bool with_baseline, size_t count) {
  sct_diagnosis_free(&diagnosis);
  diagnosis = sct_diagnose(&profile, with_baseline ? &baseline : NULL);
  findings = diagnosis.findings;
  ck_assert_uint_eq(findings.list.count, count);
  return findings.list.at;
}

static void assert_warning(const char *part) {
  find(true, 0);
  ck_assert_uint_eq(findings.warnings.count, 1);
  assert_contains(findings.warnings.at[0], part);
}

START_TEST(a_late_rank_is_found_either_way) {
  book(timer(timer(-1, "step"), "solve"), "MPI_Allreduce", "all2all", 100, 8, TIMES(2, 2, 0.1, 2));
  const struct sct_finding *finding = find(false, 1);
  ck_assert_int_eq(findings.method, SCT_BY_RANKS);
  assert_near(finding->excess, 5.7);
  finding = find(true, 1);
  ck_assert_int_eq(findings.method, SCT_BY_BASELINE);
  ck_assert_uint_eq(findings.warnings.count, 0);
  assert_near(finding->excess, 6.1 - 400e-6);
  ck_assert_str_eq(finding->text,
                   "MPI_Allreduce in 'solve' (under 'step') loses 6.10 s over all ranks, 15.2% of "
                   "the run. It looks like waiting: ranks 0-1, 3 wait for rank 2.");
}
END_TEST

START_TEST(a_balanced_run_has_none) {
  allreduce("small", 100, 8, TIMES(0.05, 0.08, 0.06, 0.09));
  allreduce("large", 2000, 1 << 20, TIMES(3.0, 3.1, 3.0, 3.1));
  find(false, 0);
  find(true, 0);
  ck_assert(findings.judged);
}
END_TEST

START_TEST(small_losses_count_when_they_add_up) {
  allreduce("tiny", 1, 8, TIMES(0.1, 0.1, 0.1, 0));
  allreduce("a", 1, 8, TIMES(0.3, 0.3, 0.3, 0));
  find(false, 0);
  allreduce("b", 1, 8, TIMES(0, 0.4, 0.4, 0.4));
  const struct sct_finding *list = find(false, 2);
  assert_near(list[0].excess, 1.2);
  assert_near(list[1].excess, 0.9);
}
END_TEST

START_TEST(a_short_run_needs_more_than_jitter) {
  allreduce("a", 1, 8, TIMES(0.02, 0.02, 0.02, 0));
  profile.run.elapsed = profile.paths.at[0].time.max = 0.1;
  find(false, 0);
}
END_TEST

START_TEST(only_a_baseline_sees_ranks_that_take_turns) {
  allreduce("a", 1000, 8, TIMES(3, 3, 3, 3));
  find(false, 0);
  const struct sct_finding *finding = find(true, 1);
  assert_contains(finding->text, "ranks 0-3 wait, and no one rank is always late");
  ck_assert_int_eq(finding->awaited.set.count, 0);
  /* 3 ms a call is less than a turn on a shared processor. */
  baseline.cpus = 2;
  assert_warning("more ranks than the baseline's 2 processors");
}
END_TEST

START_TEST(many_small_messages_lose_their_latency) {
  allreduce("a", 1 << 20, 8, TIMES(1.5, 1.5, 1.5, 1.5));
  find(false, 0);
  const struct sct_finding *finding = find(true, 1);
  ck_assert_int_eq(finding->cause, SCT_CAUSE_SMALL_MESSAGES);
  assert_near(finding->excess, 6 - 32e-3);
  assert_contains(finding->text, "many small messages: 4,194,304 of 8 B");
}
END_TEST

START_TEST(a_late_rank_is_not_taken_for_small_messages) {
  allreduce("a", 100000, 8, TIMES(3, 3, 3, 0.2));
  ck_assert_int_eq(find(_i, 1)->cause, SCT_CAUSE_WAITING);
}
END_TEST

START_TEST(a_wait_bears_the_cost_of_what_was_posted) {
  int post = timer(-1, "post"), wait = _i ? post : timer(-1, "wait");
  book(post, "MPI_Irecv", "point2point", 1000, 1 << 20, TIMES(0, 0, 0, 0));
  book(wait, "MPI_Waitall", "wait", 1000, 0, TIMES(1.5, 1.5, 1.5, 1.5));
  find(true, 0);
  struct sct_spread *time = &profile.paths.at[wait].operations.at[_i].time;
  time->sum = 16;
  time->max = 11.5;
  assert_near(find(true, 1)->excess, 12);
  /* With a request of unknown cost among them, only the ranks are left to go by. */
  book(post, "MPI_File_iwrite", "file io", 1, 8, TIMES(0, 0, 0, 0));
  ck_assert_int_eq(find(true, 1)->method, SCT_BY_RANKS);
}
END_TEST

START_TEST(a_late_sender_is_found_though_it_never_receives) {
  int path = timer(-1, "a");
  book(path, "MPI_Send", "point2point", 30, 8, TIMES(-1, 0.25, -1, -1));
  book(path, "MPI_Recv", "point2point", 10, 8, TIMES(2, -1, 2, 2));
  profile.paths.at[path].pop_inputs =
      (struct sct_pop_inputs){.cpus = 4, .elapsed = 10, .outside_max = 9.75};
  const struct sct_finding *finding = find(false, 1);
  assert_near(finding->excess, 5.25);
  assert_contains(finding->text, "ranks 0, 2-3 wait for rank 1.");
}
END_TEST

/* Gives the program that much work on each rank, and returns its path. */
static int program_with_work(const double *times) {
  int path = timer(-1, SCT_PROGRAM_TIMER), busiest = 0;
  for (int rank = 0; rank < profile.run.ranks; rank++) {
    struct sct_class_times part = {.work = sct_ranking_of(times[rank], rank)};
    sct_path_add_class_times(&profile.paths.at[path], &part);
    if (times[rank] > times[busiest]) busiest = rank;
  }
  profile.paths.at[path].pop_inputs.busiest_rank = busiest;
  return path;
}

START_TEST(where_not_all_wait_the_work_tells_who_was_late) {
  static const struct {
    const char *name, *role;
    double work[4];
    const char *words;
  } cases[] = {
      {"MPI_Reduce", "all2one", {6, 6, 10, 6}, "rank 0 waits for rank 2."},
      {"MPI_Gather", "all2one", {6, 10, 6, 10}, "rank 0 waits for ranks 1, 3."},
      {"MPI_Reduce", "all2one", {6, 10, 10, 10}, "rank 0 waits for ranks 1-3."},
      {"MPI_Reduce", "all2one", {6, 6, 6, 6}, "rank 0 waits for other ranks."},
      {"MPI_Recv", "point2point", {6, 10, 6, 6}, "rank 0 waits for rank 1."},
      {"MPI_Bcast", "one2all", {5, 9, 10, 9}, "rank 0 waits for other ranks."},
  };
  book(program_with_work(cases[_i].work), cases[_i].name, cases[_i].role, 10, 8, TIMES(4, 0, 0, 0));
  assert_contains(find(false, 1)->text, cases[_i].words);
}
END_TEST

START_TEST(a_late_rank_is_found_among_many_that_do_not_wait) {
  profile.run.ranks = 12;
  book(program_with_work(TIMES(2, 2, 2, 2, 2, 2, 2, 2, 2, 10, 2, 2)), "MPI_Reduce", "all2one", 10,
       8, TIMES(8));
  assert_contains(find(false, 1)->text, "rank 0 waits for rank 9.");
}
END_TEST

START_TEST(what_does_not_synchronise_is_set_against_the_median) {
  book(timer(-1, "a"), "MPI_File_write", "file io", 1, 8, TIMES(0.5, 1, 5, 1));
  const struct sct_finding *finding = find(_i, 1);
  ck_assert_int_eq(finding->method, SCT_BY_RANKS);
  assert_near(finding->excess, 4);
  assert_contains(finding->text, "rank 2 takes longer than the typical rank");
}
END_TEST

START_TEST(many_ranks_are_named_in_part) {
  profile.run.ranks = 12;
  allreduce("a", 1, 8, TIMES(2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 2, 2));
  assert_contains(find(false, 1)->text, "ranks 0-3 and others wait for rank 9.");
}
END_TEST

START_TEST(another_machine_or_library_gets_a_warning) {
  allreduce("a", 1, 8, TIMES(0, 0, 0, 0));
  baseline.noisy = true;
  assert_warning("noisy");
  baseline.noisy = false;
  baseline.mpi_library = "An MPI 1.01";
  assert_warning("another MPI library: \"An MPI 1.01\"");
  baseline.mpi_library = NULL;
  hosts[0] = "laptop";
  assert_warning("another machine: it was made on laptop");
  baseline.processor = "Chip 8";
  assert_warning("another machine: its processor is Chip 8");
}
END_TEST

START_TEST(what_was_not_measured_gets_a_warning) {
  static const char *const warnings[] = {"Messages of 2.10 MB in MPI_Allreduce are outside",
                                         "MPI_Allreduce on 6 ranks is outside", "several nodes",
                                         "no cost for shmem_barrier_all"};
  if (_i == 1) profile.run.ranks = 6;
  if (_i == 2) sct_profile_host(&profile, "node231");
  if (_i == 3) book(timer(-1, "a"), "shmem_barrier_all", "barrier", 1, 0, TIMES(0));
  allreduce("a", 1, _i == 0 ? 2 << 20 : 8, TIMES(0));
  assert_warning(warnings[_i]);
}
END_TEST

static char *as_json(size_t count) {
  char *text;
  size_t size;
  struct sct_json json = {.out = open_memstream(&text, &size), .depth = 1};
  find(false, count);
  sct_json_findings(&json, &profile, &findings);
  fclose(json.out);
  return text;
}

START_TEST(json_has_them) {
  char *json = as_json(0);
  ck_assert_str_eq(json, "\"findings\": [], \"findings_method\": null, \"findings_warnings\": []");
  free(json);
  allreduce("a", 1, 8, TIMES(0, 4, 0, 0));
  json = as_json(1);
  assert_contains(json, "\"path\": [\"a\"], \"operation\": \"MPI_Allreduce\", \"excess\": 4, "
                        "\"share\": 0.1, \"cause\": \"waiting\", \"method\": \"ranks\", "
                        "\"waiting_ranks\": [1], \"awaited_ranks\": [0, 2, 3]");
  free(json);
}
END_TEST

START_TEST(json_tells_contexts_of_one_name_apart) {
  allreduce("a", 1, 8, TIMES(0, 4, 0, 0));
  profile.contexts.at->group = 2;
  char *json = as_json(1);
  assert_contains(json, "\"context\": \"default\", \"group\": 2, \"path\": [\"a\"]");
  free(json);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, a_late_rank_is_found_either_way);
  tcase_add_test(tests, a_balanced_run_has_none);
  tcase_add_test(tests, small_losses_count_when_they_add_up);
  tcase_add_test(tests, a_short_run_needs_more_than_jitter);
  tcase_add_test(tests, only_a_baseline_sees_ranks_that_take_turns);
  tcase_add_test(tests, many_small_messages_lose_their_latency);
  tcase_add_loop_test(tests, a_late_rank_is_not_taken_for_small_messages, 0, 2);
  tcase_add_loop_test(tests, a_wait_bears_the_cost_of_what_was_posted, 0, 2);
  tcase_add_test(tests, a_late_sender_is_found_though_it_never_receives);
  tcase_add_loop_test(tests, where_not_all_wait_the_work_tells_who_was_late, 0, 6);
  tcase_add_test(tests, a_late_rank_is_found_among_many_that_do_not_wait);
  tcase_add_loop_test(tests, what_does_not_synchronise_is_set_against_the_median, 0, 2);
  tcase_add_test(tests, many_ranks_are_named_in_part);
  tcase_add_test(tests, another_machine_or_library_gets_a_warning);
  tcase_add_loop_test(tests, what_was_not_measured_gets_a_warning, 0, 4);
  tcase_add_test(tests, json_has_them);
  tcase_add_test(tests, json_tells_contexts_of_one_name_apart);
}
