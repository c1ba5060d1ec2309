#include "formats/claims.h"

#include <math.h>

/* What is believed with no evidence, and how far the claims may exceed the evidence. */
static const double FREE_RANKS = 1 << 20, FREE_THREADS = 4096, FREE_VALUES = 1 << 21;
static const double PROPORTION = 1024;

static double rows_held(const struct sct_stored *stored) {
  double rows = 0;
  SCT_EACH (process, stored->processes) rows += (double)process->rows.count;
  return rows;
}

char *sct_check_claims(const struct sct_stored *stored) {
  const struct sct_run *run = &stored->profile.run;
  size_t held = stored->processes.count;
  /* A reduced profile stays small however large the job, and no writer expands it. */
  double most_ranks = held ? FREE_RANKS + PROPORTION * (double)held : SCT_MAX_RANKS;
  if (run->ranks > most_ranks)
    return sct_format("the run claims %d ranks, but the profile holds only %zu", run->ranks, held);
  SCT_EACH (context, stored->profile.contexts)
    if (context->size > fmin(most_ranks, FREE_RANKS + run->ranks))
      return sct_format("context \"%.80s\" claims %d ranks, but the run has %d", context->name,
                        context->size, run->ranks);
  if (held && run->threads > FREE_THREADS + rows_held(stored))
    return sct_format("the run claims %d threads, but the profile has only %.0f rows", run->threads,
                      rows_held(stored));
  return NULL;
}

char *sct_check_array_sizes(const struct sct_stored *stored) {
  const struct sct_profile *profile = &stored->profile;
  if (!stored->processes.count) return NULL;
  double timers = 1, held = rows_held(stored), ranks = 0;
  SCT_EACH (process, stored->processes) {
    timers = fmax(timers, (double)process->timers.count);
    held += (double)(process->timers.count + process->memberships.count);
  }
  SCT_EACH (context, profile->contexts) ranks += context->size;
  double phases = profile->run.threaded ? profile->run.threads + 1 : 1;
  double values = fmax(ranks, profile->run.ranks) * phases * timers;
  /* Every context has room for all timers, so a true profile is that much emptier. */
  if (values <= FREE_VALUES + PROPORTION * held * fmin((double)profile->contexts.count, timers))
    return NULL;
  return sct_format("the ranks and threads that the profile claims make arrays of %.0f values for "
                    "its %.0f rows; JSON and CSV hold only the rows",
                    values, rows_held(stored));
}
