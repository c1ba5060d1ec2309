/* Losses between ranks. The time that the mean rank of a group waits is shared out: first to the
 * causes that the replay has found, then by the totals to uneven work and I/O that it has not seen,
 * and what is left to communication, or to idling beside a busier group. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>

/* The slowest rank's work over the mean, below which a timer counts as even. */
static const double UNEVEN = 1.05;

/* Of the mean rank of a group. */
struct waiting {
  bool observed;
  bool is_replayed; /* well enough to go by */
  double all, on_ideal_network;
  double unknown;       /* of which the replay does not tell the cause */
  double explained;     /* of that, by uneven work and I/O */
  double uneven_unseen; /* all of that in timers that the replay has not tried */
  double by_delays;     /* of what is not unknown */
};

static double uneven_in(const struct sct_group *group, int path) {
  int ranks = group->sum.time.count;
  return sct_above_mean(&group->times[path].work.all, ranks) +
         sct_above_mean(&group->times[path].io, ranks);
}

static struct waiting waiting_of(const struct sct_evidence *evidence,
                                 const struct sct_group *group) {
  const struct sct_profile *profile = evidence->profile;
  int ranks = group->sum.time.count;
  /* A rank that ends early waits for the end of the job, which only a whole log shows. */
  double at_end = sct_above_mean(&group->sum.time, ranks), uneven = 0, uneven_unseen = 0,
         unfollowed = profile->replayed.share < 1 ? at_end : 0;
  struct waiting waiting = {.all = at_end, .on_ideal_network = at_end};
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_class_times *times = &group->times[path];
    bool is_seen = sct_has_delay(evidence, group, path);
    waiting.observed |= times->wait.count > 0;
    waiting.is_replayed |= is_seen;
    waiting.all += times->wait.sum / ranks;
    waiting.on_ideal_network += times->ideal_wait / ranks;
    unfollowed += times->unfollowed_wait / ranks;
    uneven += uneven_in(group, path);
    if (!is_seen) uneven_unseen += uneven_in(group, path);
  }
  waiting.uneven_unseen = uneven_unseen;
  uneven_unseen = fmin(uneven_unseen, unfollowed);
  waiting.is_replayed &= unfollowed - uneven_unseen <= (waiting.all - uneven_unseen) / 2;
  waiting.unknown = waiting.is_replayed ? unfollowed : waiting.all;
  waiting.explained = waiting.is_replayed ? uneven_unseen : uneven;
  return waiting;
}

static double unexplained(struct waiting waiting) {
  return waiting.observed ? fmax(0, waiting.unknown - waiting.explained) : 0;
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
                   ? sct_above_mean(&group->times[path].work.all, group->sum.time.count)
                   : NAN;
  sct_explain_imbalance(
      evidence, group,
      sct_add_summed_loss(evidence, SCT_IMBALANCE, path, seconds * weight, own * weight), work,
      observed);
}

/* A timer's own work comes first, as its siblings may cancel it out in their parent. What is too
 * small to name there may still add up in the timers around. */
static void diagnose_imbalance(struct sct_evidence *evidence, const struct sct_group *group,
                               struct waiting waiting) {
  const struct sct_profile *profile = evidence->profile;
  int ranks = group->sum.time.count, *order = sct_inner_paths_first(evidence);
  double *named_inside = sct_alloc(profile->paths.count, sizeof *named_inside);
  double least = evidence->least / sct_group_weight(evidence, group),
         most = waiting.observed ? waiting.unknown : INFINITY;
  for (size_t i = 0; i < profile->paths.count; i++) {
    int path = order[i], around = sct_enclosing_path(profile, path, evidence->program);
    const struct sct_class_times *times = &group->times[path];
    struct sct_ranking work = times->work;
    double uneven = sct_above_mean(&work.all, ranks),
           with_children = sct_above_mean(&times->all_work, ranks) - named_inside[path];
    if (uneven < least && with_children >= least) {
      uneven = with_children;
      work = sct_ranking_of(times->all_work.max, times->all_work.max_rank);
      work.all = times->all_work;
    }
    bool matters = fmin(uneven, most) >= least && work.all.max >= UNEVEN * work.all.sum / ranks;
    if (around >= 0) named_inside[around] += named_inside[path] + (matters ? uneven : 0);
    if (!matters || (waiting.is_replayed && sct_has_delay(evidence, group, path)) ||
        profile->paths.at[path].unstopped ||
        in_slow_calls(evidence, path, work.all.max_rank) >= SCT_DOMINANT_SHARE * uneven)
      continue;
    if (waiting.observed || !mirrors_other_work(evidence, group, path))
      add_imbalance(evidence, group, path, &work, fmin(uneven, most), waiting.observed);
  }
  free(named_inside);
  free(order);
}

static bool has_ideal_clock(const struct sct_evidence *evidence) {
  int whole = sct_main_path(evidence->profile);
  return whole >= 0 && evidence->profile->paths.at[whole].pop_inputs.cpus &&
         !isnan(evidence->profile->paths.at[whole].pop_inputs.ideal);
}

/* Spikes on several ranks make them wait in turn. */
static double waiting_for_spikes(const struct sct_evidence *evidence,
                                 const struct sct_group *group) {
  int ranks = group->sum.time.count;
  double seconds = 0;
  for (int path = 0; path < (int)evidence->profile->paths.count; path++) {
    double spikes = in_slow_calls(evidence, path, -1) * (ranks - 1) / ranks -
                    sct_above_mean(&group->times[path].work.all, ranks);
    if (spikes > 0 && group->times[path].wait.sum < spikes * ranks * SCT_DOMINANT_SHARE &&
        evidence->profile->paths.at[path].history.at->slowest.count > 1) {
      const struct sct_call *slowest = evidence->profile->paths.at[path].history.at->slowest.at;
      if (slowest[0].number != slowest[1].number) seconds += spikes;
    }
  }
  return seconds;
}

static void add_transfer(struct sct_evidence *evidence, const struct sct_group *group,
                         double seconds) {
  evidence->without_core = sct_transfer_without_core(&group->sum, seconds);
  sct_add_communication(evidence, group, SCT_DATA_TRANSFER, seconds - evidence->without_core);
}

/* The waiting that none of the group's own uneven work explains. */
static double left_over(struct waiting waiting) {
  return unexplained(waiting) + fmax(0, waiting.all - waiting.unknown - waiting.by_delays);
}

/* Evening out a group gains only until it has to wait for another. The rest of its imbalance cannot
 * be won back, and has no other cause. */
static double capped_by_other_groups(const struct sct_evidence *evidence,
                                     const struct sct_group *group, struct waiting waiting) {
  if (!waiting.is_replayed || evidence->groups.count < 2 || evidence->program < 0) return 0;
  double uneven = sct_above_mean(&group->times[evidence->program].all_work, group->sum.time.count);
  return fmax(0, uneven - waiting.explained - waiting.by_delays);
}

static void diagnose_busiest(struct sct_evidence *evidence, const struct sct_group *group,
                             struct waiting waiting) {
  double left = unexplained(waiting), transfer = fmax(0, waiting.all - waiting.on_ideal_network),
         in_turn = 0;
  if (waiting.is_replayed) {
    in_turn = fmax(0, waiting.on_ideal_network - waiting.unknown - waiting.by_delays);
  } else {
    left = fmax(0, left - waiting_for_spikes(evidence, group));
    /* Where the replay saw too little to go by, what it did see of the transfer still holds. */
    bool is_split = has_ideal_clock(evidence);
    transfer = is_split || evidence->profile->replayed.windows ? fmin(left, transfer) : 0;
    left -= transfer;
    if (is_split) in_turn = left, left = 0;
  }
  double by_rare_work = sct_diagnose_rare_work(evidence, group, left + in_turn);
  sct_add_communication(evidence, group, SCT_WAITING_IN_TURN,
                        in_turn - fmax(0, by_rare_work - left));
  sct_add_communication(evidence, group, SCT_UNSPLIT_COMMUNICATION, left - by_rare_work);
  add_transfer(evidence, group, transfer);
}

static struct waiting diagnose_uneven_work(struct sct_evidence *evidence,
                                           const struct sct_group *group) {
  struct waiting waiting = waiting_of(evidence, group);
  if (waiting.is_replayed) {
    waiting.by_delays = sct_diagnose_delays(evidence, group, waiting.all);
    /* The windows may have seen some waiting, and too little of the timer that causes it. */
    double untried = fmax(0, fmin(waiting.uneven_unseen - waiting.explained,
                                  waiting.on_ideal_network - waiting.unknown - waiting.by_delays));
    waiting.unknown += untried;
    waiting.explained += untried;
  }
  diagnose_imbalance(evidence, group, waiting);
  return waiting;
}

static void diagnose_idling(struct sct_evidence *evidence, const struct sct_group *group,
                            struct waiting waiting, double usual_waiting) {
  double early = evidence->busiest->sum.time.max - group->sum.time.max,
         waits = left_over(waiting) - usual_waiting;
  double idle = early + waits, seconds = idle * sct_group_weight(evidence, group);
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
  struct waiting of_busiest = diagnose_uneven_work(evidence, evidence->busiest);
  of_busiest.by_delays += capped_by_other_groups(evidence, evidence->busiest, of_busiest);
  diagnose_busiest(evidence, evidence->busiest, of_busiest);
  SCT_EACH (group, evidence->groups)
    if (group != evidence->busiest && group->sum.time.count)
      diagnose_idling(evidence, group, diagnose_uneven_work(evidence, group),
                      left_over(of_busiest));
}
