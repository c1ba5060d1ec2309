/* A profile's timeline and its critical path, also where the file is damaged. */
#include "analysis/timeline/timeline.h"
#include "unit.h"

#include <math.h>

static struct sct_profile profile = {.run.ranks = 100, .replayed.windows = 1};

static void add_call(int rank, const char *operation, double begin, double end) {
  *SCT_PUSH(profile.replayed.bars) = (struct sct_bar){rank, 1, "step", operation, begin, end};
}

static void add_arrow(int from, int to, double sent, double received, bool awaited) {
  *SCT_PUSH(profile.replayed.arrows) = (struct sct_arrow){from, to, sent, received, awaited};
}

/* `expected` has "rank:begin-end " for each leg. */
static void assert_path(const char *expected) {
  struct sct_timeline timeline = sct_timeline_of(&profile);
  sct_legs path = sct_critical_path_of(&timeline);
  char *text = sct_copy("");
  SCT_EACH (leg, path) {
    sct_append(&text, "%d:%g-%g ", leg->rank, leg->begin, leg->end);
    ck_assert((leg->arrow < 0) == (leg == path.at));
    if (leg == path.at) continue;
    const struct sct_arrow *arrow = &timeline.arrows.at[leg->arrow];
    ck_assert(arrow->from == leg[-1].rank && arrow->sent == leg[-1].end);
    ck_assert(arrow->to == leg->rank && arrow->received == leg->begin);
  }
  ck_assert_str_eq(text, expected);
  free(text);
  free(path.at);
  sct_timeline_free(&timeline);
}

START_TEST(it_follows_the_latest_awaited_arrow_back_from_the_last_rank) {
  for (int rank = 0; rank < 3; rank++) add_call(rank, NULL, 1, rank == 1 ? 20 : 19);
  add_arrow(2, 1, 14, 15, true);
  add_arrow(0, 1, 16, 17, false);
  add_arrow(0, 1, 11, 12, true); /* while the path is on rank 2 */
  add_arrow(0, 2, 17, 18, true); /* after the path has left rank 2 */
  add_arrow(1, 2, 5, 7, true);
  assert_path("1:1-5 2:7-14 1:15-20 ");
  struct sct_timeline timeline = sct_timeline_of(&profile);
  sct_legs path = sct_critical_path_of(&timeline);
  assert_near(sct_time_on_path(&path, 0), 0);
  assert_near(sct_time_on_path(&path, 1), 9);
  assert_near(sct_time_on_path(&path, 2), 7);
  free(path.at);
  sct_timeline_free(&timeline);
}
END_TEST

START_TEST(of_ranks_that_end_together_it_takes_the_one_that_worked_longest) {
  for (int rank = 0; rank < 3; rank++) add_call(rank, NULL, 0, 10);
  add_call(0, "MPI_Barrier", 4, 10);
  add_call(1, "MPI_Barrier", 8, 10);
  assert_path("2:0-10 ");
  add_call(2, "MPI_Barrier", 6, 10);
  assert_path("1:0-10 ");
}
END_TEST

START_TEST(it_follows_arrows_of_one_moment_and_leaves_their_cycle) {
  for (int rank = 0; rank < 3; rank++) add_call(rank, NULL, 0, rank ? 9 : 10);
  add_arrow(1, 0, 5, 5, true);
  add_arrow(2, 1, 5, 5, true);
  assert_path("2:0-5 1:5-5 0:5-10 ");
  add_arrow(0, 2, 5, 5, true);
  assert_path("0:0-5 2:5-5 1:5-5 0:5-10 ");
}
END_TEST

START_TEST(what_cannot_be_is_left_out) {
  add_call(0, NULL, 0, 10);
  add_call(1, NULL, 0, 9);
  add_call(profile.run.ranks, NULL, 0, 11);
  add_call(1, NULL, 13, 12);
  add_call(1, NULL, 0, INFINITY);
  add_arrow(1, 0, 1, 2, true);
  add_arrow(7, 0, 3, 4, true);
  add_arrow(0, 0, 4, 5, true);
  add_arrow(1, 0, 7, 6, true);
  add_arrow(1, 0, NAN, 8, true);
  assert_path("1:0-1 0:2-10 ");
}
END_TEST

START_TEST(huge_lists_are_cut) {
  enum { MANY = 10 * SCT_MOST_ARROWS };
  for (int i = 0; i < MANY; i++) {
    add_call(i % 20, NULL, 0, MANY);
    add_arrow(i % 2, 1 - i % 2, i, i + 1, true);
  }
  struct sct_timeline timeline = sct_timeline_of(&profile);
  sct_legs path = sct_critical_path_of(&timeline);
  ck_assert_uint_eq(timeline.lanes.count, SCT_MOST_LANES);
  SCT_EACH (lane, timeline.lanes) ck_assert_uint_eq(lane->bars.count, SCT_MOST_BARS_OF_LANE);
  ck_assert_uint_eq(timeline.arrows.count, SCT_MOST_ARROWS);
  ck_assert_uint_eq(path.count, SCT_MOST_ARROWS + 1);
  free(path.at);
  sct_timeline_free(&timeline);
}
END_TEST

START_TEST(there_is_none_without_calls_or_a_replay_or_in_a_narrowed_view) {
  assert_path("");
  add_call(0, NULL, 0, 1);
  assert_path("0:0-1 ");
  profile.run.narrowed = "--ranks 0";
  assert_path("");
  profile.run.narrowed = NULL;
  profile.replayed.windows = 0;
  assert_path("");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, it_follows_the_latest_awaited_arrow_back_from_the_last_rank);
  tcase_add_test(tests, of_ranks_that_end_together_it_takes_the_one_that_worked_longest);
  tcase_add_test(tests, it_follows_arrows_of_one_moment_and_leaves_their_cycle);
  tcase_add_test(tests, what_cannot_be_is_left_out);
  tcase_add_test(tests, huge_lists_are_cut);
  tcase_add_test(tests, there_is_none_without_calls_or_a_replay_or_in_a_narrowed_view);
}
