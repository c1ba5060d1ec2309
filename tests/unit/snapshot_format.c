#include "formats/snapshot/file.h"
#include "made_up_snapshots.h"
#include "session/snapshots/store.h"
#include "unit.h"

#include <string.h>

static sct_bytes encoded(void) {
  struct sct_snapshot snapshot = made_up_snapshot(3, 4);
  snapshot.occasion = SCT_ON_SIGXCPU;
  int total = add_timer(&snapshot, -1, "total", 1, 900, 900)->path;
  add_timer(&snapshot, total, "halo", 7, 320.5, 312);
  *SCT_PUSH(snapshot.gains) = (struct sct_gain){"halo", 59.5, 2};
  sct_bytes bytes = {0};
  sct_snapshot_encode(&bytes, &snapshot);
  sct_snapshot_free(&snapshot);
  return bytes;
}

static const char *fault_of(const sct_bytes *bytes, size_t size) {
  struct sct_snapshot snapshot = sct_snapshot_empty();
  int version;
  const char *fault = sct_snapshot_decode(bytes->at, size, &snapshot, &version);
  ck_assert_int_le(version, SCT_SNAPSHOT_VERSION);
  sct_snapshot_free(&snapshot);
  return fault;
}

START_TEST(a_snapshot_reads_back) {
  sct_bytes bytes = encoded();
  struct sct_snapshot snapshot = sct_snapshot_empty();
  int version;
  ck_assert_pstr_eq(sct_snapshot_decode(bytes.at, bytes.count, &snapshot, &version), NULL);
  ck_assert_int_eq(version, 2);
  ck_assert_int_eq(snapshot.occasion, SCT_ON_SIGXCPU);
  ck_assert(snapshot.began == 1e9 && snapshot.taken == 1e9 + 1000);
  ck_assert(snapshot.interval == 60 && snapshot.window == 60);
  ck_assert_uint_eq(snapshot.gains.count, 1);
  ck_assert_str_eq(snapshot.gains.at->name, "halo");
  ck_assert(snapshot.gains.at->self == 59.5 && snapshot.gains.at->calls == 2);
  ck_assert(snapshot.process.rank == 3 && snapshot.profile.run.ranks == 4);
  const struct sct_row *row = &snapshot.process.rows.at[1];
  ck_assert_str_eq(snapshot.profile.paths.at[row->path].name, "halo");
  ck_assert(row->calls == 7 && row->time == 320.5 && row->running && row->running_for == 312);
  sct_snapshot_free(&snapshot);
  free(bytes.at);
}
END_TEST

START_TEST(every_cut_and_every_flipped_bit_is_noticed) {
  sct_bytes bytes = encoded();
  ck_assert_pstr_eq(fault_of(&bytes, 0), "it is empty");
  for (size_t size = 1; size < bytes.count; size++)
    ck_assert_pstr_eq(fault_of(&bytes, size), "it is cut short or damaged");
  for (size_t bit = 0; bit < 8 * bytes.count; bit++) {
    bytes.at[bit / 8] ^= 1U << bit % 8;
    ck_assert_pstr_eq(fault_of(&bytes, bytes.count),
                      bit < 64 ? "it is not a snapshot" : "it is cut short or damaged");
    bytes.at[bit / 8] ^= 1U << bit % 8;
  }
  free(bytes.at);
}
END_TEST

/* Makes the bytes those of a release that calls a field or a metric otherwise. */
static void rename_key(sct_bytes *bytes, const char *key) {
  char *found = memmem(bytes->at, bytes->count, key, strlen(key) + 1);
  ck_assert_ptr_nonnull(found);
  *found = 'X';
}

START_TEST(unknown_fields_are_skipped_and_unknown_metrics_kept) {
  struct sct_snapshot written = made_up_snapshot(3, 4), read = sct_snapshot_empty();
  struct sct_row *total = add_timer(&written, -1, "total", 1, 900, 900);
  *SCT_PUSH(total->values) = sct_value_of(SCT_IDEAL_WAIT, 7);
  *SCT_PUSH(written.gains) = (struct sct_gain){"total", 59.5, 2};
  sct_bytes bytes = {0};
  sct_pack_snapshot(&bytes, &written);
  rename_key(&bytes, "running_for");
  rename_key(&bytes, "gains");
  rename_key(&bytes, "ideal_wait");
  ck_assert(sct_unpack_snapshot(bytes.at, bytes.count, &read));
  const struct sct_row *row = read.process.rows.at;
  ck_assert(row->time == 900 && row->running_for == 0 && read.gains.count == 0);
  ck_assert_str_eq(sct_metric_of(&read.profile, row->values.at->metric)->name, "Xdeal_wait");
  ck_assert(row->values.at->amount == 7);
  sct_snapshot_free(&written);
  sct_snapshot_free(&read);
  free(bytes.at);
}
END_TEST

START_TEST(a_rank_outside_its_job_is_refused) {
  struct sct_snapshot snapshot = made_up_snapshot(4, 4);
  sct_bytes bytes = {0};
  sct_snapshot_encode(&bytes, &snapshot);
  ck_assert_ptr_nonnull(fault_of(&bytes, bytes.count));
  sct_snapshot_free(&snapshot);
  free(bytes.at);
}
END_TEST

START_TEST(only_our_file_names_are_taken) {
  struct sct_snapshot_name name;
  ck_assert(sct_snapshot_parse_name("0a1b-2.1023.snapshot", &name));
  ck_assert_str_eq(name.job, "0a1b-2");
  ck_assert_int_eq(name.rank, 1023);
  static const char *const others[] = {"a.1.snapshot.77-0.part",
                                       "._a.1.snapshot",
                                       "a.1 (copy).snapshot",
                                       "a.01.snapshot",
                                       "a.-1.snapshot",
                                       "a.snapshot",
                                       "a.16777216.snapshot",
                                       "a.99999999999.snapshot",
                                       ".1.snapshot",
                                       "a.1.snapshot~",
                                       "a"};
  for (size_t i = 0; i < SCT_LENGTH(others); i++)
    ck_assert_msg(!sct_snapshot_parse_name(others[i], &name), "%s", others[i]);
}
END_TEST

static void assert_gain(const struct sct_gain *gain, const char *name, double self, int calls) {
  ck_assert_str_eq(gain->name, name);
  assert_near(gain->self, self);
  ck_assert_int_eq(gain->calls, calls);
}

START_TEST(gains_are_what_came_since_the_last_snapshot) {
  struct sct_name_totals start = {0}, first = {0}, second = {0};
  struct sct_snapshot snapshot = made_up_snapshot(0, 1);
  int total = add_timer(&snapshot, -1, "total", 1, 1000, 1000)->path;
  add_timer(&snapshot, total, "setup", 1, 100, 0);
  add_timer(&snapshot, total, "halo", 10, 200, 0);
  add_timer(&snapshot, -1, "reset", 50, 40, 0);
  sct_snapshot_set_gains(&snapshot, &start, &first);
  assert_near(snapshot.window, 1000);
  ck_assert_uint_eq(snapshot.gains.count, 4);
  assert_gain(&snapshot.gains.at[0], "total", 700, 1);
  sct_snapshot_free(&snapshot);

  snapshot = made_up_snapshot(0, 1);
  snapshot.process.elapsed = 1060;
  total = add_timer(&snapshot, -1, "total", 1, 1060, 1060)->path;
  int setup = add_timer(&snapshot, total, "setup", 1, 100, 0)->path;
  add_timer(&snapshot, total, "halo", 13, 245, 0);
  add_timer(&snapshot, setup, "halo", 1, 0, 0);
  add_timer(&snapshot, -1, "reset", 2, 3, 0);
  sct_snapshot_set_gains(&snapshot, &first, &second);
  assert_near(snapshot.window, 60);
  ck_assert_uint_eq(snapshot.gains.count, 3);
  assert_gain(&snapshot.gains.at[0], "total", 15, 0);
  assert_gain(&snapshot.gains.at[1], "halo", 45, 4);
  assert_gain(&snapshot.gains.at[2], "reset", 3, 2);
  sct_snapshot_free(&snapshot);
  sct_name_totals_free(&first);
  sct_name_totals_free(&second);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_snapshot_reads_back);
  tcase_add_test(tests, every_cut_and_every_flipped_bit_is_noticed);
  tcase_add_test(tests, unknown_fields_are_skipped_and_unknown_metrics_kept);
  tcase_add_test(tests, a_rank_outside_its_job_is_refused);
  tcase_add_test(tests, only_our_file_names_are_taken);
  tcase_add_test(tests, gains_are_what_came_since_the_last_snapshot);
}
