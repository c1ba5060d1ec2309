/* Scores the diagnosis on jobs whose answer is known. doc/diagnosis.md quotes what this prints. */
#include "planted.h"
#include "scripted.h"

#include <math.h>

enum { JOBS_PER_CAUSE = 70, CLEAN_JOBS = 500 };
static const double TOLERANCE = 0.15;

static bool names_timer(const struct job *job, const struct sct_profile *profile, int path) {
  if (job->timer == NO_TIMER) return true;
  return path >= 0 && strcmp(profile->paths.at[path].name, timer_name(job->timer)) == 0;
}

/* No wrong rank, and all the right ones that a profile has room to name. */
static bool names_ranks(const struct job *job, const sct_number_set *ranks) {
  if (job->flawed == first_ranks(job->ranks))
    return !ranks->count || sct_set_size(ranks) == job->ranks;
  for (int rank = 0; rank < job->ranks; rank++)
    if (sct_set_has(ranks, rank) && !has_rank(job->flawed, rank)) return false;
  return sct_set_size(ranks) >= fmin(__builtin_popcountll(job->flawed), SCT_LEADING_RANKS);
}

/* What is wrong with the headline, or NULL. */
static const char *fault_of(enum sct_loss_cause cause, const struct job *job, double lost,
                            const struct sct_profile *profile, const struct sct_loss *headline) {
  if (!headline) return job->flaw ? "silence" : NULL;
  if (headline->cause != cause) return "cause";
  if (!names_timer(job, profile, headline->path)) return "timer";
  if (!names_ranks(job, &headline->ranks)) return "ranks";
  return fabs(headline->seconds - lost) <= TOLERANCE * lost ? NULL : "seconds";
}

static bool is_diagnosed(enum sct_loss_cause cause, unsigned long seed) {
  struct job job = job_with(cause, seed);
  struct simulation simulation = simulate(&job);
  struct sct_profile profile = replay(&job, &simulation);
  sct_diagnosis diagnosis = sct_diagnose(&profile);
  const char *fault =
      fault_of(cause, &job, simulation.lost, &profile, diagnosis.count ? diagnosis.at : NULL);
  if (fault)
    printf("  seed %lu, wrong %s: flaw %d lost %.3g s of %.3g s in %s, on ranks %#llx of %d x %d, "
           "in %d steps%s\n    %s\n",
           seed, fault, job.flaw, simulation.lost, simulation.elapsed,
           job.timer == NO_TIMER ? "all" : timer_name(job.timer), (unsigned long long)job.flawed,
           job.ranks, job.threads, job.steps, job.ideal ? ", ideal" : "",
           diagnosis.count ? diagnosis.at->text : "");
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(&profile);
  simulation_free(&simulation);
  return !fault;
}

/* PLANTED_SEED gives other jobs than the usual ones. */
static unsigned long first_seed;

static int score(enum sct_loss_cause cause, int jobs) {
  int right = 0;
  for (int i = 0; i < jobs; i++)
    right += is_diagnosed(cause, first_seed + 1000UL * cause + (unsigned long)i);
  printf("%-17s %d of %d\n", cause < SCT_LOSS_CAUSES ? sct_cause_words[cause].key : "none", right,
         jobs);
  fflush(stdout);
  return right;
}

START_TEST(the_headline_names_the_planted_cause) {
  int right = 0, jobs = 0, worst = JOBS_PER_CAUSE;
  for (enum sct_loss_cause cause = 0; cause <= SCT_MEASUREMENT; cause++, jobs += JOBS_PER_CAUSE) {
    int own = score(cause, JOBS_PER_CAUSE);
    right += own;
    if (own < worst) worst = own;
  }
  printf("%-17s %d of %d\n", "all causes", right, jobs);
  fflush(stdout);
  ck_assert_int_ge(100L * right, 95L * jobs);
  ck_assert_int_ge(100L * worst, 90L * JOBS_PER_CAUSE);
  assert_quiet();
}
END_TEST

START_TEST(a_job_without_a_cause_gets_none) {
  int right = score(SCT_LOSS_CAUSES, CLEAN_JOBS);
  ck_assert_int_ge(100L * right, 99L * CLEAN_JOBS);
  assert_quiet();
}
END_TEST

void add_tests(TCase *tests) {
  const char *seed = getenv("PLANTED_SEED");
  if (seed) first_seed = strtoul(seed, NULL, 10);
  tcase_set_timeout(tests, 600); /* enough for a sanitizer on a busy machine */
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, the_headline_names_the_planted_cause);
  tcase_add_test(tests, a_job_without_a_cause_gets_none);
}
