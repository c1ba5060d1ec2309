/* From the sums over the windows to figures of the whole run. The totals know how much there was,
 * and the windows tell in which proportions. */
#include "replay/state.h"

#include "profile/pop_inputs.h"

#include <math.h>

/* If a timer waits this many times longer than its windows suggest, they have missed something. */
static const double MISSED = 1.5;
/* Of a piece of work. One window that holds less of it may have met an odd call. */
static const double LEAST_IN_ONE_WINDOW = 0.1;

void sct_add_window_sums(struct sct_replay *replay, const void *others) {
  const struct sct_window_sums *other = others;
  replay->sums.ranks += other->ranks;
  replay->sums.replayed += other->replayed;
  for (int i = 0; i < replay->nominees.count; i++)
    replay->sums.most_work[i] = fmax(replay->sums.most_work[i], other->most_work[i]);
  for (int window = 0; window < replay->common.count; window++)
    for (int i = 0; i < replay->nominees.count; i++) {
      replay->sums.of[window][i].waiting += other->of[window][i].waiting;
      replay->sums.of[window][i].work += other->of[window][i].work;
    }
}

static bool is_exact(const struct sct_replay *replay) {
  return sct_is_whole_run(replay) && !replay->ending.is_stopped;
}

/* What turns a candidate's sums into those of the run. It is 0 if the windows saw too little. */
struct estimate {
  double scale, waiting, error; /* the last two for the mean rank */
};

static struct estimate estimate_of(const struct sct_replay *replay, int candidate) {
  struct sct_effect all = {0};
  double total = replay->totals.seconds[candidate], ranks = replay->totals.ranks[candidate],
         seen = 0;
  int windows = 0;
  for (int window = 0; window < replay->common.count; window++) {
    struct sct_effect own = replay->sums.of[window][candidate];
    all.waiting += own.waiting;
    all.work += own.work;
    if (own.work > 0) windows++, seen += own.work / replay->windows[window].weight;
  }
  if (!windows || (windows < 2 && seen < LEAST_IN_ONE_WINDOW * total)) return (struct estimate){0};
  if (is_exact(replay)) return (struct estimate){1, all.waiting / ranks, 0};
  double squares = 0, scale = total / all.work;
  for (int window = 0; window < replay->common.count; window++) {
    struct sct_effect own = replay->sums.of[window][candidate];
    squares += pow(own.waiting - own.work * all.waiting / all.work, 2);
  }
  /* Of one window nothing tells how typical it is. */
  double error = windows > 1 ? sqrt(squares * windows / (windows - 1)) : fabs(all.waiting) / 2;
  error *= scale / ranks * sqrt(fmax(0, 1 - seen / total));
  /* The windows may all agree, and have missed the time in which a rank was slow. */
  double missed = replay->totals.most[candidate] - scale * replay->sums.most_work[candidate];
  return (struct estimate){scale, scale * all.waiting / ranks, fmax(error, missed / 2)};
}

static uint64_t key_around(const struct sct_replay *replay, const struct sct_work_item *item) {
  while (item->parent >= 0) {
    item = &replay->items.at[item->parent];
    if (item->candidate >= 0 && estimate_of(replay, item->candidate).scale > 0) return item->key;
  }
  return 0;
}

static void store_delay(struct sct_replay *replay, const struct sct_work_item *item) {
  const struct sct_candidate_work *candidate = &replay->candidates[item->candidate];
  struct estimate estimate = estimate_of(replay, item->candidate);
  if (!(estimate.scale > 0)) return;
  int rank = replay->process->rank;
  double mean = replay->totals.seconds[item->candidate] / replay->totals.ranks[item->candidate];
  struct sct_delay delay = {.key = item->key,
                            .parent = key_around(replay, item),
                            .kind = item->kind,
                            .work = sct_ranking_of(item->seconds, rank),
                            .waiting = estimate.scale * candidate->waiting,
                            .chained = estimate.scale * candidate->chained * mean,
                            .critical = estimate.scale * (candidate->critical + candidate->work),
                            .error = estimate.error};
  if (item->kind == SCT_FUNCTION_WORK) delay.code = replay->log->functions.at[item->code].code;
  if (item->kind == SCT_STRETCH_WORK) {
    delay.code = replay->log->sites.at[item->code].code;
    delay.operation = replay->log->sites.at[item->code].operation;
  }
  if (estimate.waiting > 0.01 * replay->common.length && delay.waiting >= estimate.waiting / 2)
    sct_set_add(&delay.waiting_ranks, rank, rank);
  sct_delays_take(&replay->profile->paths.at[item->path].delays, &delay);
}

/* A timer's own waiting in the whole run. What is not known to be transfer counts as ideal. */
struct waiting {
  double ideal, followed, unfollowed; /* the last two are parts of the first */
  double unseen, of_other_threads;    /* parts of `unfollowed` */
};

static struct waiting waiting_in(const struct sct_replay *replay, int path) {
  struct sct_logged_totals totals = {0};
  if ((size_t)path < replay->log->totals.count) totals = replay->log->totals.at[path];
  const struct sct_path_sums *sums = &replay->paths[path];
  double all = replay->splits[path].wait, at_ends = fmin(totals.in_start_and_end, all);
  double of_others = replay->log->has_other_threads ? fmax(0, all - at_ends - totals.in_calls) : 0;
  double own = all - at_ends - of_others, scale = 1, unseen = 0;
  if (!is_exact(replay)) {
    /* By time, a window amid short calls would stand for the long ones too. By calls, so would one
     * that has joined many polls. */
    double expected = sums->mpi > 0 ? sums->mpi * fmin(replay->measured / replay->counted_seconds,
                                                       totals.calls / sums->calls)
                                    : 0;
    if (own > MISSED * expected) unseen = own - expected;
    scale = sums->mpi > 0 ? (own - unseen) / sums->mpi : 0;
  } else if (sums->mpi > own) {
    scale = own / sums->mpi;
  }
  return (struct waiting){scale * sums->ideal_wait + at_ends + of_others + unseen,
                          scale * fmax(0, sums->ideal_wait - sums->unfollowed),
                          scale * sums->unfollowed + of_others + unseen, unseen, of_others};
}

static void add_waiting(struct waiting *into, struct waiting from) {
  *into = (struct waiting){into->ideal + from.ideal, into->followed + from.followed,
                           into->unfollowed + from.unfollowed, into->unseen + from.unseen,
                           into->of_other_threads + from.of_other_threads};
}

static char *why_unfollowed(const struct sct_replay *replay, struct waiting waiting) {
  if (waiting.of_other_threads > waiting.unfollowed / 2)
    return sct_copy("more than one thread of a rank communicates");
  if (waiting.unseen > waiting.unfollowed / 2)
    return sct_copy(replay->ending.is_stopped
                        ? "the replay ran out of time before it came to much of the waiting"
                        : "much of the waiting lies outside the windows of the log, as when a step "
                          "has more calls than a window holds; sct run --ideal makes them longer");
  size_t longest = 0;
  for (size_t site = 1; site < replay->log->sites.count; site++)
    if (replay->unfollowed_at[site] > replay->unfollowed_at[longest]) longest = site;
  return sct_format(
      "the replay cannot tell what %s waits for, as with one-sided calls or a partner "
      "that kept no log%s",
      replay->log->sites.count ? replay->log->sites.at[longest].operation : "a call",
      is_exact(replay) ? "" : " of that step");
}

/* The main thread's row speaks for the rank. Rows go by path and thread, so it is the first. Gives
 * the waiting whose cause is known. */
static double store_waiting(struct sct_replay *replay) {
  struct sct_profile *profile = replay->profile;
  struct waiting *inclusive = sct_alloc(profile->paths.count, sizeof *inclusive);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    struct waiting own = waiting_in(replay, path);
    for (int around = path; around >= 0 && own.ideal > 0;
         around = sct_enclosing_path(profile, around, replay->program))
      add_waiting(&inclusive[around], own);
  }
  SCT_EACH (row, replay->process->rows) {
    if (row > replay->process->rows.at && row[-1].path == row->path) continue;
    struct sct_value values[] = {
        sct_value_of(SCT_IDEAL_WAIT,
                     inclusive[row->path].ideal + sct_amount_or(&row->values, SCT_MPI_IO_TIME, 0)),
        sct_value_of(SCT_UNFOLLOWED_WAIT, inclusive[row->path].unfollowed)};
    for (size_t i = 0; i < SCT_LENGTH(values); i++)
      if (values[i].amount > 0) sct_values_add(&profile->metrics, &row->values, &values[i]);
  }
  replay->process->ideal = true;
  double in_mpi = 0;
  for (size_t path = 0; path < profile->paths.count; path++) in_mpi += replay->splits[path].wait;
  if (sct_is_too_unfollowed(inclusive[replay->program].unfollowed, in_mpi, replay->measured)) {
    char *why = why_unfollowed(replay, inclusive[replay->program]);
    profile->run.no_ideal = sct_intern(profile, why);
    free(why);
  }
  double followed = inclusive[replay->program].followed;
  free(inclusive);
  return followed;
}

void sct_store_results(struct sct_replay *replay) {
  struct sct_profile *profile = replay->profile;
  if (replay->program < 0 || replay->common.count < 0) return;
  if (!replay->failure && !replay->log->calls.count)
    replay->failure = "some ranks kept no log; SCT_IDEAL_NETWORK must reach every rank (Open MPI "
                      "needs mpirun -x)";
  profile->run.no_ideal = sct_intern(profile, replay->failure);
  if (replay->failure) return;
  profile->replayed.share =
      is_exact(replay)
          ? 1
          : fmin(1, replay->sums.replayed / replay->sums.ranks / replay->common.length);
  profile->replayed.windows = replay->common.count;
  profile->replayed.stopped = replay->ending.is_stopped;
  sct_store_traffic(replay, store_waiting(replay));
  SCT_EACH (item, replay->items)
    if (item->candidate >= 0) store_delay(replay, item);
  sct_store_timeline(replay);
  sct_replayed_settle(&profile->replayed);
}
