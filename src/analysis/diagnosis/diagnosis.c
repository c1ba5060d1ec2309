#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>
#include <string.h>

/* A loss below either is noise on most machines. */
static const double LEAST_SHARE = 0.03, LEAST_SECONDS = 2e-3;
/* Of the run. Waiting this long for a core distorts the other timings, so it is listed first. */
static const double DISTORTING_SHARE = 0.15;

enum { MOST_LOSSES = 20 };

/* Starvation that only delayed messages has left the work, and so the other causes, as they are. */
static double weight_of(const struct sct_loss *loss, const struct sct_evidence *evidence) {
  bool distorts = loss->cause == SCT_STARVATION &&
                  fmin(evidence->busiest->sum.starved.all.max, loss->seconds) >=
                      DISTORTING_SHARE * evidence->length;
  return distorts ? INFINITY : loss->seconds;
}

static int order_losses(const void *left, const void *right, void *data) {
  const struct sct_evidence *evidence = data;
  const struct sct_loss *a = left, *b = right;
  int order = SCT_ORDER(weight_of(b, evidence), weight_of(a, evidence));
  return order ? order : strcmp(a->text, b->text);
}

static void find_losses(struct sct_evidence *evidence) {
  SCT_EACH (group, evidence->groups)
    if (group->sum.time.count &&
        (!evidence->busiest || group->sum.busy.max > evidence->busiest->sum.busy.max))
      evidence->busiest = group;
  sct_diagnose_calls(evidence);
  sct_diagnose_timers(evidence);
  sct_diagnose_threads(evidence);
  sct_diagnose_ranks(evidence);
  sct_diagnose_gpus(evidence);
  sct_diagnose_page_faults(evidence);
  sct_diagnose_slow_node(evidence);
  sct_diagnose_starvation(evidence);
  sct_name_places(evidence);
  sct_suspect_slow_cores(evidence);
  sct_losses *losses = &evidence->losses;
  if (!losses->count) return;
  qsort_r(losses->at, losses->count, sizeof *losses->at, order_losses, evidence);
  while (losses->count > MOST_LOSSES) sct_drop_loss(evidence, losses->count - 1);
  sct_suspect_hang(evidence->profile, losses->at);
}

struct sct_diagnosis sct_diagnose(const struct sct_profile *profile,
                                  const struct sct_baseline *baseline) {
  struct sct_evidence evidence = {.profile = profile,
                                  .groups = sct_groups_of(profile),
                                  .program = sct_profile_program(profile),
                                  .length = sct_run_length(profile),
                                  .in_small_messages =
                                      sct_alloc(profile->paths.count, sizeof(double))};
  sct_count_formatting_as_io(profile, &evidence.groups);
  evidence.least = fmax(LEAST_SHARE * evidence.length, LEAST_SECONDS);
  struct sct_diagnosis diagnosis = {.groups = evidence.groups,
                                    .findings = sct_diagnose_operations(&evidence, baseline)};
  /* In a part of a run, the cause of a loss may be in what was left out. */
  if (evidence.length > 0 && !profile->run.narrowed) find_losses(&evidence);
  diagnosis.losses = evidence.losses;
  diagnosis.work = sct_largest_work(&evidence);
  diagnosis.verdict = sct_verdict_of(&evidence, &diagnosis.work);
  free(evidence.in_small_messages);
  return diagnosis;
}

void sct_diagnosis_free(struct sct_diagnosis *diagnosis) {
  sct_groups_free(&diagnosis->groups);
  SCT_EACH (warning, diagnosis->findings.warnings) free(*warning);
  free(diagnosis->findings.warnings.at);
  SCT_EACH (finding, diagnosis->findings.list) {
    free(finding->waiting.set.at);
    free(finding->awaited.set.at);
    free(finding->text);
    free(finding->remark);
  }
  free(diagnosis->findings.list.at);
  SCT_EACH (loss, diagnosis->losses) sct_loss_free(loss);
  free(diagnosis->losses.at);
  free(diagnosis->work.place);
  free(diagnosis->work.figures);
  free(diagnosis->work.text);
  free(diagnosis->work.advice);
  free(diagnosis->work.second);
  free(diagnosis->verdict.text);
  *diagnosis = (struct sct_diagnosis){0};
}
