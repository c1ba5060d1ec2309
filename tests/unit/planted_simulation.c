/* Runs a job step by step. */
#include "planted.h"
#include "unit.h"

#include <math.h>

struct run {
  const struct job *job;
  struct simulated_rank *ranks;
  unsigned long seed;
  rank_mask group; /* the ranks that work together at the moment */
  double load;     /* on them, where 1 is the usual */
  int step, late_rank;
};

#define EACH_RANK(rank, mask)                                                                      \
  for (int(rank) = 0; (rank) < MOST_RANKS && (mask) >> (rank); (rank)++)                           \
    if (has_rank(mask, rank))

static double noisy(struct run *run, double seconds) {
  return seconds * (1 + random_between(&run->seed, -run->job->noise, run->job->noise));
}

static void act(struct simulated_rank *own, struct action action) {
  *SCT_PUSH(own->actions) = action;
  own->now += action.seconds;
}

static void mark(struct run *run, int type, int timer) {
  EACH_RANK (rank, run->group) act(&run->ranks[rank], (struct action){.type = type, .what = timer});
}

static rank_mask only(int rank) { return UINT64_C(1) << rank; }

/* `call` has what and with whom. */
static void wait_until(struct simulated_rank *own, struct action call, double end) {
  call.type = CALL_MPI;
  own->wait += call.seconds = fmax(0, end - own->now);
  act(own, call);
}

static int neighbour(rank_mask group, int rank, int direction) {
  do rank = (rank + direction + MOST_RANKS) % MOST_RANKS;
  while (!has_rank(group, rank));
  return rank;
}

static rank_mask partners_of(const struct run *run, enum exchange how, int rank) {
  int length = run->job->row_length;
  if (how == HALO)
    return only(neighbour(run->group, rank, -1)) | only(neighbour(run->group, rank, 1));
  rank_mask partners = 0;
  EACH_RANK (other, run->group)
    if (how == ROW_REDUCTION      ? other / length == rank / length
        : how == COLUMN_REDUCTION ? other % length == rank % length
                                  : true)
      partners |= only(other);
  return partners;
}

static void exchange(struct run *run, enum exchange how, double transfer) {
  double arrived[MOST_RANKS] = {0};
  EACH_RANK (rank, run->group) arrived[rank] = run->ranks[rank].now;
  EACH_RANK (rank, run->group) {
    rank_mask partners = partners_of(run, how, rank);
    double last = arrived[rank];
    EACH_RANK (other, partners) last = fmax(last, arrived[other]);
    wait_until(&run->ranks[rank],
               how == HALO
                   ? (struct action){.what = SENDRECV_CALL, .to = partners, .from = partners}
                   : (struct action){.what = how == BARRIER ? BARRIER_CALL : ALLREDUCE_CALL,
                                     .members = partners},
               last + noisy(run, run->job->latency + transfer));
  }
}

/* How many times longer a rank takes for the same work. */
static double slowdown(const struct job *job, int rank) {
  bool slow = (job->flaw == SHARED_CORES || job->flaw == SLOW_HOST) && has_rank(job->flawed, rank);
  return slow ? 1 + job->extra / (job->step + job->set_up / job->steps) : 1;
}

static void compute(struct run *run, int rank, int timer, double seconds) {
  const struct job *job = run->job;
  struct simulated_rank *own = &run->ranks[rank];
  enum flaw flaw = timer == job->timer ? job->flaw : NO_FLAW;
  struct action action = {.type = job->threads > 1 ? PARALLEL_REGION : COMPUTE};
  if (flaw == CONTENDED_LOCK) action.at_lock = noisy(run, job->extra);
  double sum = 0, usual = seconds * slowdown(job, rank);
  for (int thread = 0; thread < job->threads; thread++) {
    /* The threads of a rank share most of their noise. */
    double work = thread ? usual + (noisy(run, usual) - usual) / 2 : usual;
    if (flaw == UNEVEN_THREADS && thread == job->steps % job->threads)
      work += noisy(run, job->extra);
    sum += action.thread_work[thread] = work;
    action.seconds = fmax(action.seconds, action.at_lock + work);
  }
  act(own, action);
  own->work += action.seconds;
  if (job->flaw == SHARED_CORES) own->core_wait += action.seconds * (1 - 1 / slowdown(job, rank));
  if (flaw == UNEVEN_THREADS) own->lost_by_threads += action.seconds - sum / job->threads;
  own->lost_by_threads += action.at_lock;
}

static bool is_mended(const struct job *job, int timer) {
  if (job->mend.with_children && job->mend.timer == WHOLE_PROGRAM) return true;
  while (timer != job->mend.timer && timer < MOST_TIMERS && timer != NO_TIMER &&
         job->mend.with_children)
    timer = job->timers[timer].parent;
  return timer == job->mend.timer && timer != NO_TIMER;
}

/* Each rank of the group does its own `seconds`, with noise. */
static void compute_on_all(struct run *run, int timer, double seconds[MOST_RANKS]) {
  double sum = 0;
  EACH_RANK (rank, run->group) sum += seconds[rank] = noisy(run, seconds[rank]);
  EACH_RANK (rank, run->group)
    compute(run, rank, timer,
            is_mended(run->job, timer) ? sum / __builtin_popcountll(run->group) : seconds[rank]);
}

static struct uneven_work uneven_work_in(const struct job *job, int timer) {
  if (timer == job->timer) return (struct uneven_work){job->flaw, timer, job->flawed, job->extra};
  return timer == job->second.timer ? job->second : (struct uneven_work){.flaw = NO_FLAW};
}

static double extra_work(const struct run *run, struct uneven_work work, int rank) {
  const struct job *job = run->job;
  double in_all = job->extra * job->steps;
  if (!has_rank(work.flawed, rank)) return 0;
  switch (work.flaw) {
  case MORE_WORK:
    return work.extra;
  case LATE_IN_TURN:
    return rank == (run->late_rank + work.timer) % job->ranks ? work.extra : 0;
  case SLOW_FIRST_CALL:
    return run->step ? 0 : in_all;
  case SLOW_CALLS:
    return job->bad_steps >> run->step & 1 ? in_all / __builtin_popcountll(job->bad_steps) : 0;
  case GROWING_CALLS:
    return 2 * job->extra * run->step / (job->steps - 1);
  default:
    return 0;
  }
}

/* Each rank needs the result of the one before it, and all need that of the last. */
static void work_in_chain(struct run *run, struct uneven_work work) {
  const struct job *job = run->job;
  bool is_chain = !is_mended(job, work.timer);
  EACH_RANK (rank, run->group) {
    struct simulated_rank *own = &run->ranks[rank];
    if (rank && is_chain)
      wait_until(own, (struct action){.what = RECV_CALL, .from = only(rank - 1)},
                 own[-1].now + job->latency);
    compute(run, rank, work.timer, noisy(run, work.extra / job->ranks));
    if (rank + 1 < job->ranks && is_chain)
      wait_until(own, (struct action){.what = SEND_CALL, .to = only(rank + 1)}, own->now + 1e-6);
  }
  exchange(run, REDUCTION, 0);
}

/* The flaws that are something else than more of the timer's usual work. */
static void do_flawed_part(struct run *run, struct simulated_rank *own) {
  const struct job *job = run->job;
  double seconds = noisy(run, job->extra);
  if (job->flaw == SERIAL_CODE) {
    act(own, (struct action){COMPUTE, .seconds = seconds});
    own->lost_by_threads += seconds * (job->threads - 1) / job->threads;
  }
  if (job->flaw == TINY_TIMER) act(own, (struct action){CALL_TINY_TIMER, .seconds = seconds});
  if (job->flaw == FILE_WRITES) act(own, (struct action){WRITE_FILE, .seconds = seconds});
  if (job->flaw == MPI_FILE_WRITES)
    act(own, (struct action){CALL_MPI, FILE_WRITE_CALL, .seconds = seconds});
  if (job->flaw == FILE_WRITES || job->flaw == MPI_FILE_WRITES) own->io += seconds;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree has at most MOST_TIMERS levels. */
static void call_children(struct run *run, int parent) {
  const struct job *job = run->job;
  for (int i = parent + 1; i < job->timer_count; i++) {
    const struct planted_timer *timer = &job->timers[i];
    if (timer->parent != parent) continue;
    bool flawed = i == job->timer;
    mark(run, START, i);
    struct uneven_work uneven = uneven_work_in(job, i);
    double seconds[MOST_RANKS] = {0},
           load = i == job->stormy_timer && run->step % 5 == 2 ? 4 : run->load;
    EACH_RANK (rank, run->group) seconds[rank] = timer->work * load + extra_work(run, uneven, rank);
    if (timer->work > 0) compute_on_all(run, i, seconds);
    if (flawed)
      EACH_RANK (rank, run->group & job->flawed) do_flawed_part(run, &run->ranks[rank]);
    if (uneven.flaw == CHAIN) work_in_chain(run, uneven);
    call_children(run, i);
    if (timer->exchange)
      exchange(run, timer->exchange, flawed && job->flaw == SLOW_MESSAGES ? job->extra : 0);
    mark(run, STOP, i);
  }
}

/* The servers wait for the results of a step, and store them while the others go on. */
static void serve(struct run *run) {
  double last = 0;
  EACH_RANK (rank, run->group) last = fmax(last, run->ranks[rank].now);
  rank_mask clients = run->group;
  EACH_RANK (rank, clients)
    wait_until(&run->ranks[rank], (struct action){.what = SEND_CALL, .to = run->job->flawed},
               run->ranks[rank].now + 1e-6);
  run->group = run->job->flawed;
  mark(run, START, SERVE);
  EACH_RANK (rank, run->group) {
    wait_until(&run->ranks[rank], (struct action){.what = RECV_CALL, .from = clients},
               last + run->job->latency);
    compute(run, rank, SERVE, noisy(run, run->job->step * run->job->lightness));
  }
  mark(run, STOP, SERVE);
}

static void work_on_surface(struct run *run, int timer) {
  double seconds[MOST_RANKS] = {0};
  EACH_RANK (rank, run->group)
    seconds[rank] = run->job->cancelling * ((rank % 3 == 0) == (timer == LAND) ? 1 : 0.1);
  mark(run, START, timer);
  compute_on_all(run, timer, seconds);
  mark(run, STOP, timer);
}

static void take_step(struct run *run) {
  const struct job *job = run->job;
  rank_mask all = first_ranks(job->ranks);
  run->late_rank = (run->late_rank + 1) % job->ranks;
  run->group = job->lightness > 0 ? all & ~job->flawed : all;
  run->load = 1;
  if (job->cancelling > 0) work_on_surface(run, LAND), work_on_surface(run, SEA);
  call_children(run, NO_TIMER);
  if (job->flaw == IDLE_SERVERS) serve(run);
  if (job->flaw == SHORT_MEMBER && run->step < job->lightness * job->steps) {
    run->group = job->flawed;
    call_children(run, NO_TIMER);
  }
  if (job->flaw != LIGHT_COMPONENT) return;
  run->group = job->flawed;
  run->load = job->lightness;
  call_children(run, NO_TIMER);
  run->group = all;
  mark(run, START, COUPLE);
  exchange(run, BARRIER, 0);
  mark(run, STOP, COUPLE);
}

static struct simulation run_job(const struct job *job) {
  struct simulation simulation = {0};
  struct run run = {job, simulation.ranks, job->seed, .group = first_ranks(job->ranks)};
  mark(&run, START, SET_UP);
  EACH_RANK (rank, run.group) compute(&run, rank, SET_UP, noisy(&run, job->set_up));
  exchange(&run, BARRIER, 0);
  mark(&run, STOP, SET_UP);
  for (; run.step < job->steps; run.step++) take_step(&run);
  for (int rank = 0; rank < job->ranks; rank++)
    simulation.elapsed = fmax(simulation.elapsed, simulation.ranks[rank].now);
  return simulation;
}

/* `healthy` is the same run with a flaw of no size. */
static double lost_by_rank(const struct job *job, const struct simulation *flawed,
                           const struct simulation *healthy, int rank) {
  const struct simulated_rank *own = &flawed->ranks[rank];
  double most = 0;
  switch (job->flaw) {
  case IDLE_SERVERS:
  case LIGHT_COMPONENT:
  case SHORT_MEMBER:
    return has_rank(job->flawed, rank) ? flawed->elapsed - own->work : 0;
  case SLOW_HOST:
    for (int i = 0; i < job->ranks; i++) most = fmax(most, flawed->ranks[i].work);
    return most - own->work;
  case FILE_WRITES:
  case MPI_FILE_WRITES:
    for (int i = 0; i < job->ranks; i++) most = fmax(most, flawed->ranks[i].io);
    return most;
  case CHAIN:
  case SLOW_MESSAGES:
    return own->wait - healthy->ranks[rank].wait;
  case SERIAL_CODE:
  case UNEVEN_THREADS:
  case CONTENDED_LOCK:
    return own->lost_by_threads;
  default:
    return flawed->elapsed - healthy->elapsed;
  }
}

struct simulation simulate(const struct job *job) {
  struct simulation flawed = run_job(job);
  if (!job->flaw || (is_uneven_work(job->flaw) && job->log_bytes)) return flawed;
  struct job mended = *job;
  mended.extra = 0;
  struct simulation healthy = run_job(&mended);
  for (int rank = 0; rank < job->ranks; rank++)
    flawed.lost += lost_by_rank(job, &flawed, &healthy, rank) / job->ranks;
  simulation_free(&healthy);
  return flawed;
}

double gain_of(const struct job *job, const struct simulation *before, struct mend mend) {
  struct job mended = *job;
  mended.mend = mend;
  struct simulation after = run_job(&mended);
  simulation_free(&after);
  return before->elapsed - after.elapsed;
}

void simulation_free(struct simulation *simulation) {
  for (int rank = 0; rank < MOST_RANKS; rank++) free(simulation->ranks[rank].actions.at);
}
