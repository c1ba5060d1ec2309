/* Has the library measure a simulated job, one rank after the other, on the scripted clock. It is
 * told of MPI, OpenMP and files as libsct-intercept would tell it. */
#include "planted.h"
#include "replay_in_process.h"
#include "scripted.h"

#include "core/metrics/totals.h"
#include "core/timers/registry.h"
#include "hooks/hooks.h"
#include "sources/clock.h"

#include <limits.h>
#include <math.h>

static const struct sct_operation_type calls[] = {
    [BARRIER_CALL] = {"MPI_Barrier", "barrier", "mpi", SCT_STATE_MPI},
    [ALLREDUCE_CALL] = {"MPI_Allreduce", "all2all", "mpi", SCT_STATE_MPI},
    [SENDRECV_CALL] = {"MPI_Sendrecv", "point2point", "mpi", SCT_STATE_MPI},
    [SEND_CALL] = {"MPI_Send", "point2point", "mpi", SCT_STATE_MPI},
    [RECV_CALL] = {"MPI_Recv", "point2point", "mpi", SCT_STATE_MPI},
    [FILE_WRITE_CALL] = {"MPI_File_write_at", "file io", "mpi", SCT_STATE_MPI}};

static const double BYTES_PER_SECOND = 2e8;

struct opened_region {
  struct sct_parallel_region region;
  const struct action *action;
  double at;
};

static const struct sct_hooks *hooks;
static SCT_ARRAY(struct opened_region) regions;
static double now;  /* since the rank began */
static double pace; /* of its clock */

/* Also backwards: each thread has its turn at the same stretch of time. */
static void move_clock(double to) {
  double seconds = rint((to - now) * 1e9) * 1e-9;
  work(rint(seconds * pace * 1e9) * 1e-9);
  now += seconds;
}

static void do_share(const struct opened_region *opened, int thread) {
  move_clock(opened->at);
  hooks->threads.work_begin(&opened->region, true);
  if (opened->action->at_lock > 0) {
    enum sct_thread_state previous = hooks->calls.enter(SCT_STATE_OVERHEAD);
    move_clock(now + opened->action->at_lock);
    hooks->calls.enter(previous);
  }
  move_clock(now + opened->action->thread_work[thread]);
  hooks->threads.work_end();
}

static void do_all_shares(int thread) {
  if (thread == 0) return;
  SCT_EACH (opened, regions) do_share(opened, thread);
}

static void open_region(const struct job *job, const struct action *action) {
  struct opened_region *opened = SCT_PUSH(regions);
  *opened = (struct opened_region){.action = action, .at = now};
  hooks->threads.region_fork(&opened->region, NULL, NULL);
  do_share(opened, 0);
  move_clock(opened->at + action->seconds);
  hooks->threads.region_join(&opened->region, job->threads);
}

static void count_time(int metric, double seconds) {
  sct_thread_add(sct_hot.thread, metric, seconds / sct_tick_length());
}

static void write_file(double seconds) {
  move_clock(now + seconds);
  count_time(SCT_IO_TIME, seconds);
  sct_thread_add(sct_hot.thread, SCT_BYTES_WRITTEN, rint(seconds * BYTES_PER_SECOND));
}

static void call_mpi(const struct job *job, const struct action *action) {
  enum sct_thread_state previous = hooks->calls.enter(SCT_STATE_MPI);
  if (action->what == FILE_WRITE_CALL) {
    write_file(action->seconds);
    count_time(SCT_MPI_IO_TIME, action->seconds);
  } else {
    move_clock(now + action->seconds);
  }
  int members[MOST_RANKS], count = 0;
  for (int rank = 0; rank < job->ranks; rank++) {
    if (has_rank(action->to, rank))
      log_send(rank, action->what == SENDRECV_CALL, SCT_SEND_NEVER_WAITS);
    if (has_rank(action->from, rank)) log_receive(rank, action->what == SENDRECV_CALL);
    if (has_rank(action->members, rank)) members[count++] = rank;
  }
  log_collective(members, count);
  hooks->calls.leave_call(previous, &calls[action->what], action->what == BARRIER_CALL ? 0 : 4096,
                          job->ranks, NULL);
}

/* Half of what a pair costs falls inside the timer, and half in its parent. */
static void call_tiny_timer(int timer, double seconds) {
  for (int i = 0; i < TINY_CALLS; i++) {
    move_clock(now + seconds / TINY_CALLS / 2);
    sct_start(timer);
    move_clock(now + seconds / TINY_CALLS / 2);
    sct_stop(timer);
  }
}

static void run_rank(const struct job *job, int rank, const struct simulated_rank *own) {
  unsigned long seed = job->seed + (unsigned long)rank;
  pace = 1 + random_between(&seed, 0, job->drift);
  int timers[ALL_TIMERS];
  now = 0;
  use_openmp(job->threads);
  hooks->program.begin(true, false);
  sct_registry.started_at = job->started;
  log_as_rank(rank, job->ranks, job->log_bytes);
  /* It has left MPI_Init a little before the others, so its log counts from another moment. */
  work(fmin(random_between(&seed, 0, job->skew), job->step / 100));
  for (int i = 0; i < ALL_TIMERS; i++) timers[i] = sct_new_timer(timer_name(i));
  SCT_EACH (action, own->actions) {
    switch (action->type) {
    case START:
      sct_start(timers[action->what]);
      break;
    case STOP:
      sct_stop(timers[action->what]);
      break;
    case COMPUTE:
      move_clock(now + action->seconds);
      break;
    case PARALLEL_REGION:
      open_region(job, action);
      break;
    case CALL_MPI:
      call_mpi(job, action);
      break;
    case WRITE_FILE:
      write_file(action->seconds);
      break;
    case CALL_TINY_TIMER:
      call_tiny_timer(timers[TINY], action->seconds);
      break;
    }
  }
  double end = now;
  in_team(job->threads, do_all_shares);
  regions.count = 0;
  move_clock(end);
  hooks->program.end();
}

/* Replaces what the kernel and MPI said of this process. Ranks spin while they wait in MPI. */
static void set_facts(const struct job *job, int rank, const struct simulated_rank *own,
                      struct sct_profile *profile, struct sct_process *process) {
  char host[32];
  snprintf(host, sizeof host, "node%d", host_of(job, rank));
  process->host = sct_intern(profile, host);
  bool flawed = has_rank(job->flawed, rank);
  process->program =
      sct_intern(profile, job->flaw == LIGHT_COMPONENT && flawed ? "ocean" : "model");
  if (job->flaw == SHORT_MEMBER) {
    rank_mask member = flawed ? job->flawed : first_ranks(job->ranks) & ~job->flawed;
    process->community = __builtin_ctzll(member);
    process->community_size = __builtin_popcountll(member);
  }
  double starved = own->core_wait / own->work, runnable = own->work * job->threads + own->wait;
  int first = 0, cpus = job->threads;
  for (int other = 0; other < rank; other++)
    first += cpus * (host_of(job, other) == host_of(job, rank));
  if (starved > 0) {
    first = 0;
    cpus = (int)ceil(job->ranks_per_host * job->threads * (1 - starved));
  }
  process->cpus.count = process->values.count = 0;
  sct_set_add(&process->cpus, first, first + cpus - 1);
  /* Daemons take a little from everyone. */
  starved = fmax(starved, 0.002);
  *SCT_PUSH(process->values) = sct_value_of(SCT_CPU_TIME, runnable * (1 - starved));
  *SCT_PUSH(process->values) = sct_value_of(SCT_CORE_WAIT, runnable * starved);
  profile->run.openmp = profile->run.threaded = job->threads > 1;
  profile->run.pair_cost = job->pair_cost;
}

struct sct_profile measure(const struct job *job, const struct simulation *simulation) {
  static struct replayed_rank ranks[MOST_RANKS];
  setenv("SCT_SAMPLE", "0", 1); /* samples would come in real time */
  hooks = sct_hooks();
  for (int rank = 0; rank < job->ranks; rank++) {
    run_rank(job, rank, &simulation->ranks[rank]);
    capture_rank(&ranks[rank],
                 sct_interval_for(job->started, job->started + 1.02 * simulation->elapsed));
    hooks->program.detach();
    set_facts(job, rank, &simulation->ranks[rank], &ranks[rank].profile, &ranks[rank].process);
  }
  return replay_ranks(ranks, job->ranks, LONG_MAX);
}
