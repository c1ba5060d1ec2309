#include "core/sampling/samples.h"

#include "unit.h"

START_TEST(a_full_table_loses_no_sample) {
  enum { ADDRESSES = 2 * SCT_SAMPLE_ENTRIES, SLOTS = 2000 };
  static struct sct_slot slots[SLOTS];
  static struct sct_samples samples_of_thread;
  struct sct_samples *table = &samples_of_thread;
  for (uintptr_t i = 0; i < ADDRESSES; i++) sct_samples_add(table, i + 1, &slots[i % SLOTS], 3);
  sct_samples_add(table, 1, &slots[0], 1);
  ck_assert_int_eq(table->count, SCT_SAMPLE_ENTRIES);
  ck_assert_uint_eq(table->entries[0].all.samples, 2);
  ck_assert_uint_eq(table->entries[0].all.periods, 4);
  const struct sct_sample_entry *last = &table->entries[SCT_SAMPLE_ENTRIES - 1];
  ck_assert(!last->address && !last->slot && !last[-1].address && last[-1].slot);
  unsigned samples = 0, periods = 0;
  for (int i = 0; i < table->count; i++) {
    samples += table->entries[i].all.samples;
    periods += table->entries[i].all.periods;
  }
  ck_assert_uint_eq(samples, ADDRESSES + 1);
  ck_assert_uint_eq(periods, 3 * ADDRESSES + 1);
  sct_samples_clear(table);
  sct_samples_add(table, 1, &slots[0], 1);
  ck_assert_int_eq(table->count, 1);
  ck_assert_uint_eq(table->entries[0].all.periods, 1);
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, a_full_table_loses_no_sample); }
