/* The diagnosis of simulated jobs whose answer is known. With PLANTED_SEED set, it only scores
 * more jobs, which begin with that seed. doc/diagnosis.md quotes the score. */
#include "planted.h"
#include "scripted.h"

#include <math.h>

static const double TOLERANCE = 0.15;
static const char *first_seed;

static bool names_timer(const struct job *job, const struct sct_profile *profile, int path) {
  if (job->timer == NO_TIMER) return true;
  return path >= 0 && strcmp(profile->paths.at[path].name, timer_name(job->timer)) == 0;
}

/* No wrong rank, and all the right ones that a profile has room to name. */
static bool names_ranks(const struct job *job, rank_mask flawed, const sct_number_set *ranks) {
  if (flawed == first_ranks(job->ranks)) return !ranks->count || sct_set_size(ranks) == job->ranks;
  for (int rank = 0; rank < job->ranks; rank++)
    if (sct_set_has(ranks, rank) && !has_rank(flawed, rank)) return false;
  return sct_set_size(ranks) >= fmin(__builtin_popcountll(flawed), SCT_LEADING_RANKS);
}

static struct mend mend_for(const struct sct_profile *profile, const struct sct_loss *loss) {
  struct mend mend = {WHOLE_PROGRAM, loss->delay && loss->delay->kind == SCT_TIMER_WORK};
  for (int timer = 0; timer < ALL_TIMERS; timer++)
    if (strcmp(profile->paths.at[loss->path].name, timer_name(timer)) == 0) mend.timer = timer;
  return mend;
}

/* The real test: mend what the headline names, and run the job again. That must gain what was
 * promised, and about as much as mending any planted timer would. `best` gets that. */
static const char *fault_of_promise(const struct job *job, const struct simulation *simulation,
                                    const struct sct_profile *profile,
                                    const struct sct_loss *headline, double *best) {
  *best = gain_of(job, simulation, (struct mend){job->timer, false});
  if (job->second.flaw)
    *best = fmax(*best, gain_of(job, simulation, (struct mend){job->second.timer, false}));
  /* Another cause, or the slack of a halo, may hide the flaw. */
  if (!headline) return *best >= 0.07 * simulation->elapsed ? "silence" : NULL;
  if (headline->cause != SCT_IMBALANCE && headline->cause != SCT_WAITING_IN_TURN) return "cause";
  struct mend mend = mend_for(profile, headline);
  double gain = gain_of(job, simulation, mend);
  if (gain < (1 - TOLERANCE) * *best) return "timer";
  if (fabs(headline->seconds - gain) > TOLERANCE * gain) return "seconds";
  struct uneven_work named = {job->flaw, job->timer, job->flawed, job->extra};
  if (job->second.flaw && mend.timer == job->second.timer) named = job->second;
  /* A timer around the planted one is right only where that does not pay alone. */
  if (mend.timer != named.timer || mend.with_children)
    return gain > (1 + TOLERANCE) * *best ? NULL : "timer";
  if ((headline->cause == SCT_IMBALANCE) != (named.flaw == MORE_WORK)) return "cause";
  return names_ranks(job, named.flawed, &headline->ranks) ? NULL : "ranks";
}

/* What is wrong with the headline, or NULL. */
static const char *fault_of(enum sct_loss_cause cause, const struct job *job, double lost,
                            const struct sct_profile *profile, const struct sct_loss *headline) {
  if (!headline) return job->flaw ? "silence" : NULL;
  if (headline->cause != cause) return "cause";
  if (!names_timer(job, profile, headline->path)) return "timer";
  if (!names_ranks(job, job->flawed, &headline->ranks)) return "ranks";
  return fabs(headline->seconds - lost) <= TOLERANCE * lost ? NULL : "seconds";
}

static bool is_diagnosed(enum sct_loss_cause cause, unsigned long seed) {
  struct job job = job_with(cause, seed);
  struct simulation simulation = simulate(&job);
  struct sct_profile profile = measure(&job, &simulation);
  struct sct_diagnosis diagnosis = sct_diagnose(&profile, NULL);
  const struct sct_loss *headline = diagnosis.losses.count ? diagnosis.losses.at : NULL;
  const char *fault =
      is_uneven_work(job.flaw) && job.log_bytes
          ? fault_of_promise(&job, &simulation, &profile, headline, &simulation.lost)
          : fault_of(cause, &job, simulation.lost, &profile, headline);
  if (fault)
    printf("  seed %lu, wrong %s: flaw %d lost %.3g s of %.3g s in %s, on ranks %#llx of %d x %d, "
           "in %d steps%s\n    %s\n",
           seed, fault, job.flaw, simulation.lost, simulation.elapsed,
           job.timer == NO_TIMER ? "all" : timer_name(job.timer), (unsigned long long)job.flawed,
           job.ranks, job.threads, job.steps, job.second.flaw ? ", with a second" : "",
           headline ? headline->text : "");
  sct_diagnosis_free(&diagnosis);
  sct_profile_free(&profile);
  simulation_free(&simulation);
  return !fault;
}

/* SCT_LOSS_CAUSES stands for no cause. */
static unsigned long seed_of(enum sct_loss_cause cause, int job) {
  return 1000UL * cause + (unsigned long)job;
}

/* What the diagnosis is known to get wrong. A mend takes its seed off this list. */
static bool is_known_miss(unsigned long seed) { return seed == 12006 || seed == 12014; }

static void check_jobs(enum sct_loss_cause cause, int jobs) {
  for (unsigned long seed = seed_of(cause, 0); seed < seed_of(cause, jobs); seed++)
    ck_assert_msg(is_diagnosed(cause, seed) != is_known_miss(seed), "seed %lu has changed", seed);
  assert_quiet();
}

START_TEST(the_headline_names_the_planted_cause) { check_jobs(_i, 20); }
END_TEST

START_TEST(a_job_without_a_cause_gets_none) { check_jobs(SCT_LOSS_CAUSES, 100); }
END_TEST

static int score(enum sct_loss_cause cause, int jobs) {
  unsigned long first = strtoul(first_seed, NULL, 10);
  int right = 0;
  for (int i = 0; i < jobs; i++) right += is_diagnosed(cause, first + seed_of(cause, i));
  printf("%-17s %d of %d\n", cause < SCT_LOSS_CAUSES ? sct_cause_words[cause].key : "none", right,
         jobs);
  return right;
}

START_TEST(print_the_score) {
  int right = 0, jobs = 0;
  for (enum sct_loss_cause cause = 0; cause <= SCT_MEASUREMENT; cause++) {
    int count = cause == SCT_IMBALANCE || cause == SCT_WAITING_IN_TURN ? 200 : 50;
    right += score(cause, count);
    jobs += count;
  }
  printf("%-17s %d of %d\n", "all causes", right, jobs);
  score(SCT_LOSS_CAUSES, 500);
}
END_TEST

void add_tests(TCase *tests) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  first_seed = getenv("PLANTED_SEED");
  tcase_set_timeout(tests, 600); /* enough for a sanitizer on a busy machine */
  tcase_add_checked_fixture(tests, script_begin, script_end);
  if (first_seed) {
    tcase_add_test(tests, print_the_score);
    return;
  }
  tcase_add_loop_test(tests, the_headline_names_the_planted_cause, 0, SCT_MEASUREMENT + 1);
  tcase_add_test(tests, a_job_without_a_cause_gets_none);
}
