#include "session/replaying.h"

#include "core/timers/registry.h"
#include "sources/clock.h"

#include <math.h>
#include <sched.h>
#include <time.h>

/* All replays of a run together take at most so many seconds, or so much of the run if that is
 * more. The walk stops a little earlier, to leave time for its results. */
static const double LEAST_ALLOWANCE = 1, SHARE_OF_RUN = 0.02, FOR_THE_WALK = 0.75;
static const double FOR_TAKING = 0.08; /* of that time */
/* Of the allowance. The program's own reports leave it to that of sct run, which comes last. */
static const double RESERVED = 0.5;
/* Seconds. Less is not worth a start. */
static const double LEAST_FOR_ONE = 0.05;
/* Seconds without news, after which a rank that waits for a letter helps to find out whether all
 * are stuck. After ten times that, or after so many looks, it sleeps between them. */
static const double PATIENCE = 1e-3;
enum { DROWSY = 2000 };

static double spent;

struct post {
  struct sct_exchange exchange;
  struct sct_comm *comm;
  double deadline;
};

static void send(struct sct_exchange *exchange, int to, int phase, const void *letter,
                 size_t bytes) {
  sct_comm_post(((struct post *)exchange)->comm, to, phase, letter, bytes);
}

static int rank_of(struct sct_exchange *exchange, int world_rank) {
  return sct_comm_rank_of(((struct post *)exchange)->comm, world_rank);
}

static bool is_late(struct sct_exchange *exchange) {
  return sct_monotonic_seconds() > ((struct post *)exchange)->deadline;
}

/* It gives its core away whenever it has no letter, as ranks may share one. */
static void deliver_letters(struct sct_comm *comm, struct sct_replay *replay) {
  static _Alignas(double) char letter[SCT_LONGEST_LETTER];
  double last_news = sct_monotonic_seconds();
  for (int looks = 0; sct_replay_phase(replay) >= 0;) {
    size_t bytes = sct_comm_collect(comm, sct_replay_phase(replay), letter, sizeof letter);
    if (bytes) {
      if (sct_replay_take(replay, letter, bytes)) looks = 0, last_news = sct_monotonic_seconds();
      continue;
    }
    double idle = sct_monotonic_seconds() - last_news;
    if (idle > PATIENCE || !sct_replay_expects_letters(replay)) sct_replay_rest(replay);
    if (looks == DROWSY || idle > 10 * PATIENCE)
      nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    else
      sched_yield(), looks++;
  }
  sct_comm_flush(comm);
}

/* Where ranks share cores, preparing a full log could use up all the time. It takes several times
 * as long as taking the log did, so that tells how much of each window there is time for. */
static void shorten_windows(struct sct_rank_log *log, double allowance) {
  double part = FOR_TAKING * allowance / log->taking;
  SCT_EACH (window, log->windows)
    if (part < 1) window->to = window->from + part * (fmin(window->to, log->length) - window->from);
}

double sct_replay_allowance(bool is_last) {
  double run = sct_seconds((int64_t)(sct_now() - sct_registry.started)),
         all = fmax(LEAST_ALLOWANCE, SHARE_OF_RUN * run), reserved = RESERVED * all;
  if (is_last) return fmax(all - spent, LEAST_FOR_ONE);
  double left = all - spent - (sct_registry.under_sct_run ? reserved : 0);
  return left < LEAST_FOR_ONE ? 0 : left;
}

bool sct_replay_over(struct sct_comm *comm, double began, double allowance,
                     struct sct_rank_log *log, struct sct_profile *profile,
                     struct sct_process *process) {
  /* Reports take turns, and one must get through when memory has run out. */
  static _Alignas(double) char memory[SCT_REPLAY_BYTES];
  int has_log = log->calls.count > 0;
  sct_comm_max(comm, &has_log, 1);
  if (!has_log) return true;
  if (log->taking > 0) shorten_windows(log, allowance);
  struct post post = {{sct_comm_rank(comm), sct_comm_size(comm), send, rank_of, is_late},
                      comm,
                      began + FOR_THE_WALK * allowance};
  struct sct_replay *replay = sct_replay_begin(memory, &post.exchange, log, profile, process);
  deliver_letters(comm, replay);
  bool is_stored = sct_replay_end(replay);
  spent += sct_monotonic_seconds() - began;
  return is_stored;
}
