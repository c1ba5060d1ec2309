/* Losses between ranks. The time that the mean rank of a group waits is shared out: first to uneven
 * work and I/O, timer by timer, and what is left to communication, or to idling beside a busier
 * group. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>

/* The slowest rank's work over the mean, below which a timer counts as even. */
static const double UNEVEN = 1.05;

/* Of the mean rank of a group. */
struct waiting {
  bool observed;
  double all, on_ideal_network;
  double explained; /* by uneven work and I/O */
};

static double above_mean(const struct sct_spread *spread, int ranks) {
  return spread->count ? fmax(0, spread->max - spread->sum / ranks) : 0;
}

static struct waiting waiting_of(const struct sct_evidence *evidence,
                                 const struct sct_group *group) {
  int ranks = group->sum.time.count;
  /* A rank that ends early waits for the end of the job. */
  double at_end = above_mean(&group->sum.time, ranks);
  struct waiting waiting = {.all = at_end, .on_ideal_network = at_end};
  for (const struct sct_class_times *times = group->times;
       times < group->times + evidence->profile->paths.count; times++) {
    waiting.observed |= times->wait.count > 0;
    waiting.all += times->wait.sum / ranks;
    waiting.on_ideal_network += times->ideal_wait / ranks;
    waiting.explained += above_mean(&times->work.all, ranks) + above_mean(&times->io, ranks);
  }
  return waiting;
}

static double unexplained(struct waiting waiting) {
  return waiting.observed ? fmax(0, waiting.all - waiting.explained) : 0;
}

/* What a warm-up or a spike of that rank already accounts for. */
static double in_slow_calls(const struct sct_evidence *evidence, int path, int rank) {
  SCT_EACH (loss, evidence->losses)
    if (loss->path == path &&
        (loss->cause == SCT_SLOW_CALLS || loss->cause == SCT_SLOW_FIRST_CALL) &&
        (rank < 0 || sct_set_has(&loss->ranks, rank)))
      return loss->seconds;
  return 0;
}

/* Without interception, uneven work shows twice: in its own timer, and in the one where the others
 * wait for it. The work takes longer, since it includes what all have to do. */
static bool mirrors_other_work(const struct sct_evidence *evidence, const struct sct_group *group,
                               int path) {
  const struct sct_ranking *own = &group->times[path].work;
  double range = own->all.max - (own->all.count < group->sum.time.count ? 0 : own->all.min),
         others = 0, longest = 0;
  for (int i = 0; i < (int)evidence->profile->paths.count; i++) {
    const struct sct_spread *other = &group->times[i].work.all;
    double other_range = other->max - (other->count < group->sum.time.count ? 0 : other->min);
    bool slow_here = false;
    for (int j = 0; j < own->most.count; j++)
      slow_here |= own->most.at[j].rank == other->max_rank &&
                   own->most.at[j].time > own->all.max - range / 2;
    if (i == path || !other->count || slow_here || other_range < (1 - SCT_DOMINANT_SHARE) * range)
      continue;
    others += other_range;
    longest = fmax(longest, other->count < group->sum.time.count ? INFINITY : other->min);
  }
  return own->all.count == group->sum.time.count && others >= SCT_DOMINANT_SHARE * range &&
         longest > own->all.min;
}

static void add_imbalance(struct sct_evidence *evidence, const struct sct_group *group, int path,
                          const struct sct_ranking *work, double seconds, bool observed) {
  double weight = sct_group_weight(evidence, group);
  /* Without classes, a profile does not tell how uneven a parent's own work is. */
  double own = evidence->profile->rank_classes.count
                   ? above_mean(&group->times[path].work.all, group->sum.time.count)
                   : NAN;
  struct sct_loss *loss =
      sct_add_summed_loss(evidence, SCT_IMBALANCE, path, seconds * weight, own * weight);
  double mean = work->all.sum / group->sum.time.count;
  loss->most = work->all.max;
  loss->mean = mean;
  for (int i = 0; i < work->most.count; i++)
    if (work->most.at[i].time >= (work->all.max + mean) / 2)
      sct_set_add(&loss->ranks, work->most.at[i].rank, work->most.at[i].rank);
  int slow = sct_set_size(&loss->ranks);
  sct_append(&loss->text, ": ");
  sct_say_ranks(&loss->text, evidence->profile, &loss->ranks);
  sct_append(&loss->text, "%s %s%s %s against a mean of %s",
             slow == SCT_LEADING_RANKS ? " and maybe more" : "", observed ? "work" : "take",
             slow > 1 ? " up to" : "s", sct_duration(work->all.max).text, sct_duration(mean).text);
  if (evidence->groups.count > 1) sct_append(&loss->text, " in %s", group->title);
  sct_append(&loss->text, ".");
  loss->advice = sct_copy(
      work->all.count < group->sum.time.count
          ? "Only some ranks run it: share it among all, or overlap it with the others' work."
          : "Share that work more evenly among the ranks.");
  if (!observed && work->all.count == group->sum.time.count)
    sct_append(&loss->advice,
               " If the time is waiting, look at rank %d instead; sct run tells which it is.",
               work->all.min_rank);
}

/* A timer's own work comes first, as its siblings may cancel it out in their parent. What is too
 * small to name there may still add up in the timers around. */
static void diagnose_imbalance(struct sct_evidence *evidence, const struct sct_group *group,
                               struct waiting waiting, int varying) {
  const struct sct_profile *profile = evidence->profile;
  int ranks = group->sum.time.count, *order = sct_inner_paths_first(evidence);
  double *named_inside = sct_alloc(profile->paths.count, sizeof *named_inside);
  double least = evidence->least / sct_group_weight(evidence, group),
         most = waiting.observed ? waiting.all : INFINITY;
  for (size_t i = 0; i < profile->paths.count; i++) {
    int path = order[i], around = sct_enclosing_path(profile, path, evidence->program);
    const struct sct_class_times *times = &group->times[path];
    struct sct_ranking work = times->work;
    double uneven = above_mean(&work.all, ranks),
           with_children = above_mean(&times->all_work, ranks) - named_inside[path];
    if (uneven < least && with_children >= least) {
      uneven = with_children;
      work = sct_ranking_of(times->all_work.max, times->all_work.max_rank);
      work.all = times->all_work;
    }
    bool matters = fmin(uneven, most) >= least && work.all.max >= UNEVEN * work.all.sum / ranks;
    if (around >= 0) named_inside[around] += named_inside[path] + (matters ? uneven : 0);
    if (!matters || path == varying || profile->paths.at[path].unstopped ||
        in_slow_calls(evidence, path, work.all.max_rank) >= SCT_DOMINANT_SHARE * uneven)
      continue;
    if (waiting.observed || !mirrors_other_work(evidence, group, path))
      add_imbalance(evidence, group, path, &work, fmin(uneven, most), waiting.observed);
  }
  free(named_inside);
  free(order);
}

/* The innermost timer whose calls differ enough to make the others wait for `lost` seconds, or -1.
 * Calls that hold the waiting differ too, and are no cause. */
static int varying_timer(const struct sct_evidence *evidence, const struct sct_group *group,
                         double lost) {
  int found = -1, *order = sct_inner_paths_first(evidence);
  double most = (1 - SCT_DOMINANT_SHARE) * lost,
         *inside = sct_alloc(evidence->profile->paths.count, sizeof *inside);
  for (size_t i = 0; i < evidence->profile->paths.count; i++) {
    int path = order[i], parent = evidence->profile->paths.at[path].parent;
    const struct sct_class_times *times = &group->times[path];
    const struct sct_history *history = sct_history_in(&evidence->profile->paths.at[path].history);
    if (!history || !times->time.count) continue;
    /* In each step the slowest of the ranks decides. */
    double slowest = sct_history_quantile(history, 1 - 0.5 / times->time.count);
    double excess = (slowest * times->calls - times->time.sum) / times->time.count;
    double wait = (times->time.sum - times->all_work.sum) / times->time.count;
    if (times->calls < 3.0 * times->time.count || !(wait < (1 - SCT_DOMINANT_SHARE) * excess))
      excess = 0;
    if (parent >= 0) inside[parent] = fmax(inside[parent], fmax(inside[path], excess));
    if (excess <= most || inside[path] >= SCT_DOMINANT_SHARE * excess) continue;
    most = excess;
    found = path;
  }
  free(inside);
  free(order);
  return found;
}

static bool has_ideal_clock(const struct sct_evidence *evidence) {
  int whole = sct_main_path(evidence->profile);
  return whole >= 0 && evidence->profile->paths.at[whole].pop_inputs.cpus &&
         !isnan(evidence->profile->paths.at[whole].pop_inputs.ideal);
}

static void diagnose_busiest(struct sct_evidence *evidence, const struct sct_group *group,
                             struct waiting waiting) {
  int ranks = group->sum.time.count;
  double left = unexplained(waiting);
  /* Spikes on several ranks make them wait in turn. */
  for (int path = 0; path < (int)evidence->profile->paths.count; path++) {
    double spikes = in_slow_calls(evidence, path, -1) * (ranks - 1) / ranks -
                    above_mean(&group->times[path].work.all, ranks);
    if (spikes > 0 && group->times[path].wait.sum < spikes * ranks * SCT_DOMINANT_SHARE &&
        evidence->profile->paths.at[path].history.at->slowest.count > 1) {
      const struct sct_call *slowest = evidence->profile->paths.at[path].history.at->slowest.at;
      if (slowest[0].number != slowest[1].number) left = fmax(0, left - spikes);
    }
  }
  bool ideal = has_ideal_clock(evidence);
  double transfer = ideal ? fmin(left, fmax(0, waiting.all - waiting.on_ideal_network)) : 0,
         in_turn = left - transfer;
  int varying = in_turn >= evidence->least ? varying_timer(evidence, group, in_turn) : -1;
  /* Ranks that are slow by chance do not come out quite even. */
  double by_chance = varying >= 0 ? above_mean(&group->times[varying].work.all, ranks) : 0;
  bool one_cause = varying >= 0 && by_chance < in_turn;
  diagnose_imbalance(evidence, group, waiting, one_cause ? varying : -1);
  sct_add_communication(evidence, group, ideal ? SCT_WAITING_IN_TURN : SCT_UNSPLIT_COMMUNICATION,
                        varying, in_turn + (one_cause ? by_chance : 0));
  sct_add_communication(evidence, group, SCT_DATA_TRANSFER, -1, transfer);
}

static void diagnose_idling(struct sct_evidence *evidence, const struct sct_group *group,
                            struct waiting waiting, double usual_waiting) {
  double early = evidence->busiest->sum.time.max - group->sum.time.max,
         waits = unexplained(waiting) - usual_waiting;
  double idle = early + waits, seconds = idle * sct_group_weight(evidence, group);
  diagnose_imbalance(evidence, group, waiting, -1);
  if (!(seconds >= evidence->least)) return;
  struct sct_loss *loss = sct_add_loss(
      evidence, SCT_IDLE_RANKS,
      waits > early ? sct_path_of_waiting(evidence, group, SCT_IDLE_RANKS) : evidence->program,
      seconds);
  bool one = group->sum.time.count == 1;
  loss->most = idle;
  sct_set_join(&loss->ranks, &group->sum.ranks);
  sct_append(&loss->text, ": ");
  sct_say_ranks(&loss->text, evidence->profile, &loss->ranks);
  if (group->named) sct_append(&loss->text, " (%s)", group->title);
  sct_append(&loss->text, waits > early ? " wait%s %s for %s." : " end%s %s before %s.",
             one ? "s" : "", sct_duration(idle).text, evidence->busiest->title);
  loss->advice = sct_format("Give %s more of the ranks, or %s more to do.",
                            evidence->busiest->named ? evidence->busiest->title : "the busy group",
                            one ? "that rank" : "the idle ones");
}

void sct_diagnose_ranks(struct sct_evidence *evidence) {
  if (evidence->profile->run.ranks < 2 || !evidence->busiest) return;
  struct waiting of_busiest = waiting_of(evidence, evidence->busiest);
  diagnose_busiest(evidence, evidence->busiest, of_busiest);
  SCT_EACH (group, evidence->groups)
    if (group != evidence->busiest && group->sum.time.count)
      diagnose_idling(evidence, group, waiting_of(evidence, group), unexplained(of_busiest));
}
