/* An imbalance need not be the program's: a core may be slower, or shared. */
#include "analysis/diagnosis/evidence.h"

#include <math.h>

/* Of a rank's work. Smaller functions and timers are too noisy to count either way. */
static const double LEAST_PIECE = 0.05;
/* A core that is shared, or of a slower kind, takes at most about so much longer. */
static const double MOST_SLOWDOWN = 2.2;

/* A function, or a timer's own work. */
struct piece {
  double own, mean; /* the seconds of the slow rank, and of the mean one */
  double noise;     /* of `own`, from sampling */
};
typedef SCT_ARRAY(struct piece) pieces;

static void add_piece(pieces *all, const struct sct_ranking *time, int rank, double interval) {
  if (time->all.count < 2) return;
  struct piece piece = {.mean = sct_spread_mean(&time->all)};
  piece.own = piece.mean; /* at most, if it is not among the slowest */
  for (int i = 0; i < time->most.count; i++)
    if (time->most.at[i].rank == rank) piece.own = time->most.at[i].time;
  piece.noise = sqrt(piece.own * interval);
  *SCT_PUSH(*all) = piece;
}

/* Frees the list. */
static bool are_stretched_alike(pieces *all) {
  double own = 0, mean = 0;
  SCT_EACH (piece, *all) own += piece->own, mean += piece->mean;
  int stretched = 0, unlike = 0;
  SCT_EACH (piece, *all) {
    if (piece->mean < LEAST_PIECE * mean) continue;
    double stretch = piece->mean * (own / mean - 1), half_stretched = piece->mean + stretch / 2;
    stretched += piece->own > half_stretched && piece->own > piece->mean + piece->noise / 2;
    unlike += piece->own + piece->noise < half_stretched ||
              piece->own - piece->noise > piece->mean + 2 * stretch;
  }
  free(all->at);
  return own > mean && stretched >= 2 && !unlike;
}

/* The evidence in words, or NULL if there is none. */
static const char *sign_of_slow_core(const struct sct_evidence *evidence,
                                     const struct sct_group *group, int path, int rank) {
  const struct sct_class_times *times = &group->times[path];
  if (times->instructions.count == times->time.count) {
    double more_work = times->instructions.max / sct_spread_mean(&times->instructions) - 1,
           more_time = times->all_work.max / sct_spread_mean(&times->all_work) - 1;
    return more_work < more_time / 4 ? "runs about as many instructions as the others" : NULL;
  }
  const struct sct_profile *profile = evidence->profile;
  pieces all = {0};
  SCT_EACH (timer, profile->paths) {
    sct_details functions = sct_details_of_kind(&timer->details, SCT_FUNCTION, SCT_BY_LINE);
    SCT_EACH (function, functions)
      if (!function->rest && evidence->groups.count == 1)
        add_piece(&all, &function->time, rank, profile->run.sampling_interval);
    free(functions.at);
  }
  if (all.count) return are_stretched_alike(&all) ? "is slower in all its functions alike" : NULL;
  /* Without interception a timer may hold waiting, which is no sign of anything. */
  for (size_t i = 0; times->wait.count && i < profile->paths.count; i++)
    add_piece(&all, &group->times[i].work, rank, 0);
  return are_stretched_alike(&all) ? "is slower in all its timers alike" : NULL;
}

void sct_suspect_slow_cores(struct sct_evidence *evidence) {
  SCT_EACH (loss, evidence->losses)
    SCT_EACH (group, evidence->groups) {
      if (loss->cause != SCT_IMBALANCE || !loss->ranks.count ||
          !sct_set_includes(&group->sum.ranks, &loss->ranks))
        continue;
      const struct sct_class_times *times = &group->times[loss->path];
      int rank = sct_set_has(&loss->ranks, times->work.all.max_rank) ? times->work.all.max_rank
                                                                     : loss->ranks.at->first;
      const char *sign = times->time.count == group->sum.time.count &&
                                 times->all_work.max <= MOST_SLOWDOWN * times->all_work.min
                             ? sign_of_slow_core(evidence, group, loss->path, rank)
                             : NULL;
      if (!sign) continue;
      sct_append(&loss->text, " Rank %d %s, so its core may be slower.", rank, sign);
      free(loss->advice);
      loss->advice =
          sct_format("To tell, bind the ranks to each other's cores. If rank %d is still the slow "
                     "one, the cause is in its work: share that more evenly.",
                     rank);
    }
}
