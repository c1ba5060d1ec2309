#include "round.h"

#include "base/diagnostics.h"
#include "base/text.h"
#include "reduce/gather.h"
#include "reduce/ranks.h"

struct own {
  const struct sct_round *round;
  struct sct_profile profile;
  struct sct_process process;
};

static void describe(struct own *own) {
  own->profile.choices = own->round->choices;
  own->profile.run.ranks = own->round->ranks;
  own->profile.run.mpi = own->round->mpi;
  own->profile.run.threaded = own->round->threaded;
}

static void take(void *argument) {
  struct own *own = argument;
  struct sct_profile *profile = &own->profile;
  describe(own);
  profile->choices.timer = sct_intern(profile, profile->choices.timer);
  if (own->round->mpi && sct_comm_rank(own->round->comm) == 0) {
    char *library = sct_mpi_library();
    profile->run.mpi_library = sct_intern(profile, library);
    free(library);
  }
  sct_capture(&own->round->capture, profile, &own->process);
  sct_fold_process(profile, &own->process);
}

static void print_warnings(const struct own *own) {
  SCT_EACH (note, own->profile.notes) {
    if (note->ranks > 1)
      sct_say("%s (on rank %d and %s more)", note->text, note->first_rank,
              sct_grouped(note->ranks - 1).text);
    else if (own->round->mpi)
      sct_say("%s (on rank %d)", note->text, note->first_rank);
    else
      sct_say("%s", note->text);
  }
  int missing = sct_comm_size(own->round->comm);
  SCT_EACH (host, own->profile.hosts) missing -= host->ranks;
  if (missing > 0) sct_say("memory ran out, so the report lacks the timers of %d ranks", missing);
}

void sct_play_round(const struct sct_round *round) {
  struct own own = {.round = round, .profile = sct_profile_empty()};
  bool taken = sct_try(take, &own);
  if (!taken) {
    sct_process_free(&own.process);
    sct_profile_free(&own.profile);
    describe(&own);
  }
  struct sct_gather gather = {round->comm, &own.profile, taken ? &own.process : NULL};
  sct_gather_sums(&gather);
  if (sct_comm_rank(round->comm) == 0) {
    print_warnings(&own);
    sct_deliver(sct_gather_view(&gather), &round->destination);
  }
  sct_gather_finish(&gather);
  sct_process_free(&own.process);
  sct_profile_free(&own.profile);
}
