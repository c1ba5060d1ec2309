#include "formats/snapshot/job.h"
#include "made_up_snapshots.h"
#include "unit.h"

static struct sct_job_state state;
static char *text;

static void clean_up(void) {
  sct_job_state_free(&state);
  free(text);
}

static void add(struct sct_snapshot *snapshot) {
  sct_job_state_add(&state, snapshot);
  sct_snapshot_free(snapshot);
}

static const char *screen(double age, size_t groups) {
  size_t size;
  free(text);
  FILE *out = open_memstream(&text, &size);
  sct_job_state_sort(&state);
  sct_print_screen(out, &(struct sct_snapshot_job){.name = "a1", .state = state}, 1e9 + 1000 + age,
                   groups, 9);
  fclose(out);
  return text;
}

START_TEST(the_rank_that_holds_up_the_others_stands_out) {
  for (int rank = 0; rank < 1024; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 1024);
    const char *name = rank == 77 ? "radiation" : "halo";
    int total = add_timer(&snapshot, -1, "total", 1, 1000, 1000)->path;
    int step = add_timer(&snapshot, total, "step", 9, 900, 315)->path;
    add_timer(&snapshot, step, "finished", 9, 100, 0);
    add_timer(&snapshot, step, name, 9, 400, 312);
    *SCT_PUSH(snapshot.gains) = (struct sct_gain){name, rank == 5 ? 60 : 45, 120};
    add(&snapshot);
  }
  ck_assert_str_eq(
      screen(2, 9),
      "model, job a1: 1,024 of 1,024 ranks, 1000 s into the run. The newest snapshot is "
      "2.00 s old.\n"
      "\n"
      "1,023 ranks in halo for 312 s, within total > step (ranks 0-76, 78-1023)\n"
      "rank 77 in radiation for 312 s, within total > step\n"
      "\n"
      "Where the last 60.0 s went (without the timers inside):\n"
      "\n"
      "timer       mean    most  on rank  ranks  calls/s\n"
      "halo       75.0%  100.0%        5  1,023        2\n"
      "radiation   0.1%   75.0%       77      1        2\n");
  assert_contains(screen(200, 9), "stale: the job was killed");
}
END_TEST

START_TEST(without_nesting_the_last_to_start_is_innermost) {
  struct sct_snapshot snapshot = made_up_snapshot(0, 1);
  add_timer(&snapshot, -1, "step", 3, 50, 20);
  add_timer(&snapshot, -1, "a|b\033[2J", 3, 900, 5);
  add_timer(&snapshot, -1, "total", 1, 60, 60);
  add(&snapshot);
  assert_contains(screen(0, 9), "\nrank 0 in a\\x7cb\\x1b[2J for 5.00 s, within total > step\n");
}
END_TEST

START_TEST(threads_show_each_of_their_timers_once) {
  for (int rank = 0; rank < 2; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 2);
    add_timer(&snapshot, -1, "step", 1, 50, 50);
    for (int thread = 0; thread < 3; thread++)
      add_timer(&snapshot, -1, thread == rank ? "lock" : "kernel", 1, 9, 7 + rank + thread)
          ->thread = thread;
    add(&snapshot);
  }
  assert_contains(screen(0, 9),
                  "\n2 ranks in kernel and lock for 7.00 s to 8.00 s, within step (ranks 0-1)\n");
}
END_TEST

START_TEST(a_thread_beside_the_main_one_hides_nothing) {
  struct sct_snapshot snapshot = made_up_snapshot(0, 1);
  add_timer(&snapshot, -1, "halo", 1, 50, 50);
  add_timer(&snapshot, -1, "output", 1, 9, 9)->thread = 1;
  add(&snapshot);
  assert_contains(screen(0, 9), "\nrank 0 in halo and output for 9.00 s\n");
}
END_TEST

START_TEST(ends_and_signals_are_told_apart) {
  static const int occasions[] = {SCT_ON_END, SCT_ON_TIME, SCT_ON_SIGTERM};
  for (int rank = 0; rank < 3; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 3);
    snapshot.occasion = occasions[rank];
    add_timer(&snapshot, -1, "work", 1, 3, rank == 2 ? 3 : 0);
    add(&snapshot);
  }
  assert_contains(screen(0, 9),
                  "\nrank 0 ended\nrank 1 in no timer\nrank 2 got SIGTERM in work for 3.00 s\n");
}
END_TEST

START_TEST(ranks_that_wait_in_mpi_are_told_apart) {
  for (int rank = 0; rank < 4; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 4);
    snapshot.in_mpi = rank % 2 ? 0 : 30;
    if (rank < 2) add_timer(&snapshot, -1, "step", 1, 50, 50);
    add(&snapshot);
  }
  assert_contains(screen(0, 9),
                  "\nrank 0 in step for 50.0 s, in an MPI call\nrank 1 in step for 50.0 s\n"
                  "rank 2 in an MPI call for 30.0 s\nrank 3 in no timer\n");
}
END_TEST

START_TEST(of_many_groups_the_largest_and_the_smallest_stay) {
  static const char *const names[] = {"a", "a", "a", "b", "b", "c", "c", "d", "e"};
  for (int rank = 0; rank < 9; rank++) {
    struct sct_snapshot snapshot = made_up_snapshot(rank, 9);
    add_timer(&snapshot, -1, names[rank], 1, 1, 1);
    add(&snapshot);
  }
  assert_contains(screen(0, 3), "\n3 ranks in a for 1.00 s (ranks 0-2)\n5 ranks in 3 other places\n"
                                "rank 8 in e for 1.00 s\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, NULL, clean_up);
  tcase_add_test(tests, the_rank_that_holds_up_the_others_stands_out);
  tcase_add_test(tests, without_nesting_the_last_to_start_is_innermost);
  tcase_add_test(tests, threads_show_each_of_their_timers_once);
  tcase_add_test(tests, a_thread_beside_the_main_one_hides_nothing);
  tcase_add_test(tests, ends_and_signals_are_told_apart);
  tcase_add_test(tests, ranks_that_wait_in_mpi_are_told_apart);
  tcase_add_test(tests, of_many_groups_the_largest_and_the_smallest_stay);
}
