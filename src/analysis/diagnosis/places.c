/* From a loss in a timer to the function, call site or region in that timer that holds it. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"
#include "profile/rank_classes.h"

#include <math.h>

/* Of a loss. A place with less is one of many, and naming it would mislead. */
static const double LEAST_PART = 0.4;

/* The seconds of the loss that lie in `detail`. */
static double part_of(const struct sct_loss *loss, const struct sct_detail *detail, int ranks) {
  const struct sct_spread *time = &detail->time.all;
  if (detail->kind == SCT_CALL_SITE || loss->cause == SCT_IDLE_GPU) return time->sum / ranks;
  if (detail->kind == SCT_OPENMP_REGION) {
    double kept = sct_efficiency_of_region(detail)
                      .of[loss->cause == SCT_THREAD_IMBALANCE ? SCT_OPENMP_LOAD_BALANCE
                                                              : SCT_OPENMP_OVERHEAD];
    return isnan(kept) ? 0 : (1 - kept) * sct_spread_mean(time);
  }
  return sct_set_has(&loss->ranks, time->max_rank) ? time->max - time->sum / ranks : 0;
}

/* Samples count CPU time, which is less than the loss where ranks have to wait for their cores. */
static double share_on_a_core(const struct sct_profile *profile) {
  double running = sct_rank_metric(&profile->per_rank, SCT_CPU_TIME).sum,
         waiting = sct_rank_metric(&profile->per_rank, SCT_CORE_WAIT).sum;
  return running > 0 ? running / (running + waiting) : 1;
}

static void name_place(const struct sct_evidence *evidence, struct sct_loss *loss,
                       enum sct_detail_kind kind, const char *sentence) {
  const struct sct_path *path = &evidence->profile->paths.at[loss->path];
  sct_details details = sct_details_of_kind(&path->details, kind, SCT_BY_LINE);
  const struct sct_detail *found = NULL;
  double most = 0, all = 0;
  SCT_EACH (detail, details) {
    double part = part_of(loss, detail,
                          evidence->groups.count > 1 ? detail->time.all.count : path->time.count);
    all += part;
    if (detail->rest || !(part > most)) continue;
    most = part;
    found = detail;
  }
  /* Samples are summed over threads, and a loss is not. */
  double whole = kind == SCT_FUNCTION
                     ? fmax(all, loss->seconds * share_on_a_core(evidence->profile))
                     : loss->seconds;
  if (found && !sct_is_unsampled_time(found) && most >= LEAST_PART * whole) {
    loss->place = sct_detail_label(found, true);
    sct_append(&loss->text, " %s %s.", sentence, loss->place);
  }
  free(details.at);
}

void sct_name_places(struct sct_evidence *evidence) {
  SCT_EACH (loss, evidence->losses) {
    if (loss->path < 0 || !evidence->profile->paths.at[loss->path].time.count) continue;
    if (loss->cause == SCT_IMBALANCE)
      name_place(evidence, loss, SCT_FUNCTION, "Samples put the largest part of the imbalance in");
    if (loss->cause == SCT_IDLE_GPU)
      name_place(evidence, loss, SCT_FUNCTION, "The host is mostly in");
    if (loss->cause == SCT_THREAD_IMBALANCE || loss->cause == SCT_RUNTIME_OVERHEAD)
      name_place(evidence, loss, SCT_OPENMP_REGION, "The largest part is in the region in");
    if (loss->cause == SCT_DATA_TRANSFER || loss->cause == SCT_WAITING_IN_TURN ||
        loss->cause == SCT_UNSPLIT_COMMUNICATION)
      name_place(evidence, loss, SCT_CALL_SITE, "The longest call site is in");
  }
}
