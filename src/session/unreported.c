#include "session/unreported.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "hooks/run_protocol.h"
#include "session/job_rank.h"

#include <stdatomic.h>

static atomic_bool settled, summed_up_run;

void sct_unreported_note(const struct sct_destination *destination) {
  if (destination->kind == SCT_TO_SETTINGS || destination->run_file) settled = true;
  if (destination->kind == SCT_TO_RUN) summed_up_run = true;
}

void sct_unreported_warn(const struct sct_settings *settings) {
  SCT_GUARD;
  /* Under sct run, a process that did not make the summary is a script or one of its helpers. */
  if (!(settings->outputs & SCT_FILE_OUTPUTS) || (getenv(SCT_RUN_PID) && !summed_up_run)) return;
  int rank, size;
  sct_job_rank(&rank, &size);
  if (rank != 0 || atomic_exchange(&settled, true)) return;
  sct_say("SCT_OUT or SCT_FILENAME asks for a file, but the program never called sct_report, so "
          "none is written; %s",
          summed_up_run ? "use sct run -o FILE"
                        : "call it before the end, or set SCT_SNAPSHOT_DIR");
}
