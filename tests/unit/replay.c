/* The log and the replay, on rings of ranks that run in one process on the scripted clock. */
#include "replay_in_process.h"
#include "scripted.h"

#include "analysis/diagnosis/diagnosis.h"
#include "core/runtimes/call_log.h"
#include "hooks/hooks.h"

#include <limits.h>
#include <math.h>

enum { MOST_RANKS = 300, SLOW_RANK = 1, SMALL_LOG = 128 << 10, USUAL_LOG = 4 << 20 };
static const double WORK = 1e-3, MORE = 1e-3, LATENCY = 50e-6, RADIATION = 0.1;

/* In each step one rank works longer, and then all exchange. So a step takes the same on all. */
struct ring {
  int ranks, steps;
  size_t log_bytes;
  void (*exchange)(const struct ring *ring, int rank, int step);
  int chatty_rank, rank_without_log; /* or 0 */
  int calls_after;                   /* further exchanges in each step, at which nobody waits */
  double offset;                     /* by which the odd ranks' logs begin earlier */
  long letters_in_time;
  int even_steps;      /* at the start, in which no rank is slow */
  int radiation_every; /* in so many steps, a rank takes its turn at being slow there */
};

static long allocations_left = LONG_MAX;
void *__real_calloc(size_t count, size_t size);  /* NOLINT(bugprone-reserved-identifier) */
void *__wrap_calloc(size_t count, size_t size);  /* NOLINT(bugprone-reserved-identifier) */
void *__wrap_calloc(size_t count, size_t size) { /* NOLINT(bugprone-reserved-identifier) */
  return replay_is_running && allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

static void reduce(const struct ring *ring, int rank, int step) {
  static int members[MOST_RANKS];
  for (int i = 0; i < ring->ranks; i++) members[i] = i;
  (void)rank, (void)step;
  log_collective(members, ring->ranks);
}

/* Each rank also sends on a message that is received three steps later, with the same tag as all
 * such. So some are always in flight. */
static void hear_from_slow_rank(const struct ring *ring, int rank, int step) {
  for (int other = 0; other < ring->ranks; other++) {
    if (other != rank) log_send(other, 1 + step, SCT_SEND_NEVER_WAITS);
    if (other != rank) log_send(other, 0, SCT_SEND_NEVER_WAITS);
    if (other != rank && step >= 3) log_receive(other, 0);
    if (other != rank) log_receive(other, 1 + step);
  }
}

/* One rank sends, and works twice as long in every second step as the others and not at all
 * between. They receive three steps later, and so never wait. */
static void lag_behind(const struct ring *ring, int rank, int step) {
  if (rank != SLOW_RANK && step >= 3) log_receive(SLOW_RANK, 0);
  for (int other = 0; other < ring->ranks && rank == SLOW_RANK; other++)
    if (other != rank) log_send(other, 0, SCT_SEND_NEVER_WAITS);
}

static void call_mpi(const struct ring *ring, int rank, int step, double seconds,
                     void (*exchange)(const struct ring *, int, int)) {
  static const struct sct_operation_type type = {"MPI_Waitall", "wait", "mpi", SCT_STATE_MPI};
  enum sct_thread_state previous = sct_hooks()->calls.enter(SCT_STATE_MPI);
  work(seconds);
  if (exchange) exchange(ring, rank, step);
  sct_hooks()->calls.leave_call(previous, &type, 0, ring->ranks, NULL);
}

static void send_large(const struct ring *ring, int rank, int step) {
  log_send((rank + 1) % ring->ranks, step, 16);
}

static void receive_large(const struct ring *ring, int rank, int step) {
  log_receive((rank + 1) % ring->ranks, step);
}

static void radiate(const struct ring *ring, int rank, int turn) {
  bool is_slow = rank == turn % ring->ranks;
  timed(sct_timer("radiation"), WORK + is_slow * RADIATION);
  call_mpi(ring, rank, turn, LATENCY + !is_slow * RADIATION, reduce);
}

static void run_rank(const struct ring *ring, int rank) {
  sct_hooks()->program.begin(true, false);
  log_as_rank(rank, ring->ranks, rank && rank == ring->rank_without_log ? 0 : ring->log_bytes);
  work(rank % 2 * ring->offset);
  int timer = sct_new_timer("work"), chatter = sct_new_timer("chatter");
  for (int step = 0; step < ring->steps; step++) {
    bool lags = ring->exchange == lag_behind;
    double more = step < ring->even_steps ? 0 : MORE;
    timed(timer, rank != SLOW_RANK ? WORK : lags ? step % 2 * 2 * WORK : WORK + more);
    for (int i = 0; rank && rank == ring->chatty_rank && i < 10; i++) timed(chatter, 0);
    /* MPI takes a while to buffer it. */
    if (ring->exchange == receive_large) call_mpi(ring, rank, step, LATENCY, send_large);
    call_mpi(ring, rank, step, rank == SLOW_RANK || lags ? LATENCY : more + LATENCY,
             ring->exchange);
    for (int i = 0; i < ring->calls_after; i++)
      call_mpi(ring, rank, step, 3e-4 / ring->calls_after, reduce);
    if (ring->radiation_every && step % ring->radiation_every == ring->radiation_every / 2)
      radiate(ring, rank, step / ring->radiation_every);
    ck_assert_uint_le((size_t)sct_call_log.shared.count * sizeof *sct_call_log.shared.entries,
                      ring->log_bytes);
  }
  sct_hooks()->program.end();
}

static struct sct_profile profile_of(struct ring ring) {
  static struct replayed_rank ranks[MOST_RANKS];
  setenv("SCT_SAMPLE", "0", 1);
  for (int rank = 0; rank < ring.ranks; rank++) {
    run_rank(&ring, rank);
    capture_rank(&ranks[rank], 0);
    ranks[rank].process.values.count = 0; /* they are of the real machine */
    ranks[rank].process.host = sct_intern(&ranks[rank].profile, rank % 2 ? "odd" : "even");
    sct_hooks()->program.detach();
  }
  return replay_ranks(ranks, ring.ranks, ring.letters_in_time ? ring.letters_in_time : LONG_MAX);
}

static double transfer_of(const struct sct_profile *profile) {
  const struct sct_pop_inputs *inputs = &profile->paths.at[sct_profile_program(profile)].pop_inputs;
  return inputs->elapsed - inputs->ideal;
}

/* Frees the profile. */
static void assert_gain(struct ring ring, struct sct_profile *profile, bool is_promised,
                        double part) {
  struct sct_diagnosis diagnosis = sct_diagnose(profile, NULL);
  double gain = (ring.steps - ring.even_steps) * MORE * (ring.ranks - 1) / ring.ranks;
  const struct sct_loss *loss = diagnosis.losses.at;
  ck_assert_uint_gt(diagnosis.losses.count, 0);
  ck_assert_int_eq(loss->cause, SCT_IMBALANCE);
  ck_assert_str_eq(profile->paths.at[loss->path].name, "work");
  ck_assert_int_eq(loss->delay != NULL, is_promised);
  ck_assert_double_eq_tol(loss->seconds, gain, part * gain);
  ck_assert(sct_set_size(&loss->ranks) == 1 && sct_set_has(&loss->ranks, SLOW_RANK));
  if (is_promised)
    ck_assert(sct_set_size(&loss->waiting_ranks) == ring.ranks - 1 &&
              !sct_set_has(&loss->waiting_ranks, SLOW_RANK));
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(profile);
}

START_TEST(hundreds_of_ranks_give_exact_figures) {
  struct ring ring = {MOST_RANKS, 10, USUAL_LOG, .exchange = reduce};
  struct sct_profile profile = profile_of(ring);
  ck_assert_double_eq(profile.replayed.share, 1);
  ck_assert_double_eq_tol(transfer_of(&profile), 10 * LATENCY, 1e-9);
  ck_assert_int_eq(profile.replayed.block, 8);
  ck_assert_uint_eq(profile.replayed.traffic.count, (MOST_RANKS + 7) / 8);
  SCT_EACH (cell, profile.replayed.traffic) ck_assert_int_eq(cell->from, 0);
  ck_assert_double_eq_tol(sct_all_traffic(&profile.replayed).waiting, 10 * MORE * (MOST_RANKS - 1),
                          1e-9);
  SCT_EACH (bar, profile.replayed.bars) ck_assert_int_lt(bar->rank, 16);
  assert_gain(ring, &profile, true, 1e-9);
}
END_TEST

START_TEST(messages_in_flight_shift_no_pair_and_all_are_counted) {
  struct ring ring = {3, 2000, SMALL_LOG, .exchange = lag_behind};
  struct sct_profile profile = profile_of(ring);
  struct sct_traffic all = sct_all_traffic(&profile.replayed);
  ck_assert_double_lt(profile.replayed.share, 0.9);
  ck_assert(all.messages == 4000 && all.bytes == 400000 && all.crossing_bytes == 400000);
  ck_assert_double_eq(all.waiting, 0);
  ck_assert_double_eq_tol(transfer_of(&profile), 2000 * LATENCY, 1e-9);
  ck_assert_ptr_null(profile.run.no_ideal);
  sct_profile_free(&profile);
}
END_TEST

START_TEST(windows_tell_the_same_as_a_whole_log) {
  struct ring rings[] = {
      {4, 5000, SMALL_LOG, .exchange = reduce},
      {4, 5000, SMALL_LOG, reduce, .chatty_rank = 2},
      {4, 5000, SMALL_LOG, reduce, .offset = 5e-3},
  };
  struct sct_profile profile = profile_of(rings[_i]);
  ck_assert(profile.replayed.windows >= 4 && profile.replayed.share < 0.4);
  ck_assert_double_eq_tol(transfer_of(&profile), 5000 * LATENCY, 0.01 * 5000 * LATENCY);
  assert_gain(rings[_i], &profile, true, 1e-6);
}
END_TEST

START_TEST(the_totals_know_better_of_a_phase_with_few_windows) {
  struct ring ring = {4, 5000, SMALL_LOG, reduce, .even_steps = 4500 - 200 * _i};
  struct sct_profile profile = profile_of(ring);
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  double gain = (ring.steps - ring.even_steps) * MORE * 3 / 4;
  const struct sct_loss *loss = diagnosis.losses.at;
  ck_assert(diagnosis.losses.count > 0 && loss->cause == SCT_IMBALANCE);
  ck_assert_double_eq_tol(loss->seconds, gain, 0.01 * gain);
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(&profile);
}
END_TEST

START_TEST(rare_work_between_the_windows_is_found_by_its_calls) {
  struct ring ring = {
      4, 2000, SMALL_LOG, reduce, .calls_after = 60, .even_steps = 2000, .radiation_every = 100};
  struct sct_profile profile = profile_of(ring);
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  const struct sct_loss *loss = diagnosis.losses.at;
  ck_assert(diagnosis.losses.count > 0 && !loss->delay);
  ck_assert_str_eq(profile.paths.at[loss->path].name, "radiation");
  ck_assert_double_eq_tol(loss->seconds, 20 * RADIATION * 3 / 4, 0.15);
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(&profile);
}
END_TEST

START_TEST(what_cannot_be_shown_to_match_is_left_to_the_totals) {
  struct ring ring = {3, 3000, SMALL_LOG, .exchange = hear_from_slow_rank};
  struct sct_profile profile = profile_of(ring);
  ck_assert(isnan(transfer_of(&profile)));
  assert_gain(ring, &profile, false, 1e-6);
}
END_TEST

START_TEST(sends_that_were_buffered_do_not_stop_the_replay) {
  struct ring ring = {2, 20, USUAL_LOG, .exchange = receive_large};
  struct sct_profile profile = profile_of(ring);
  ck_assert_double_eq_tol(transfer_of(&profile), 20 * 2 * LATENCY, 1e-9);
  assert_gain(ring, &profile, true, 1e-9);
}
END_TEST

START_TEST(steps_that_outgrow_a_window_are_left_to_the_totals) {
  struct ring ring = {2, 20, SMALL_LOG, reduce, .calls_after = _i ? 3000 : 20000};
  struct sct_profile profile = profile_of(ring);
  /* With the shorter steps one window meets a wait, which tells nothing of its cause. */
  if (!_i) ck_assert(profile.run.no_ideal && strstr(profile.run.no_ideal, "outside the windows"));
  assert_gain(ring, &profile, false, 1e-6);
}
END_TEST

START_TEST(a_rank_without_a_log_costs_only_the_replay) {
  struct ring ring = {4, 20, USUAL_LOG, reduce, .rank_without_log = 2};
  struct sct_profile profile = profile_of(ring);
  ck_assert(profile.run.no_ideal && isnan(transfer_of(&profile)));
  assert_gain(ring, &profile, false, 1e-9);
}
END_TEST

START_TEST(a_replay_that_runs_out_of_time_gives_what_it_has) {
  struct ring ring = {4, 1000, USUAL_LOG, reduce, .letters_in_time = _i ? 3000 : 5};
  struct sct_profile profile = profile_of(ring);
  ck_assert_int_eq(profile.replayed.stopped, _i);
  if (_i) ck_assert(profile.replayed.share > 0.4 && profile.replayed.share < 0.6);
  if (!_i) assert_contains(profile.run.no_ideal, "ran out of time");
  assert_gain(ring, &profile, _i, 0.01);
}
END_TEST

START_TEST(memory_may_run_out_anywhere) {
  allow_leaks(); /* a step that fails leaves its scratch memory behind */
  struct ring ring = {3, 4, USUAL_LOG, .exchange = reduce};
  int failures = 0;
  for (bool has_failed = true; has_failed; failures++) {
    allocations_left = failures;
    struct sct_profile profile = profile_of(ring);
    has_failed = allocations_left < 0;
    if (has_failed) ck_assert_str_eq(profile.run.no_ideal, "memory ran out in the replay");
    assert_gain(ring, &profile, !has_failed, 1e-9);
  }
  ck_assert_int_gt(failures, 50);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_set_timeout(tests, 120);
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, hundreds_of_ranks_give_exact_figures);
  tcase_add_test(tests, messages_in_flight_shift_no_pair_and_all_are_counted);
  tcase_add_loop_test(tests, windows_tell_the_same_as_a_whole_log, 0, 3);
  tcase_add_loop_test(tests, the_totals_know_better_of_a_phase_with_few_windows, 0, 5);
  tcase_add_test(tests, rare_work_between_the_windows_is_found_by_its_calls);
  tcase_add_test(tests, what_cannot_be_shown_to_match_is_left_to_the_totals);
  tcase_add_test(tests, sends_that_were_buffered_do_not_stop_the_replay);
  tcase_add_loop_test(tests, steps_that_outgrow_a_window_are_left_to_the_totals, 0, 2);
  tcase_add_test(tests, a_rank_without_a_log_costs_only_the_replay);
  tcase_add_loop_test(tests, a_replay_that_runs_out_of_time_gives_what_it_has, 0, 2);
  tcase_add_test(tests, memory_may_run_out_anywhere);
}
