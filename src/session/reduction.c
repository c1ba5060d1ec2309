#include "session/reduction.h"

#include "base/diagnostics.h"
#include "base/text.h"
#include "profile/ranks.h"
#include "session/gather/gather.h"
#include "session/gather/missing.h"

static void describe(struct sct_profile *profile, const struct sct_round *round) {
  profile->choices = round->choices;
  profile->run.ranks = round->ranks;
  profile->run.mpi = round->mpi;
  profile->run.threaded = round->threaded;
}

static void capture(void *argument) {
  struct sct_gather *gather = argument;
  const struct sct_round *round = gather->source;
  struct sct_profile *profile = &gather->profile;
  describe(profile, round);
  profile->choices.timer = sct_intern(profile, profile->choices.timer);
  if (round->mpi && sct_comm_rank(round->comm) == 0) {
    char *library = sct_mpi_library();
    profile->run.mpi_library = sct_intern(profile, library);
    free(library);
  }
  sct_capture(&round->capture, profile, &gather->process);
  sct_fold_process(profile, &gather->process);
}

static bool take(struct sct_gather *gather) {
  if (sct_try(capture, gather)) return true;
  sct_process_free(&gather->process);
  sct_profile_free(&gather->profile);
  describe(&gather->profile, gather->source);
  return false;
}

static void print_warnings(const struct sct_profile *profile) {
  SCT_EACH (note, profile->notes) {
    if (note->ranks > 1)
      sct_say("%s (on rank %d and %s more)", note->text, note->first_rank,
              sct_grouped(note->ranks - 1).text);
    else if (profile->run.mpi)
      sct_say("%s (on rank %d)", note->text, note->first_rank);
    else
      sct_say("%s", note->text);
  }
}

void sct_play_round(const struct sct_round *round) {
  struct sct_gather gather = {.comm = round->comm,
                              .renumbered = sct_comm_size(round->comm) != round->ranks,
                              .take = take,
                              .source = round,
                              .profile = sct_profile_empty()};
  bool root = sct_comm_rank(round->comm) == 0, all_counted = sct_gather_sums(&gather);
  if (root) print_warnings(&gather.profile);
  if (!all_counted || round->absence)
    sct_name_missing(&gather, round->capture.rank, round->ranks, round->absence);
  if (root) sct_deliver(sct_gather_view(&gather), &round->destination);
  sct_gather_finish(&gather);
}
