/* Reading baselines, and the costs that follow from them. */
#include "analysis/diagnosis/baseline.h"
#include "formats/baseline/read.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define HEAD "{\"format\": \"sct-baseline\", \"version\": 1, "
#define COST(operation, ranks, nodes, bytes, time)                                                 \
  "{\"operation\": \"" #operation "\", \"ranks\": " #ranks ", \"nodes\": " #nodes                  \
  ", \"bytes\": " #bytes ", \"time\": " #time "}"
#define ONE_COST "\"costs\": [" COST(MPI_Send, 2, 1, 8, 0.5) "]"

static struct sct_baseline *parse(const char *text) {
  char *error;
  struct sct_baseline *baseline = sct_baseline_parse(text, strlen(text), &error);
  ck_assert_msg(baseline && !error, "%s", error);
  return baseline;
}

/* The text is copied, so that a sanitizer sees a read past its end. */
static void assert_refused(const char *text, size_t size, const char *message) {
  char *error, *exact = memcpy(sct_alloc(size, 1), text, size);
  ck_assert_ptr_null(sct_baseline_parse(exact, size, &error));
  assert_contains(error, message);
  free(error);
  free(exact);
}

/* clang-format off */
static const char *const spellings[] = {
    HEAD "\"processor\": \"é/€😀\", \"hosts\": [\"a\", \"b\"], " ONE_COST "}",
    "\xef\xbb\xbf{\r\n\t\"costs\" : [ {\"time\":5E-1,\"bytes\":8.0,\"ranks\":2,\r\n"
    "\"operation\":\"MPI\\u005fSend\", \"later\": {\"a\": [1, null, true, \"\\\"]\"]}} ],\r\n"
    "\"hosts\":[\"a\",\"b\"], \"mpi_library\": null, \"noisy\": false, \"more\": [[], {}],\r\n"
    "\"processor\": \"\\u00e9\\/\\u20AC\\ud83d\\ude00\", \"version\": 1.0,\r\n"
    "\"format\": \"sct-baseline\"}\r\n\r\n",
};

static const struct { const char *text, *message; } refusals[] = {
    {"", "line 1, column 1: expected a JSON object, but the file ends"},
    {"\xff\xfe{", "UTF-16"},
    {"{\"format\": \"sct-profile\", \"version\": 1}", "not a baseline"},
    {"{\"format\": \"sct-baseline\"}", "no \"version\""},
    {"{\"costs\": 7, \"format\": \"sct-baseline\", \"version\": 2}", "has version 2"},
    {HEAD "\"costs\": []}", "no \"costs\""},
    {HEAD ONE_COST ",\n  }", "line 2, column 3: expected a string in double quotes"},
    {HEAD ONE_COST "} {}", "expected the end of the file"},
    {HEAD "\"a\": [1 2]}", "expected ',' or ']'"},
    {HEAD "\"a\": [1,]}", "expected a value"},
    {HEAD "\"a\": 1.e3}", "expected a number"},
    {HEAD "\"a\": \"\\ud83d\"}", "\\ud83d is not a character"},
    {HEAD "\"a\": \"\\u12\"}", "four hexadecimal digits"},
    {HEAD "\"a\": \"C:\\sct\"}", "after a backslash"},
    {HEAD "\"noisy\": 1}", "expected true or false"},
    {HEAD "\"costs\": [" COST(MPI_Send, 2, 1, 8, -1) "]}", "\"time\" is -1"},
    {HEAD "\"costs\": [" COST(MPI_Send, 2, 1, 8, 1e999) "]}", "\"time\" is inf"},
    {HEAD "\"costs\": [" COST(MPI_Send, 2, 1, 8, "1") "]}", "expected a number"},
    {HEAD "\"costs\": [" COST(MPI_Send, 2.5, 1, 8, 1) "]}", "\"ranks\" is not a whole number"},
    {HEAD "\"costs\": [{\"operation\": \"x\", \"ranks\": 2, \"bytes\": 8}]}", "no \"time\""},
    {HEAD "\"costs\": [" COST(x, 2, 1, 8, 1) "," COST(x, 2, 1, 8, 2) "]}", "two costs for x"},
};

static const char table[] = HEAD "\"costs\": ["
    COST(MPI_Send, 2, 2, 8, 10) "," COST(MPI_Send, 2, 1, 8, 1) "," COST(MPI_Send, 2, 1, 1008, 3) ","
    COST(MPI_Put, 2, 1, 64, 5) "," COST(MPI_Barrier, 2, 1, 0, 2) ","
    COST(MPI_Allreduce, 2, 1, 8, 1) "," COST(MPI_Allreduce, 2, 1, 108, 3) ","
    COST(MPI_Allreduce, 8, 1, 8, 5) "," COST(MPI_Allreduce, 8, 1, 108, 15) ","
    COST(MPI_Alltoall, 2, 1, 8, 1) "," COST(MPI_Alltoall, 8, 1, 8, 13) "]}";

static const struct {
  const char *function;
  double bytes;
  int ranks;
  bool spread;
  struct sct_expectation expected;
} lookups[] = {
    {"MPI_Send", 8, 64, false, {.time = 1}},
    {"MPI_Irecv", 258, 0, false, {.time = 1.5}},
    {"MPI_Ssend", 0, 2, false, {.time = 1}},
    {"MPI_Recv", 2016, 2, false, {6, .beyond_bytes = true}},
    {"MPI_Send", 8, 2, true, {.time = 10}},
    {"MPI_Rput", 8, 2, true, {5, .beyond_bytes = true, .beyond_nodes = true}},
    {"MPI_Barrier", 0, 16, false, {8, .beyond_ranks = true}},
    {"MPI_Allreduce", 58, 8, false, {.time = 10}},
    {"MPI_Iallreduce", 58, 4, false, {.time = 6}},
    {"MPI_Allreduce", 8, 64, false, {10, .beyond_ranks = true}},
    {"MPI_Alltoallv", 8, 4, false, {.time = 5}},
    {"MPI_Alltoall", 8, 15, false, {26, .beyond_ranks = true}},
};

static const struct { const char *function, *measured; } relatives[] = {
    {"MPI_Sendrecv_replace", "MPI_Sendrecv"},
    {"MPI_Allreduce_c", "MPI_Allreduce"},
    {"MPI_Get_accumulate", "MPI_Accumulate"},
    {"shmem_ctx_long_iput", "shmem_putmem"},
    {"shmem_ptrdiff_g", "shmem_getmem"},
    {"shmem_int_atomic_fetch_inc", "shmem_long_atomic_fetch_add"},
    {"shmem_long_max_to_all", "shmem_double_sum_to_all"},
    {"shmem_barrier_all", "shmem_barrier"},
};
/* clang-format on */

START_TEST(reads_any_spelling_alike) {
  struct sct_baseline *baseline = parse(spellings[_i]);
  ck_assert_str_eq(baseline->processor, "é/€😀");
  ck_assert_ptr_null(baseline->mpi_library);
  ck_assert_uint_eq(baseline->hosts.count, 2);
  ck_assert_str_eq(baseline->hosts.at[1], "b");
  ck_assert_uint_eq(baseline->costs.count, 1);
  ck_assert_int_eq(sct_cost_order(baseline->costs.at, &(struct sct_cost){"MPI_Send", 2, 1, 8, 0}),
                   0);
  assert_near(baseline->costs.at[0].time, 0.5);
  sct_baseline_free(baseline);
}
END_TEST

START_TEST(refuses_with_the_cause) {
  assert_refused(refusals[_i].text, strlen(refusals[_i].text), refusals[_i].message);
}
END_TEST

START_TEST(refuses_a_file_cut_anywhere) {
  for (size_t size = 0; spellings[1] + size <= strrchr(spellings[1], '}'); size++)
    assert_refused(spellings[1], size, "line ");
}
END_TEST

START_TEST(refuses_what_is_too_deep_or_too_large) {
  char *text = sct_alloc(SCT_MAX_BASELINE_BYTES + 1, 1);
  memset(text, '[', SCT_MAX_BASELINE_BYTES + 1);
  memcpy(text, (char[]){'{', '"', 'a', '"', ':'}, 5);
  assert_refused(text, SCT_MAX_BASELINE_BYTES, "nested more than 32 deep");
  assert_refused(text, SCT_MAX_BASELINE_BYTES + 1, "at most 8 MiB");
  free(text);
}
END_TEST

START_TEST(names_a_missing_file) {
  char *error;
  ck_assert_ptr_null(sct_baseline_read("no/such.json", &error));
  ck_assert_str_eq(error, "no/such.json: No such file or directory");
  free(error);
}
END_TEST

START_TEST(repairs_text_that_is_not_utf8) {
  struct sct_baseline *baseline = parse(HEAD "\"processor\": \"Xeon\xae\", " ONE_COST "}");
  ck_assert_str_eq(baseline->processor, "Xeon\\xae");
  sct_baseline_free(baseline);
}
END_TEST

START_TEST(interpolates_over_sizes_and_ranks) {
  struct sct_baseline *baseline = parse(table);
  struct sct_expectation found =
      sct_expect(baseline, sct_family_of(lookups[_i].function), lookups[_i].bytes,
                 lookups[_i].ranks, lookups[_i].spread);
  assert_near(found.time, lookups[_i].expected.time);
  ck_assert_int_eq(found.beyond_bytes, lookups[_i].expected.beyond_bytes);
  ck_assert_int_eq(found.beyond_ranks, lookups[_i].expected.beyond_ranks);
  ck_assert_int_eq(found.beyond_nodes, lookups[_i].expected.beyond_nodes);
  sct_baseline_free(baseline);
}
END_TEST

START_TEST(knows_nothing_of_what_was_not_measured) {
  struct sct_baseline *baseline = parse(table);
  ck_assert(isnan(sct_expect(baseline, sct_family_of("MPI_Bcast"), 8, 2, false).time));
  ck_assert_ptr_null(sct_family_of("MPI_File_write"));
  ck_assert_ptr_null(sct_family_of("MPI_Gather_init"));
  ck_assert(sct_baseline_covers(baseline, "MPI_Wait", sct_family_of("MPI_Wait")));
  ck_assert(!sct_baseline_covers(baseline, "shmem_quiet", sct_family_of("shmem_quiet")));
  sct_baseline_free(baseline);
}
END_TEST

START_TEST(finds_the_operation_that_stands_for_a_function) {
  ck_assert_str_eq(sct_family_of(relatives[_i].function)->measured, relatives[_i].measured);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, reads_any_spelling_alike, 0, SCT_LENGTH(spellings));
  tcase_add_loop_test(tests, refuses_with_the_cause, 0, SCT_LENGTH(refusals));
  tcase_add_test(tests, refuses_a_file_cut_anywhere);
  tcase_add_test(tests, refuses_what_is_too_deep_or_too_large);
  tcase_add_test(tests, names_a_missing_file);
  tcase_add_test(tests, repairs_text_that_is_not_utf8);
  tcase_add_loop_test(tests, interpolates_over_sizes_and_ranks, 0, SCT_LENGTH(lookups));
  tcase_add_test(tests, knows_nothing_of_what_was_not_measured);
  tcase_add_loop_test(tests, finds_the_operation_that_stands_for_a_function, 0,
                      SCT_LENGTH(relatives));
}
