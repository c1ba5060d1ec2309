/* What a profile shows, in a paragraph. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>
#include <string.h>

static void say_efficiency(char **text, const struct sct_profile *profile) {
  int whole = sct_main_path(profile);
  if (whole < 0 || profile->paths.at[whole].pop_inputs.cpus < 2) return;
  double parallel = sct_efficiency_of(profile, whole).of[SCT_PARALLEL];
  if (isnan(parallel)) return;
  sct_append(text, " Parallel efficiency");
  if (whole != sct_profile_program(profile)) {
    sct_append(text, " in ");
    sct_say_timer(text, profile, whole);
  }
  sct_append(text, " is %s.", sct_percent(parallel).text);
}

static void say_sampled_mpi(char **text, const struct sct_evidence *evidence) {
  double seconds = 0;
  SCT_EACH (path, evidence->profile->paths)
    seconds += sct_sampled_mpi_time(evidence->profile, path);
  seconds /= sct_measured_ranks(evidence->profile);
  if (seconds >= evidence->least)
    sct_append(text, " Samples put %s of the run in MPI, whose calls were not seen.",
               sct_percent(seconds / evidence->length).text);
}

static char *loss_then_work(const struct sct_loss *loss, const struct sct_work *work) {
  bool same = loss->cause == SCT_IMBALANCE && loss->path == work->path && loss->place &&
              work->place && strcmp(loss->place, work->place) == 0 && work->is_code;
  return same ? sct_format("%s That function is also the largest piece of work: %s.", loss->text,
                           work->figures)
              : sct_format("%s %s", loss->text, work->text);
}

struct sct_verdict sct_verdict_of(const struct sct_evidence *evidence,
                                  const struct sct_work *work) {
  const struct sct_run *run = &evidence->profile->run;
  if (run->narrowed)
    return (struct sct_verdict){
        .text = run->whole_verdict ? sct_format("Of the whole run: %s", run->whole_verdict)
                                   : sct_copy("Only the report of the whole run has a verdict.")};
  const struct sct_loss *loss = evidence->losses.count ? evidence->losses.at : NULL;
  struct sct_verdict verdict = {.advice = work->advice};
  if (loss && loss->seconds >= SCT_LEADING_SHARE * evidence->length)
    verdict = (struct sct_verdict){loss, loss_then_work(loss, work), loss->advice};
  else
    verdict.text = sct_format("%s%s%s%s", work->text, work->second ? work->second : "",
                              loss ? " " : "", loss ? loss->text : "");
  say_sampled_mpi(&verdict.text, evidence);
  say_efficiency(&verdict.text, evidence->profile);
  return verdict;
}
