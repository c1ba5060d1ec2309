/* Jobs whose causes of lost time are known. planted_job.c makes one up, planted_simulation.c
 * works out what each rank does and what is lost, and planted_measurement.c has the library measure
 * it. None of them knows how the diagnosis reasons. */
#ifndef SCT_TESTS_PLANTED_H
#define SCT_TESTS_PLANTED_H

#include "analysis/diagnosis/diagnosis.h"

enum { MOST_RANKS = 64, MOST_THREADS = 6, MOST_TIMERS = 12, NO_TIMER = -1 };
/* Timers beside those of the tree. */
enum { SET_UP = MOST_TIMERS, COUPLE, SERVE, TINY, LAND, SEA, ALL_TIMERS };
enum { WHOLE_PROGRAM = ALL_TIMERS };
enum { TINY_CALLS = 500 }; /* per step */

/* What is wrong with a job. Several of these have the same cause. */
enum flaw {
  NO_FLAW,
  SHARED_CORES,
  IDLE_SERVERS,
  LIGHT_COMPONENT,
  SHORT_MEMBER,
  MORE_WORK,
  LATE_IN_TURN,
  CHAIN,
  SLOW_MESSAGES,
  SERIAL_CODE,
  UNEVEN_THREADS,
  CONTENDED_LOCK,
  FILE_WRITES,
  MPI_FILE_WRITES,
  SLOW_HOST,
  SLOW_FIRST_CALL,
  SLOW_CALLS,
  GROWING_CALLS,
  TINY_TIMER,
};

enum exchange { NO_EXCHANGE, BARRIER, REDUCTION, HALO, ROW_REDUCTION, COLUMN_REDUCTION };

/* In each step a timer does its own work, then calls its children, and then exchanges. */
struct planted_timer {
  int parent;
  double work;
  enum exchange exchange;
};

typedef uint64_t rank_mask;
static inline bool has_rank(rank_mask ranks, int rank) { return ranks >> rank & 1; }
static inline rank_mask first_ranks(int count) { return UINT64_MAX >> (MOST_RANKS - count); }

/* Work of one timer that is MORE_WORK on some ranks, LATE_IN_TURN, or a CHAIN; or NO_FLAW. */
struct uneven_work {
  enum flaw flaw;
  int timer;
  rank_mask flawed;
  double extra;
};

/* What the author does about a headline: all ranks do the mean of a timer's work in each step, and
 * at the same time. */
struct mend {
  int timer; /* or NO_TIMER */
  bool with_children;
};

struct job {
  unsigned long seed;
  int ranks, ranks_per_host, threads, steps, timer_count;
  int row_length;     /* of the grid of ranks */
  bool is_cyclic;     /* ranks are dealt out to the hosts in turn */
  size_t log_bytes;   /* 0 for a job without a log */
  double skew, drift; /* by up to which the ranks' clocks differ */
  double noise;       /* each piece of work is longer or shorter by up to this fraction */
  double set_up, step, latency, pair_cost, started;
  struct planted_timer timers[MOST_TIMERS];

  enum flaw flaw;
  int timer;          /* that has the flaw, or NO_TIMER if it is not one timer's */
  rank_mask flawed;   /* the slow ranks, or the idle ones */
  double extra;       /* seconds that the flaw adds to the average step */
  double lightness;   /* the share of the others' work that idle ranks have */
  uint64_t bad_steps; /* of SLOW_CALLS, a bit for each */

  /* These may come with uneven work, and would mislead a diagnosis by totals. */
  struct uneven_work second;
  double cancelling; /* seconds that a third of the ranks spend in LAND, and the others in SEA */
  int stormy_timer;  /* is four times as long in every fifth step, on all ranks; or NO_TIMER */
  struct mend mend;
};

static inline bool is_uneven_work(enum flaw flaw) {
  return flaw == MORE_WORK || flaw == LATE_IN_TURN || flaw == CHAIN;
}

static inline int host_of(const struct job *job, int rank) {
  int hosts = (job->ranks + job->ranks_per_host - 1) / job->ranks_per_host;
  return job->is_cyclic ? rank % hosts : rank / job->ranks_per_host;
}

/* With SCT_LOSS_CAUSES, a job that has none. */
struct job job_with(enum sct_loss_cause cause, unsigned long seed);
double random_between(unsigned long *seed, double low, double high);
const char *timer_name(int timer);

enum call { BARRIER_CALL, ALLREDUCE_CALL, SENDRECV_CALL, SEND_CALL, RECV_CALL, FILE_WRITE_CALL };

struct action {
  enum { START, STOP, COMPUTE, PARALLEL_REGION, CALL_MPI, WRITE_FILE, CALL_TINY_TIMER } type;
  int what; /* the timer, or the enum call */
  double seconds;
  rank_mask members, to, from;               /* of a collective, and of messages */
  double thread_work[MOST_THREADS], at_lock; /* of a region; each thread waits `at_lock` first */
};

struct simulated_rank {
  SCT_ARRAY(struct action) actions;
  double now;
  double work, wait, io;  /* so far */
  double core_wait;       /* on the run queue, for each thread */
  double lost_by_threads; /* by the mean thread, in the flawed timer */
};

struct simulation {
  struct simulated_rank ranks[MOST_RANKS];
  double elapsed;
  double lost; /* the truth, unless the flaw is uneven work and the job has a log */
};

struct simulation simulate(const struct job *job);
/* By how much the job is shorter after the mend. */
double gain_of(const struct job *job, const struct simulation *before, struct mend mend);
void simulation_free(struct simulation *simulation);

/* The profile of all ranks. Needs the scripted clock. */
struct sct_profile measure(const struct job *job, const struct simulation *simulation);

#endif
