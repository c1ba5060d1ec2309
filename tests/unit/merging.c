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

/* Rank 0 has the least of everything, or lacks it. */
static struct sct_stored plain_rank(int rank) {
  struct sct_stored own = {.profile = sct_profile_empty()};
  struct sct_profile *profile = &own.profile;
  const char *reason = rank ? sct_intern(profile, "reason") : NULL;
  double size = 1 + rank;
  profile->run = (struct sct_run){.unobserved = reason,
                                  .no_ideal = reason,
                                  .no_gpu = reason,
                                  .started = 100 - rank,
                                  .elapsed = 10 * size,
                                  .reset = size,
                                  .paused = 2 * size,
                                  .unmeasured = 3 * size,
                                  .interval = 4 * size,
                                  .sampling_interval = 5 * size,
                                  .pair_cost = 6 * size,
                                  .gpu_dropped = 7,
                                  .ranks = 1 + rank,
                                  .threads = 2 + rank,
                                  .longest_name = 3 + rank,
                                  .mpi = rank,
                                  .openmp = rank,
                                  .threaded = rank,
                                  .complete = !rank};
  struct sct_note *note = sct_profile_note(profile, "warning");
  *note = (struct sct_note){note->text, 1, rank};
  struct sct_host *host = sct_profile_host(profile, "node");
  *host = (struct sct_host){host->name, 1, rank, .time = size, .threads = 2 + rank};
  sct_set_add(&host->members, rank, rank);
  sct_set_add(&host->cpus, 2 * rank, 2 * rank + 1);
  int index = sct_profile_path(profile, sct_profile_context(profile, "model", 0), -1, "timer");
  struct sct_path *path = &profile->paths.at[index];
  path->time = sct_spread_of(size, rank);
  path->first_rank = rank;
  path->order = 5 + rank;
  path->self = path->thread_time = path->even_time = size;
  path->running = path->unstopped = rank;
  return own;
}

START_TEST(each_fact_is_merged_by_its_own_rule) {
  struct sct_stored all = plain_rank(_i), other = plain_rank(!_i);
  merge_packed(&all, &other);
  const struct sct_run *run = &all.profile.run;
  const struct sct_note *note = all.profile.notes.at;
  const struct sct_host *host = all.profile.hosts.at;
  const struct sct_path *path = all.profile.paths.at;
  ck_assert(run->unobserved && run->no_ideal && run->no_gpu);
  ck_assert(run->started == 99 && run->elapsed == 20 && run->reset == 2 && run->paused == 4);
  ck_assert(run->unmeasured == 6 && run->interval == 8 && run->sampling_interval == 10);
  ck_assert(run->pair_cost == 12 && run->gpu_dropped == 14);
  ck_assert(run->ranks == 2 && run->threads == 3 && run->longest_name == 4);
  ck_assert(run->mpi && run->openmp && run->threaded && !run->complete);
  ck_assert(note->ranks == 2 && note->first_rank == 0);
  ck_assert(host->ranks == 2 && host->first_rank == 0 && host->time == 2 && host->threads == 5);
  ck_assert(sct_set_size(&host->members) == 2 && sct_set_size(&host->cpus) == 4);
  ck_assert(path->time.sum == 3 && path->time.min_rank == 0 && path->time.max_rank == 1);
  ck_assert(path->self == 3 && path->thread_time == 3 && path->even_time == 3);
  ck_assert(path->first_rank == 0 && path->order == 5 && path->running && path->unstopped);
  sct_stored_free(&all);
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
  tcase_add_loop_test(tests, each_fact_is_merged_by_its_own_rule, 0, 2);
  tcase_add_loop_test(tests, a_cut_message_is_refused, 0, 2);
}
