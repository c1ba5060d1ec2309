#include "core/sampling/sampling.h"
#include "unit.h"

START_TEST(a_full_store_loses_no_sample) {
  enum { ADDRESSES = 2 * SCT_SAMPLE_TALLIES, SLOTS = 2000 };
  static struct sct_slot slots[SLOTS];
  static struct sct_tallies samples;
  ck_assert(sct_tallies_reserve(&samples, SCT_SAMPLE_TALLIES));
  for (uintptr_t i = 0; i < ADDRESSES; i++)
    sct_sampling_tally(&samples, i + 1, 0, &slots[i % SLOTS], 3);
  sct_sampling_tally(&samples, 1, 0, &slots[0], 1);
  ck_assert_int_eq(samples.count, SCT_SAMPLE_TALLIES);
  assert_near(sct_tally_sum(samples.first, SCT_COUNT), 2);
  assert_near(sct_tally_sum(samples.first, SCT_AMOUNT), 4);
  const struct sct_tally *last = samples.last;
  ck_assert(!last->key.place && !last->key.slot && !last[-1].key.place && last[-1].key.slot);
  double count = 0, periods = 0;
  SCT_EACH_TALLY (tally, store) {
    count += sct_tally_sum(tally, SCT_COUNT);
    periods += sct_tally_sum(tally, SCT_AMOUNT);
  }
  assert_near(count, ADDRESSES + 1);
  assert_near(periods, 3 * ADDRESSES + 1);
  sct_tallies_clear();
  sct_sampling_tally(&samples, 1, 0, &slots[0], 1);
  ck_assert_int_eq(samples.count, 1);
  assert_near(sct_tally_sum(samples.first, SCT_AMOUNT), 1);
}
END_TEST

START_TEST(a_store_that_grows_finds_its_tallies_again) {
  static struct sct_slot slots[5000];
  static struct sct_tallies bookings;
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < SCT_LENGTH(slots); i++)
      sct_tallies_book(&bookings, &slots[i], SCT_UNLISTED_TIME, (double)i);
  ck_assert_int_eq(bookings.count, SCT_LENGTH(slots));
  slots[7].timer = 1;
  sct_tallies_reset(1);
  for (const struct sct_tally *tally = bookings.first; tally; tally = tally->next) {
    long i = tally->key.slot - slots;
    assert_near(sct_tally_sum(tally, SCT_AMOUNT), i == 7 ? 0 : 2.0 * (double)i);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_full_store_loses_no_sample);
  tcase_add_test(tests, a_store_that_grows_finds_its_tallies_again);
}
