/* A program that frees its work arrays in every step gives their pages back, and the kernel has to
 * clear and map each again. That time looks like computing in the loop that touches them first. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"
#include "profile/rank_classes.h"

#include <math.h>

/* The smallest that there are, so larger ones make the estimate too low. */
static const double PAGE_BYTES = 4096;
/* Seconds, with unmapping the page, in a virtual machine. The kernel's time beyond that is for
 * something else, such as yielding. */
static const double SLOWEST_FAULT = 4e-6;
/* Every page takes one fault, and one that is read first takes two. */
static const double NEEDED_FAULTS = 2;

void sct_diagnose_page_faults(struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  struct sct_spread faults = sct_rank_metric(&profile->per_rank, SCT_PAGE_FAULTS),
                    peak = sct_rank_metric(&profile->per_rank, SCT_PEAK_MEMORY);
  double pages = peak.sum / PAGE_BYTES;
  if (!peak.count || !(faults.sum > 2 * NEEDED_FAULTS * pages)) return;
  double in_kernel = sct_rank_metric(&profile->per_rank, SCT_KERNEL_TIME).sum,
         threads = fmax(1, profile->run.threads) * faults.count;
  if (evidence->program >= 0) {
    const struct sct_path *whole = &profile->paths.at[evidence->program];
    in_kernel -= sct_amount_or(&whole->values, SCT_IO_TIME, 0);
    /* Threads take their faults side by side as far as they work side by side. */
    const struct sct_pop_inputs *inputs = &whole->pop_inputs;
    if (inputs->useful_max > 0)
      threads = fmax(faults.count, inputs->useful_sum / inputs->useful_max);
  }
  double seconds = fmin(in_kernel, SLOWEST_FAULT * faults.sum) * (1 - pages / faults.sum) / threads;
  if (!(seconds >= SCT_COMMUNICATION_FACTOR * evidence->least)) return;
  struct sct_loss *loss = sct_add_summed_loss(evidence, SCT_REFAULTING, evidence->program,
                                              fmin(seconds, evidence->length), NAN);
  sct_append(&loss->text, ": a rank takes %s page faults, enough to fill its memory %s times.",
             sct_calls_text(sct_spread_mean(&faults)).text,
             sct_grouped(round(faults.sum / pages)).text);
  loss->advice =
      sct_copy("Keep work arrays from step to step, or have the C library keep them: set "
               "MALLOC_MMAP_MAX_=0 and MALLOC_TRIM_THRESHOLD_=4000000000.");
}
