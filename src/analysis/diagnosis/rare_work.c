/* Work that comes too seldom for the windows of the log, as radiation may. If its slow rank
 * changes, its totals are even too, and only the lengths of its calls tell of it. */
#include "analysis/diagnosis/evidence.h"

#include <math.h>

/* What the mean rank waits if each step takes as long as the slowest of the ranks' calls, beyond
 * what the totals show. Calls that hold the waiting differ too, and are no cause. */
static double waiting_caused_by(const struct sct_evidence *evidence, const struct sct_group *group,
                                int path) {
  const struct sct_class_times *times = &group->times[path];
  const struct sct_history *history = sct_history_in(&evidence->profile->paths.at[path].history);
  int ranks = times->time.count;
  if (!history || ranks < 2 || times->calls < 3.0 * ranks) return 0;
  double slowest = sct_history_quantile(history, 1 - 0.5 / ranks),
         excess = slowest * times->calls / ranks - times->time.max;
  return times->work.all.sum / ranks >= times->time.sum / ranks - (1 - SCT_DOMINANT_SHARE) * excess
             ? excess
             : 0;
}

double sct_diagnose_rare_work(struct sct_evidence *evidence, const struct sct_group *group,
                              double waiting) {
  const struct sct_replayed *replayed = &evidence->profile->replayed;
  if (!replayed->windows || replayed->share >= 1) return 0;
  int found = -1;
  double most = (1 - SCT_DOMINANT_SHARE) * waiting;
  for (int path = 0; path < (int)evidence->profile->paths.count; path++) {
    double caused =
        sct_has_delay(evidence, group, path) ? 0 : waiting_caused_by(evidence, group, path);
    if (caused > most) most = caused, found = path;
  }
  double seconds = fmin(most, waiting);
  if (found < 0 || seconds < SCT_COMMUNICATION_FACTOR * evidence->least) return 0;
  struct sct_loss *loss = sct_add_loss(evidence, SCT_WAITING_IN_TURN, found, seconds);
  sct_retitle_loss(loss, "Uneven work");
  sct_append(&loss->text,
             ": its calls differ in length, so the slow rank probably changes from step to "
             "step. The replay met too few of them to be sure.");
  loss->advice =
      sct_copy("Even out that work in each step. With sct run --ideal the replay sees more of it.");
  return seconds;
}
