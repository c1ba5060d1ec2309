/* In a profile from snapshots, a rank that is stuck looks like one with much work, and ranks that
 * block each other look like slow communication. */
#include "analysis/diagnosis/evidence.h"

#include <fnmatch.h>
#include <math.h>

/* Starvation is among them, as ranks that spin in MPI keep each other from their cores. */
static bool can_be_a_hang(enum sct_loss_cause cause) {
  return cause == SCT_STARVATION || cause == SCT_IMBALANCE || cause == SCT_IDLE_RANKS ||
         cause == SCT_SLOW_NODE || cause == SCT_WAITING_IN_TURN || cause == SCT_DATA_TRANSFER ||
         cause == SCT_UNSPLIT_COMMUNICATION;
}

/* Sleep between polls is waiting too, and is under no operation even after it has ended. */
static bool polls(const struct sct_path *path) {
  SCT_EACH (operation, path->operations)
    if (fnmatch("MPI_Test*", operation->name, 0) == 0 ||
        fnmatch("MPI_I*probe", operation->name, 0) == 0)
      return true;
  return false;
}

/* The mean rank's seconds in MPI calls that had not returned; NAN if MPI was not intercepted. Such
 * a call counts as waiting at once, but under its operation only when it returns. */
static double unfinished_waiting(const struct sct_profile *profile) {
  double sum = 0;
  bool observed = false;
  SCT_EACH (path, profile->paths) {
    double unfinished = 0;
    SCT_EACH (times, path->class_times) {
      observed |= times->wait.count > 0;
      unfinished += times->wait.sum;
    }
    SCT_EACH (operation, path->operations) unfinished -= operation->time.sum;
    if (path->running && !polls(path)) sum += fmax(0, unfinished);
  }
  return observed ? sum / profile->run.ranks : NAN;
}

static void advise_on_hang(struct sct_loss *loss, const struct sct_profile *profile) {
  free(loss->advice);
  if (loss->cause != SCT_IMBALANCE || !loss->ranks.count) {
    loss->advice =
        sct_copy("Look at where the ranks were last seen: they may wait for each other, or "
                 "for one that is stuck.");
    return;
  }
  loss->advice = sct_copy("Find out what holds up ");
  sct_say_ranks(&loss->advice, profile, &loss->ranks);
  sct_append(&loss->advice, ", with a debugger if the job still runs.");
}

void sct_suspect_hang(const struct sct_profile *profile, struct sct_loss *headline) {
  if (!sct_profile_from_snapshots(profile) || !can_be_a_hang(headline->cause)) return;
  double unfinished = unfinished_waiting(profile);
  if (unfinished >= SCT_DOMINANT_SHARE * headline->seconds) {
    sct_append(&headline->text,
               " The job may have hung: the mean rank had spent %s in an MPI call that had not "
               "returned.",
               sct_duration(unfinished).text);
    advise_on_hang(headline, profile);
  } else if (isnan(unfinished) && headline->cause == SCT_IMBALANCE && headline->path >= 0 &&
             profile->paths.at[headline->path].running) {
    sct_append(&headline->text, " The run had not ended, so it may have hung there.");
    free(headline->advice);
    headline->advice = sct_copy("See for how long the ranks had been where they were last seen. If "
                                "none was stuck, share that work more evenly.");
  }
}
