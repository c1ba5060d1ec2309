#include "formats/table.h"
#include "made_up_snapshots.h"
#include "scratch_folder.h"
#include "unit.h"

#include <endian.h>

static struct sct_stored stored;
static char *failure;

static void clean_up(void) {
  sct_stored_free(&stored);
  free(failure);
  remove_folder();
}

static const char *read_job(const char *wanted) {
  sct_stored_free(&stored);
  free(failure);
  return failure = sct_read_snapshots(&stored, folder, wanted, NULL);
}

static const char *note_on(const char *start) {
  SCT_EACH (note, stored.profile.notes)
    if (strncmp(note->text, start, strlen(start)) == 0 && !note->ranks) return note->text;
  return NULL;
}

static const struct sct_path *top_path(const char *name) {
  int path = sct_profile_find_path(&stored.profile, 0, -1, name);
  ck_assert_int_ge(path, 0);
  return &stored.profile.paths.at[path];
}

/* Rank r has been in "work" for r + 1 seconds. */
static struct sct_snapshot working(int rank, int size) {
  struct sct_snapshot snapshot = made_up_snapshot(rank, size);
  add_timer(&snapshot, -1, "work", 2, 10 + rank, rank + 1);
  return snapshot;
}

static void write_job(const char *job, int size, double began, const char *batch) {
  for (int rank = 0; rank < size; rank++) {
    struct sct_snapshot snapshot = working(rank, size);
    snapshot.began = began;
    snapshot.profile.run.job = batch;
    write_and_free(folder, job, &snapshot);
  }
}

START_TEST(ranks_are_merged_by_name_and_in_order) {
  for (int rank = 11; rank >= 0; rank--) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 12);
    if (rank % 2) add_timer(&snapshot, -1, "odd", 1, 1, 0);
    add_timer(&snapshot, -1, "work", 2, 10 + rank, rank == 10 ? 4 : 0);
    write_and_free(folder, "a", &snapshot);
  }
  ck_assert_pstr_eq(read_job(NULL), NULL);
  ck_assert(stored.profile.run.ranks == 12 && !stored.profile.run.complete);
  ck_assert_uint_eq(stored.processes.count, 12);
  for (int rank = 0; rank < 12; rank++) ck_assert_int_eq(stored.processes.at[rank].rank, rank);
  const struct sct_path *work = top_path("work"), *odd = top_path("odd");
  ck_assert(work->calls == 24 && work->time.sum == 186 && work->time.max_rank == 11 &&
            work->running);
  ck_assert(odd->calls == 6 && odd->time.count == 6 && !odd->running);
  ck_assert_pstr_eq(note_on("Last seen: rank"), "Last seen: rank 10 in work for 4.00 s.");
  ck_assert(!note_on("Missing") && !note_on("Stale") && !note_on("This is the newest"));
}
END_TEST

START_TEST(missing_stale_and_damaged_ranks_are_named) {
  static const double ages[] = {0, 120, 121, 400, 400, 0};
  for (int rank = 0; rank < 6; rank++) {
    struct sct_snapshot snapshot = working(rank, 10);
    snapshot.taken -= ages[rank];
    if (rank == 4) snapshot.occasion = SCT_ON_END;
    write_and_free(folder, "a", &snapshot);
  }
  write_bytes(folder, "a", 0, SCT_SNAPSHOT_MAGIC "\1 and then it breaks off", 30);
  struct sct_snapshot stranger = working(7, 11);
  write_and_free(folder, "a", &stranger);
  ck_assert_pstr_eq(read_job(NULL), NULL);
  ck_assert_int_eq(stored.profile.run.ranks, 10);
  ck_assert_int_eq(top_path("work")->time.count, 5);
  ck_assert_pstr_eq(
      note_on("Missing"),
      "Missing: ranks 0, 6-9, with no snapshot. The figures are of the other 5 of 10.");
  ck_assert_pstr_eq(note_on("Stale"),
                    "Stale: ranks 2-3, last saved up to 400 s before the newest snapshot.");
  ck_assert_ptr_nonnull(note_on("The ranks' snapshots lie up to 400 s apart"));
  ck_assert_pstr_eq(note_on("2 files"),
                    "2 files were passed over, such as a.0.snapshot: it is cut short or damaged.");
}
END_TEST

START_TEST(the_newest_job_is_taken_unless_another_is_chosen) {
  write_job("aa", 3, 1e9, "4711");
  write_job("bb", 1, 1e9 + 2, NULL);
  write_job("aa-2", 2, 1e9 + 1, "4712");
  ck_assert_pstr_eq(read_job(NULL), NULL);
  ck_assert_uint_eq(stored.processes.count, 1);
  const char *others = note_on("This is the newest of 3 jobs in the folder, bb (model, 1 rank, ");
  ck_assert_ptr_nonnull(others);
  assert_contains(others, "--job: aa-2 (model, 2 ranks, ");
  assert_contains(others, ", batch job 4711).");
  static const struct {
    const char *wanted;
    size_t ranks;
  } choices[] = {{"aa", 3}, {"AA-2", 2}, {"4711", 3}, {"b", 1}, {"a", 2}};
  for (size_t i = 0; i < SCT_LENGTH(choices); i++) {
    ck_assert_pstr_eq(read_job(choices[i].wanted), NULL);
    ck_assert_uint_eq(stored.processes.count, choices[i].ranks);
    ck_assert_ptr_null(note_on("This is the newest"));
  }
  ck_assert_ptr_nonnull(read_job("c"));
  assert_contains(failure, "there is no job 'c' here, only bb (");
}
END_TEST

START_TEST(an_old_job_does_not_stand_in_for_a_damaged_one) {
  write_job("old", 1, 1e9, NULL);
  write_bytes(folder, "new", 0, "", 0);
  ck_assert_ptr_nonnull(read_job(NULL));
  assert_contains(failure, "no snapshot of job new can be read: new.0.snapshot: it is empty");
  assert_contains(failure, "--job: old (");
}
END_TEST

START_TEST(a_newer_version_is_refused_by_name) {
  write_job("a", 3, 1e9, NULL);
  unsigned char bytes[18] = SCT_SNAPSHOT_MAGIC "\3?";
  uint64_t sum = htole64(sct_hash_text((const char *)bytes));
  memcpy(bytes + 10, &sum, sizeof sum);
  write_bytes(folder, "a", 1, bytes, sizeof bytes);
  ck_assert_pstr_eq(read_job(NULL),
                    "a.1.snapshot has snapshot format version 3, and this sct reads "
                    "up to version 2; use a newer sct");
}
END_TEST

START_TEST(default_communicators_stay_apart) {
  for (int rank = 0; rank < 3; rank++) {
    struct sct_snapshot snapshot = working(rank, 3);
    struct sct_context *context = snapshot.profile.contexts.at;
    context->name = rank ? "ocean" : "air";
    context->group = rank ? 1 : 0;
    context->size = rank ? 2 : 1;
    snapshot.process.memberships.at->rank = rank - context->group;
    write_and_free(folder, "a", &snapshot);
  }
  ck_assert_pstr_eq(read_job(NULL), NULL);
  ck_assert_int_eq(sct_profile_find_context(&stored.profile, "ocean", 1), 1);
  ck_assert(top_path("work")->time.sum == 10);
  ck_assert(
      stored.profile.paths.at[sct_profile_find_path(&stored.profile, 1, -1, "work")].time.sum ==
      23);
}
END_TEST

START_TEST(an_empty_folder_says_how_to_fill_it) {
  ck_assert_ptr_nonnull(read_job(NULL));
  assert_contains(failure, "holds no snapshots");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, make_folder, clean_up);
  tcase_add_test(tests, ranks_are_merged_by_name_and_in_order);
  tcase_add_test(tests, missing_stale_and_damaged_ranks_are_named);
  tcase_add_test(tests, the_newest_job_is_taken_unless_another_is_chosen);
  tcase_add_test(tests, an_old_job_does_not_stand_in_for_a_damaged_one);
  tcase_add_test(tests, a_newer_version_is_refused_by_name);
  tcase_add_test(tests, default_communicators_stay_apart);
  tcase_add_test(tests, an_empty_folder_says_how_to_fill_it);
}
