#include "formats/text/caveats.h"

#include "analysis/efficiency/figures.h"

#include <math.h>

/* Of the run. */
static const double NOTABLE_GAP = 0.1;
/* Seconds. MPI_Init itself takes a good part of this, so less is no news. */
static const double USUAL_START = 0.5;

char *sct_unmeasured_text(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  double least = NOTABLE_GAP * sct_run_length(profile);
  char *text = sct_copy("");
  if (run->unmeasured > fmax(least, USUAL_START))
    sct_append(&text, "Not measured: %s before %s", sct_duration(run->unmeasured).text,
               run->mpi ? "MPI_Init returned" : "libsct started");
  if (run->paused > 0)
    sct_append(&text, "%s %s while measuring was paused",
               *text ? ", and" : "Not measured:", sct_duration(run->paused).text);
  return text;
}

char *sct_missing_gpu_text(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  char *text = sct_copy("");
  bool has_some = false;
  SCT_EACH (host, profile->hosts) has_some |= host->devices.count > 0;
  if (run->no_gpu)
    sct_append(&text, "%s GPU time was not measured: %s.",
               has_some ? "Some" : "All times are the host's, and", run->no_gpu);
  if (run->gpu_dropped)
    sct_append(&text,
               "%s%s records of GPU kernels or copies were dropped, so GPU times are too low.",
               *text ? " " : "", sct_grouped((double)run->gpu_dropped).text);
  if (*text && has_some)
    sct_append(&text, " The GPUs' idle time and efficiencies are therefore not measured.");
  return text;
}

char *sct_partial_reset_text(const struct sct_profile *profile) {
  const struct sct_path *first = NULL;
  int program = sct_profile_program(profile);
  bool others = false;
  SCT_EACH (path, profile->paths) {
    if (path - profile->paths.at == program ||
        !(sct_amount_or(&path->values, SCT_UNLISTED_TIME, 0) < -1e-6))
      continue;
    others |= first && first->name != path->name;
    if (!first) first = path;
  }
  if (!first) return sct_copy("");
  return sct_format("Timer '%.80s'%s reset and the timers inside were not, so these also hold time "
                    "from before, and can be longer than their parent.",
                    first->name, others ? " and others were" : " was");
}
