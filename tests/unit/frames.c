/* The bounds on trees of call stacks: in a thread, and as ranks are merged. */
#include "profile/frames.h"
#include "core/sampling/stacks.h"
#include "unit.h"

#include <string.h>

START_TEST(a_full_recorder_keeps_its_totals_and_takes_a_late_hot_stack) {
  static struct sct_stack_recorder recorder;
  enum { STACKS = 20000, DEPTH = 8, HOT = 1 << 30 };
  ck_assert(sct_tallies_reserve(&recorder.frames, SCT_STACK_TALLIES));
  recorder.stack.count = DEPTH;
  const struct sct_tally *tally = NULL;
  for (uintptr_t i = 0; i < (uintptr_t)2 * STACKS; i++) {
    for (uintptr_t depth = 0; depth < DEPTH; depth++)
      recorder.stack.frames[depth].address =
          depth == DEPTH - 1 ? 1 : (i < STACKS ? i : HOT) + depth;
    tally = sct_stacks_tally(&recorder, NULL);
    if (!tally) ck_abort_msg("stack %d has no tally", (int)i);
  }
  ck_assert_int_le(recorder.frames.count, SCT_STACK_TALLIES);
  ck_assert((uintptr_t)tally->key.place == HOT);
}
END_TEST

static void add(sct_frames *frames, int parent, uint64_t offset, double seconds, int rank) {
  *SCT_PUSH(*frames) =
      (struct sct_frame){parent, .code = {"/app", .offset = offset}, .computing = seconds,
                         .time = sct_ranking_of(seconds, rank)};
}

START_TEST(merging_folds_the_cold_and_keeps_what_is_long_on_one_rank) {
  enum { RANKS = 64, LEAVES = 100, SLOW = 50 };
  sct_frames all = {0};
  for (int rank = 0; rank < RANKS; rank++) {
    sct_frames own = {0};
    add(&own, -1, 0, rank == SLOW ? 3 : 1, rank);
    for (int i = 1; i <= LEAVES; i++) add(&own, 0, (uint64_t)rank * LEAVES + i, 0.01, rank);
    if (rank == SLOW) add(&own, 0, 1 << 20, 2, rank);
    sct_frames_merge(&all, &own);
    sct_frames_trim((sct_frame_trees){(sct_frames *[]){&all}, 1, 1});
    ck_assert_uint_le(all.count, SCT_MOST_FRAMES_KEPT);
    free(own.at);
  }
  sct_frames_sort(&all);
  ck_assert_uint_eq(all.count, SCT_MOST_FRAMES_KEPT);
  assert_near(all.at[0].computing, RANKS + 2);
  ck_assert(all.at[0].time.all.count == RANKS && all.at[0].time.all.max_rank == SLOW);
  ck_assert(all.at[1].code.offset == 1 << 20 && all.at[1].parent == 0);
  free(all.at);
}
END_TEST

START_TEST(a_frame_whose_parent_cannot_be_is_left_out) {
  sct_frames damaged = {0}, merged = {0};
  add(&damaged, -1, 1, 1, 0);
  add(&damaged, 2, 2, 1, 0);
  add(&damaged, 1, 3, 1, 0);
  add(&damaged, 0, 4, 1, 0);
  sct_frames_merge(&merged, &damaged);
  ck_assert(merged.count == 2 && merged.at[1].code.offset == 4 && merged.at[1].parent == 0);
  free(damaged.at);
  free(merged.at);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_full_recorder_keeps_its_totals_and_takes_a_late_hot_stack);
  tcase_add_test(tests, merging_folds_the_cold_and_keeps_what_is_long_on_one_rank);
  tcase_add_test(tests, a_frame_whose_parent_cannot_be_is_left_out);
}
