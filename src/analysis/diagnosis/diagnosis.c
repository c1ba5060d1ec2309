#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>
#include <string.h>

/* A loss below either is noise on most machines. */
static const double LEAST_SHARE = 0.03, LEAST_SECONDS = 2e-3;
/* Of the run. So much starvation falsifies the other causes, and comes before them. */
static const double FALSIFYING = 0.15;

enum { MOST_LOSSES = 20 };

/* Starvation that only delayed messages has left the work, and so the other causes, as they are. */
static double weight_of(const struct sct_loss *loss, const struct sct_evidence *evidence) {
  bool falsifies = loss->cause == SCT_STARVATION &&
                   evidence->busiest->sum.starved.all.max >= FALSIFYING * evidence->length;
  return falsifies ? INFINITY : loss->seconds;
}

static int order_losses(const void *left, const void *right, void *data) {
  const struct sct_evidence *evidence = data;
  const struct sct_loss *a = left, *b = right;
  int order = SCT_ORDER(weight_of(b, evidence), weight_of(a, evidence));
  return order ? order : strcmp(a->text, b->text);
}

sct_diagnosis sct_diagnose(const struct sct_profile *profile) {
  struct sct_evidence evidence = {.profile = profile,
                                  .program = sct_profile_program(profile),
                                  .length = sct_run_length(profile)};
  /* In a part of a run, the cause of a loss may be in what was left out. */
  if (!(evidence.length > 0) || profile->run.narrowed) return evidence.losses;
  evidence.least = fmax(LEAST_SHARE * evidence.length, LEAST_SECONDS);
  evidence.groups = sct_groups_of(profile);
  SCT_EACH (group, evidence.groups)
    if (group->sum.time.count &&
        (!evidence.busiest || group->sum.busy.max > evidence.busiest->sum.busy.max))
      evidence.busiest = group;
  sct_diagnose_calls(&evidence);
  sct_diagnose_timers(&evidence);
  sct_diagnose_ranks(&evidence);
  sct_diagnose_gpus(&evidence);
  sct_diagnose_slow_node(&evidence);
  sct_diagnose_starvation(&evidence);
  sct_name_places(&evidence);
  if (evidence.losses.count)
    qsort_r(evidence.losses.at, evidence.losses.count, sizeof *evidence.losses.at, order_losses,
            &evidence);
  while (evidence.losses.count > MOST_LOSSES) sct_drop_loss(&evidence, evidence.losses.count - 1);
  if (evidence.losses.count) sct_suspect_hang(profile, evidence.losses.at);
  sct_groups_free(&evidence.groups);
  return evidence.losses;
}

void sct_diagnosis_free(sct_diagnosis *diagnosis) {
  SCT_EACH (loss, *diagnosis) sct_loss_free(loss);
  free(diagnosis->at);
  *diagnosis = (sct_diagnosis){0};
}
