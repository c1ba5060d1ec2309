/* Makes up a balanced job, and plants a flaw in it. */
#include "planted.h"
#include "unit.h"

#include <math.h>

/* Of the run. */
static const double SMALLEST_LOSS = 0.08, LARGEST_LOSS = 0.6;

double random_between(unsigned long *seed, double low, double high) {
  return low + (high - low) * random_below(seed, 1 << 30) / (1 << 30);
}

const char *timer_name(int timer) {
  static const char *const names[ALL_TIMERS] = {
      "dyn",    "rad",   "ice",  "cloud",  "soil",   "tracer", "solve", "remap", "flux",
      "filter", "river", "chem", "set_up", "couple", "serve",  "tiny",  "land",  "sea"};
  return names[timer];
}

static enum flaw flaw_for(enum sct_loss_cause cause, unsigned long *seed) {
  static const enum flaw flaws[SCT_LOSS_CAUSES + 1][3] = {
      [SCT_STARVATION] = {SHARED_CORES},
      [SCT_IDLE_RANKS] = {IDLE_SERVERS, LIGHT_COMPONENT, SHORT_MEMBER},
      [SCT_IMBALANCE] = {MORE_WORK},
      [SCT_WAITING_IN_TURN] = {LATE_IN_TURN, CHAIN},
      [SCT_DATA_TRANSFER] = {SLOW_MESSAGES},
      [SCT_UNSPLIT_COMMUNICATION] = {SLOW_MESSAGES, CHAIN},
      [SCT_SERIAL_CODE] = {SERIAL_CODE},
      [SCT_THREAD_IMBALANCE] = {UNEVEN_THREADS},
      [SCT_RUNTIME_OVERHEAD] = {CONTENDED_LOCK},
      [SCT_FILE_IO] = {FILE_WRITES, MPI_FILE_WRITES},
      [SCT_SLOW_NODE] = {SLOW_HOST},
      [SCT_SLOW_FIRST_CALL] = {SLOW_FIRST_CALL},
      [SCT_SLOW_CALLS] = {SLOW_CALLS},
      [SCT_DRIFTING_CALLS] = {GROWING_CALLS},
      [SCT_MEASUREMENT] = {TINY_TIMER}};
  return flaws[cause][random_below(seed, 1 + !!flaws[cause][1] + !!flaws[cause][2])];
}

static void choose_machine(struct job *job) {
  unsigned long *seed = &job->seed;
  job->ranks = (int)exp2(random_between(seed, 1, log2(MOST_RANKS + 1)));
  if (job->flaw == TINY_TIMER) job->ranks = 2 + job->ranks % 4;
  int hosts = 1 + random_below(seed, 8);
  job->ranks_per_host = (job->ranks + hosts - 1) / hosts;
  if (job->flaw == SLOW_HOST) {
    /* A host of one rank could not be told from a slow rank. */
    job->ranks_per_host = 2 + random_below(seed, 7);
    job->ranks = job->ranks_per_host * (2 + random_below(seed, 7));
  }
  bool threaded = job->flaw == SERIAL_CODE || job->flaw == UNEVEN_THREADS ||
                  job->flaw == CONTENDED_LOCK ||
                  (job->flaw != TINY_TIMER && job->ranks <= 8 && !random_below(seed, 4));
  job->threads = threaded ? 2 + random_below(seed, MOST_THREADS - 1) : 1;
  if (threaded && job->ranks > 8) job->ranks = 2 + job->ranks % 7;
  job->is_cyclic = random_below(seed, 2);
  job->row_length = (int)ceil(sqrt(job->ranks));
  job->skew = random_between(seed, 0, 1e-3);
  job->drift = random_between(seed, 0, 2e-5);
}

static void grow_tree(struct job *job) {
  unsigned long *seed = &job->seed;
  job->timer_count = 3 + random_below(seed, MOST_TIMERS - 2);
  double sum = 0;
  int last_at_top = 0;
  for (int i = 0; i < job->timer_count; i++) {
    struct planted_timer *timer = &job->timers[i];
    timer->parent = random_below(seed, i + 1) - 1;
    timer->exchange = random_below(seed, 3) ? NO_EXCHANGE : BARRIER + random_below(seed, 5);
    bool only_exchanges = i && timer->exchange && random_below(seed, 2);
    sum += timer->work = only_exchanges ? 0 : random_between(seed, 0.05, 1);
    if (timer->parent == NO_TIMER) last_at_top = i;
  }
  /* With a halo alone, ranks run steps ahead of a slow one. */
  job->timers[last_at_top].exchange =
      is_uneven_work(job->flaw) && job->log_bytes && !random_below(seed, 3) ? HALO : REDUCTION;
  for (int i = 0; i < job->timer_count; i++) job->timers[i].work *= job->step / sum;
}

static rank_mask scattered_ranks(struct job *job, int count) {
  rank_mask ranks = 0;
  while (__builtin_popcountll(ranks) < count)
    ranks |= UINT64_C(1) << random_below(&job->seed, job->ranks);
  return ranks;
}

static rank_mask ranks_of_a_host(struct job *job) {
  int host = host_of(job, random_below(&job->seed, job->ranks));
  rank_mask ranks = 0;
  for (int rank = 0; rank < job->ranks; rank++)
    ranks |= (rank_mask)(host_of(job, rank) == host) << rank;
  return ranks;
}

static void plant_idle_ranks(struct job *job, double size) {
  double most_idle = job->flaw == IDLE_SERVERS ? 0.98 : 0.85;
  int fewest = (int)fmin(ceil(size * job->ranks / most_idle), job->ranks - 1);
  int count = fewest;
  if (job->flaw != IDLE_SERVERS) count += random_below(&job->seed, (job->ranks - fewest + 1) / 2);
  job->flawed = first_ranks(count) << (random_below(&job->seed, 2) ? job->ranks - count : 0);
  job->lightness =
      1 - (job->flaw == IDLE_SERVERS ? most_idle : fmin(most_idle, size * job->ranks / count));
}

/* Chooses the ranks, and returns the seconds that are lost for each that the flaw adds. */
static double place_flaw(struct job *job) {
  unsigned long *seed = &job->seed;
  switch (job->flaw) {
  case MORE_WORK:
  case SLOW_HOST:
    job->flawed =
        job->flaw == SLOW_HOST
            ? ranks_of_a_host(job)
            : scattered_ranks(job,
                              random_below(seed, 2) ? 1 : 1 + random_below(seed, job->ranks / 2));
    return 1 - (double)__builtin_popcountll(job->flawed) / job->ranks;
  case LATE_IN_TURN:
  case CHAIN:
    return 1 - 1.0 / job->ranks;
  case SERIAL_CODE:
  case UNEVEN_THREADS:
    return 1 - 1.0 / job->threads;
  case SHARED_CORES:
    if (random_below(seed, 2)) job->flawed = ranks_of_a_host(job);
    return 1;
  case SLOW_CALLS:
    for (int i = random_below(seed, 3); i >= 0; i--)
      job->bad_steps |= UINT64_C(1) << (1 + random_below(seed, job->steps - 1));
    if (random_below(seed, 2)) job->flawed = scattered_ranks(job, 1);
    return 1;
  case FILE_WRITES:
    if (random_below(seed, 2)) job->flawed = scattered_ranks(job, 1);
    return 1;
  default:
    return 1;
  }
}

static void plant(struct job *job, double size) {
  job->flawed = first_ranks(job->ranks);
  if (job->flaw == IDLE_SERVERS || job->flaw == LIGHT_COMPONENT || job->flaw == SHORT_MEMBER) {
    plant_idle_ranks(job, size);
    return;
  }
  double yield = place_flaw(job);
  size = fmin(size, 0.8 * yield);
  job->extra = (job->step + job->set_up / job->steps) * size / (yield - size);
  if (job->flaw == SHARED_CORES || job->flaw == SLOW_HOST) return;
  do job->timer = random_below(&job->seed, job->timer_count);
  while (job->flaw == SLOW_MESSAGES ? !job->timers[job->timer].exchange
                                    : job->timers[job->timer].work == 0);
  if (job->flaw == TINY_TIMER) job->pair_cost = job->extra / TINY_CALLS;
}

static int timer_with_work(struct job *job) {
  int timer;
  do timer = random_below(&job->seed, job->timer_count);
  while (job->timers[timer].work == 0);
  return timer;
}

static void add_what_misleads(struct job *job) {
  unsigned long *seed = &job->seed;
  if (!random_below(seed, 3)) job->cancelling = job->extra * random_between(seed, 0.5, 2);
  if (!random_below(seed, 3)) job->stormy_timer = timer_with_work(job);
  int timer = timer_with_work(job);
  if (random_below(seed, 3) || timer == job->timer) return;
  job->second =
      (struct uneven_work){MORE_WORK + random_below(seed, 3), timer, first_ranks(job->ranks),
                           job->extra * random_between(seed, 0.3, 1)};
  if (job->second.flaw == MORE_WORK) job->second.flawed = scattered_ranks(job, 1);
}

/* The log is small in place of the run being long, with windows of 10 to 40 steps. */
static void outgrow_the_log(struct job *job) {
  job->log_bytes = 256 << 10;
  job->steps = 1000 + random_below(&job->seed, 2000);
  job->ranks = 2 + job->ranks % 15;
  job->threads = 1;
}

struct job job_with(enum sct_loss_cause cause, unsigned long seed) {
  struct job job = {.seed = seed * 0x9e3779b97f4a7c15U,
                    .timer = NO_TIMER,
                    .stormy_timer = NO_TIMER,
                    .mend.timer = NO_TIMER,
                    .pair_cost = 40e-9};
  job.flaw = flaw_for(cause, &job.seed);
  choose_machine(&job);
  job.log_bytes = cause == SCT_UNSPLIT_COMMUNICATION ? 0 : 8 << 20;
  job.steps = 12 + random_below(&job.seed, 40);
  bool may_be_long = is_uneven_work(job.flaw) || job.flaw == SLOW_MESSAGES || !job.flaw;
  if (job.log_bytes && may_be_long && !random_below(&job.seed, job.flaw ? 4 : 20))
    outgrow_the_log(&job);
  job.step = job.flaw == TINY_TIMER ? random_between(&job.seed, 2e-3, 8e-3)
                                    : pow(10, random_between(&job.seed, -2, 0.5));
  job.set_up = job.step * random_between(&job.seed, 0, 2);
  job.noise = random_between(&job.seed, 0.01, 0.03);
  job.latency = random_between(&job.seed, 1e-6, 1e-5);
  job.started = random_between(&job.seed, 1.7e9, 1.8e9);
  grow_tree(&job);
  if (job.flaw) plant(&job, random_between(&job.seed, SMALLEST_LOSS, LARGEST_LOSS));
  if (is_uneven_work(job.flaw) && job.log_bytes) add_what_misleads(&job);
  return job;
}
