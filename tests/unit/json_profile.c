/* The JSON profile, written and read back. */
#include "formats/table.h"
#include "random_job.h"
#include "scripted.h"

#include <math.h>

static struct sct_stored random_job(unsigned long seed) {
  enum { RANKS = 6 };
  struct sct_stored job = {.profile = sct_profile_empty()};
  job.profile.choices = random_choices(&seed);
  for (int rank = 0; rank < RANKS; rank++) {
    struct sct_stored own = random_rank(&seed, rank, RANKS, job.profile.choices);
    sct_profile_merge(&job.profile, &own.profile);
    sct_process_copy(&job.profile, SCT_PUSH(job.processes), &own.profile, own.processes.at,
                     (struct sct_copy){SCT_ALL_CONTEXTS, true});
    sct_stored_free(&own);
  }
  return job;
}

static struct sct_stored read_back(const char *text) {
  struct sct_stored stored = {.profile = sct_profile_empty()};
  ck_assert_pstr_eq(sct_read_json(&stored, text, strlen(text)), NULL);
  return stored;
}

/* The rest of a summary may name either of two timers that tie, as these often do. */
static char *tree_of(const struct sct_stored *stored) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  sct_write_markdown(&(struct sct_view){.profile = &stored->profile, .all = true}, out);
  fclose(out);
  const char *tree = strstr(text, "\n| Timer ");
  char *rows = strndup(tree, (size_t)(strstr(tree, "\n\n") - tree));
  free(text);
  return rows;
}

START_TEST(reports_are_the_same_from_the_file) {
  struct sct_stored job = random_job((unsigned long)_i), stored = read_back(written(&job, "json"));
  assert_same_text(sct_copy(written(&job, "classic")), sct_copy(written(&stored, "classic")));
  assert_same_text(tree_of(&job), tree_of(&stored));
  ck_assert_uint_eq(stored.processes.count, job.profile.choices.rank == SCT_REDUCED ? 0 : 6);
  sct_stored_free(&stored);
  sct_stored_free(&job);
}

START_TEST(attributes_keep_their_types) {
  sct_add_report_attribute("an int", 3);
  sct_add_report_attribute("long", 9007199254740993L);
  sct_add_report_attribute("float", 0.1F);
  sct_add_report_attribute("whole", 2.0);
  sct_add_report_attribute("infinite", -HUGE_VAL);
  sct_add_report_attribute("text", "inf");
  sct_init(1, NULL, 0);
  const char *text = written(captured_profile(), "json");
  assert_contains(text, "\"float\": 0.1,");
  struct sct_stored stored = read_back(text);
  const struct sct_attribute *read = stored.profile.attributes.at;
  ck_assert(read[0].type == SCT_INT && read[0].integer == 3);
  ck_assert(read[1].type == SCT_LONG && read[1].integer == 9007199254740993L);
  ck_assert(read[2].type == SCT_FLOAT && read[2].real == 0.1F);
  ck_assert(read[3].type == SCT_DOUBLE && read[3].real == 2);
  ck_assert(read[4].type == SCT_DOUBLE && read[4].real == -HUGE_VAL);
  ck_assert(read[5].type == SCT_STRING && strcmp(read[5].text, "inf") == 0);
  sct_stored_free(&stored);
}

#define HEAD "{\"format\": \"sct-profile\", \"version\": 1, \"run\": {\"ranks\": 2},\n"
#define TIMER(more) "{\"context\": \"c\", \"path\": [\"t\"], " more "}"

START_TEST(only_what_is_required) {
  struct sct_stored stored = read_back(HEAD "\"new\": [{}], \"timers\": [" TIMER(
      "\"time\": {\"min\": 1, \"max\": 3, \"mean\": 2}") "]}");
  assert_rows(written(&stored, "classic"), "t 1.0000 2.0000 3.0000 4.0000 66.667;");
  sct_stored_free(&stored);
}

static const char *const wrong[][2] = {
    {"{\"a\": 1}", "\"format\" is missing"},
    {"{\"format\": \"sct-baseline\"}", "no sct profile, but \"sct-baseline\""},
    {"{\"format\": \"sct-profile\", \"version\": 2}",
     "has version 2, and this sct reads up to version 1"},
    {"{\"format\": \"sct-profile\", \"version\": 1, \"run\": {\"ranks\": 1e9}}",
     "\"ranks\" must be a whole number from 1 to 16777216"},
    {HEAD "\"timers\": 5}", "line 2, in timers: \"timers\" must be a list"},
    {HEAD "\"timers\": [\n" TIMER("\"calls\": 1") "]}",
     "line 3, in timers[0]: \"time\" is missing"},
    {HEAD "\"timers\": [" TIMER("\"time\": {\"max\": \"1\"}") "]}", "\"max\" must be a number"},
    {HEAD "\"timers\": [" TIMER("\"time\": {\"max\": -1}") "]}", "\"time\" cannot be negative"},
    {HEAD "\"timers\": [" TIMER("\"time\": {\"max\": 1}") "," TIMER("\"time\": {\"max\": 1}") "]}",
     "timers[1]: \"t\" is listed twice"},
    {HEAD "\"timers\": [{\"context\": \"c\", \"path\": []}]}", "\"path\" must list from 1"},
    {HEAD "\"rows\": [" TIMER("\"rank\": 2, \"time\": 1") "]}",
     "\"rank\" must be a whole number from 0 to 1"},
    {HEAD "\"timers\": [\n\n" TIMER("\"time\": 1,5") "]}", "line 4, byte 117: not valid JSON"},
    {HEAD "\"timers\": [" TIMER("\"time\": {\"max\": 1}") "], \"rows\": [{\"context\": \"C\", "
                                                          "\"path\": [\"t\"], \"time\": 1}]}",
     "rows[0]: no entry of \"timers\" has the context \"C\""},
    {HEAD "\"timers\": []} {}", "not valid JSON"},
};

START_TEST(a_wrong_profile_gets_the_place_and_the_cause) {
  struct sct_stored stored = {.profile = sct_profile_empty()};
  char *error = sct_read_json(&stored, wrong[_i][0], strlen(wrong[_i][0]));
  ck_assert_ptr_nonnull(error);
  assert_contains(error, wrong[_i][1]);
  sct_stored_free(&stored);
  free(error);
}

START_TEST(a_profile_cut_anywhere_is_refused) {
  timed(sct_new_timer("a \"}\\"), 1);
  const char *text = written(captured_profile(), "json");
  for (size_t size = 1; size < strlen(text) - 1; size++) {
    struct sct_stored stored = {.profile = sct_profile_empty()};
    char *error = sct_read_json(&stored, text, size);
    ck_assert_ptr_nonnull(error);
    assert_contains(error, "cut short");
    sct_stored_free(&stored);
    free(error);
  }
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_loop_test(tests, reports_are_the_same_from_the_file, 0, 60);
  tcase_add_test(tests, attributes_keep_their_types);
  tcase_add_test(tests, only_what_is_required);
  tcase_add_loop_test(tests, a_wrong_profile_gets_the_place_and_the_cause, 0, SCT_LENGTH(wrong));
  tcase_add_test(tests, a_profile_cut_anywhere_is_refused);
}
