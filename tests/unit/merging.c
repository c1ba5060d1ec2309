/* Merging gives one result in any order, also through packed messages. */
#include "profile/pack.h"
#include "random_job.h"
#include "scripted.h"

enum { RANKS = 10 };

static void merge_packed(struct sct_stored *into, struct sct_stored *from) {
  sct_bytes bytes = {0};
  struct sct_profile unpacked = sct_profile_empty();
  sct_pack(&bytes, &from->profile, NULL);
  ck_assert(sct_unpack(bytes.at, bytes.count, &unpacked, NULL));
  sct_profile_merge(&into->profile, &unpacked);
  sct_profile_free(&unpacked);
  sct_stored_free(from);
  free(bytes.at);
}

/* An `order` of 0 merges rank by rank; any other picks pairs at random. */
static char *merged_text(unsigned long seed, unsigned long order) {
  struct sct_choices choices = random_choices(&seed);
  choices.rank = SCT_REDUCED;
  struct sct_stored ranks[RANKS];
  for (int rank = 0; rank < RANKS; rank++) ranks[rank] = random_rank(&seed, rank, RANKS, choices);
  for (int left = RANKS, shuffled = order != 0; left > 1; left--) {
    int from = shuffled ? random_below(&order, left) : 1;
    struct sct_stored taken = ranks[from];
    memmove(&ranks[from], &ranks[from + 1], (size_t)(left - from - 1) * sizeof taken);
    merge_packed(&ranks[shuffled ? random_below(&order, left - 1) : 0], &taken);
  }
  char *table = sct_copy(written(ranks, "classic"));
  const char *json = written(ranks, "json"), *timers = strstr(json, "\n \"timers\"");
  char *text = sct_format("%s%.*s", table, (int)(strstr(json, "\n \"reduced\"") - timers), timers);
  sct_stored_free(ranks);
  free(table);
  return text;
}

START_TEST(any_order_gives_the_same_profile) {
  char *expected = merged_text((unsigned long)_i, 0);
  assert_contains(expected, "\"MPI_Wait\"");
  for (unsigned long order = 1; order <= 5; order++)
    assert_same_text(sct_copy(expected), merged_text((unsigned long)_i, order));
  free(expected);
}

START_TEST(a_cut_message_is_refused) {
  unsigned long seed = 3;
  struct sct_stored own = random_rank(&seed, 1, 2, random_choices(&seed));
  sct_bytes bytes = {0};
  sct_pack(&bytes, &own.profile, _i ? own.processes.at : NULL);
  for (size_t size = 0; size <= bytes.count; size++) {
    struct sct_stored read = {.profile = sct_profile_empty()};
    ck_assert(sct_unpack(bytes.at, size, &read.profile, _i ? SCT_PUSH(read.processes) : NULL) ==
              (size == bytes.count));
    sct_stored_free(&read);
  }
  sct_stored_free(&own);
  free(bytes.at);
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, any_order_gives_the_same_profile, 0, 30);
  tcase_add_loop_test(tests, a_cut_message_is_refused, 0, 2);
}
