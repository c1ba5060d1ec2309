#include "session/reduction.h"

#include "base/diagnostics.h"
#include "base/text.h"
#include "naming/naming.h"
#include "profile/ranks.h"
#include "session/gather/gather.h"
#include "session/replaying.h"
#include "sources/clock.h"

/* The first part here says which ranks a report lacks, and why. */
enum status { ABSENT, OUT_OF_MEMORY, COUNTED };
enum { BATCH = 1024, RANGES_LISTED = 16 };

struct tracker {
  struct sct_profile *profile;
  const char *absence;
  int ranks, first;
  int statuses[BATCH]; /* of the ranks from `first` */
  sct_number_set missing[COUNTED];
};

static void list_batch(void *argument) {
  struct tracker *tracker = argument;
  for (int i = 0; i < BATCH && tracker->first + i < tracker->ranks; i++)
    if (tracker->statuses[i] != COUNTED)
      sct_set_add(&tracker->missing[tracker->statuses[i]], tracker->first + i, tracker->first + i);
}

static void write_note(void *argument) {
  const struct tracker *tracker = argument;
  int absent = sct_set_size(&tracker->missing[ABSENT]),
      lost = sct_set_size(&tracker->missing[OUT_OF_MEMORY]);
  char *absent_ranks = sct_ranks_text(&tracker->missing[ABSENT], RANGES_LISTED),
       *lost_ranks = sct_ranks_text(&tracker->missing[OUT_OF_MEMORY], RANGES_LISTED);
  char *text = sct_format(SCT_PARTIAL_NOTE " its figures are of %s of the %s ranks.",
                          sct_grouped(tracker->ranks - absent - lost).text,
                          sct_grouped(tracker->ranks).text);
  if (absent && tracker->absence)
    sct_append(&text, " Missing: %s, %s.", absent_ranks, tracker->absence);
  if (lost) sct_append(&text, " Missing: %s, as memory ran out.", lost_ranks);
  sct_profile_note(tracker->profile, text);
  /* Not every format has room for a note. */
  if (lost) sct_say("memory ran out, so the report lacks the timers of %s", lost_ranks);
  free(text);
  free(lost_ranks);
  free(absent_ranks);
}

/* Collective, after sct_gather_sums: marks the root's profile as partial. `rank` and `ranks` are as
 * the profile counts them. `absence` says why some are not in the communicator, or is NULL. */
static void note_missing_ranks(struct sct_gather *gather, int rank, int ranks,
                               const char *absence) {
  struct tracker tracker = {.profile = &gather->profile, .absence = absence, .ranks = ranks};
  bool root = sct_comm_rank(gather->comm) == 0, listed = true;
  for (; tracker.first < ranks; tracker.first += BATCH) {
    for (int i = 0; i < BATCH; i++)
      tracker.statuses[i] = tracker.first + i != rank ? ABSENT
                            : gather->counted         ? COUNTED
                                                      : OUT_OF_MEMORY;
    sct_comm_max(gather->comm, tracker.statuses, BATCH);
    listed = listed && (!root || sct_try(list_batch, &tracker));
  }
  gather->profile.run.complete = false;
  if (root && !(listed && sct_try(write_note, &tracker)))
    sct_say("memory ran out, so the report lacks the timers of some ranks");
  for (int status = 0; status < COUNTED; status++) free(tracker.missing[status].at);
}

static void describe(struct sct_profile *profile, const struct sct_reduction *reduction) {
  profile->choices = reduction->choices;
  profile->run.ranks = reduction->ranks;
  profile->run.mpi = reduction->mpi;
  profile->run.threaded = reduction->threaded;
}

/* What a rank brings to a report. */
struct own_part {
  const struct sct_reduction *reduction;
  struct sct_rank_log *log; /* to be filled in, or NULL */
  bool is_captured;
  struct sct_profile profile;
  struct sct_process process;
};

static void capture(void *argument) {
  struct own_part *own = argument;
  const struct sct_reduction *reduction = own->reduction;
  struct sct_profile *profile = &own->profile;
  describe(profile, reduction);
  profile->choices.timer = sct_intern(profile, profile->choices.timer);
  if (reduction->mpi && sct_comm_rank(reduction->comm) == 0) {
    char *library = sct_mpi_library();
    profile->run.mpi_library = sct_intern(profile, library);
    free(library);
  }
  struct sct_capture_request request = reduction->capture;
  request.log = own->log;
  sct_capture(&request, profile, &own->process);
  if (reduction->replays && !(reduction->replay_allowance > 0))
    profile->run.no_ideal =
        sct_intern(profile, "earlier reports have used up the time for replays");
}

static void discard(struct own_part *own) {
  sct_process_free(&own->process);
  sct_profile_free(&own->profile);
  own->is_captured = false;
}

/* Collective. If memory runs out here, the rank tries again without the replay. */
static void capture_and_replay(struct own_part *own) {
  double began = sct_monotonic_seconds();
  struct sct_rank_log log = {0};
  own->log = &log;
  own->is_captured = sct_try(capture, own);
  own->log = NULL;
  if (!own->is_captured) {
    sct_rank_log_free(&log);
    discard(own);
  }
  if (!sct_replay_over(own->reduction->comm, began, own->reduction->replay_allowance, &log,
                       &own->profile, &own->process))
    discard(own);
  sct_rank_log_free(&log);
}

static void fold(void *argument) {
  struct own_part *own = argument;
  if (!own->is_captured) capture(own);
  sct_fold_process(&own->profile, &own->process);
  /* No format shows them row by row, so they need not travel. */
  SCT_EACH (row, own->process.rows) sct_histories_free(&row->history);
}

static bool take(struct sct_gather *gather) {
  struct own_part *own = gather->source;
  bool is_taken = sct_try(fold, own);
  if (!is_taken) {
    discard(own);
    describe(&own->profile, own->reduction);
  }
  gather->profile = own->profile;
  gather->process = own->process;
  *own = (struct own_part){own->reduction, .profile = sct_profile_empty()};
  return is_taken;
}

static void print_warnings(const struct sct_profile *profile) {
  SCT_EACH (note, profile->notes) {
    if (!note->ranks) continue; /* the report itself has those on the whole run */
    if (note->ranks > 1)
      sct_say("%s (on rank %d and %s more)", note->text, note->first_rank,
              sct_grouped(note->ranks - 1).text);
    else if (profile->run.mpi)
      sct_say("%s (on rank %d)", note->text, note->first_rank);
    else
      sct_say("%s", note->text);
  }
}

static void reduce_once(struct sct_reduction *reduction) {
  struct own_part own = {reduction, .profile = sct_profile_empty()};
  if (reduction->replays && reduction->replay_allowance > 0) capture_and_replay(&own);
  struct sct_gather gather = {.comm = reduction->comm,
                              .renumbered = sct_comm_size(reduction->comm) != reduction->ranks,
                              .take = take,
                              .source = &own,
                              .profile = sct_profile_empty()};
  bool root = sct_comm_rank(reduction->comm) == 0, all_counted = sct_gather_sums(&gather);
  if (root && !reduction->capture.keep_warnings) print_warnings(&gather.profile);
  if (!all_counted || reduction->absence)
    note_missing_ranks(&gather, reduction->capture.rank, reduction->ranks, reduction->absence);
  /* SCT 1.0's text shows no code. Its HDF5 file holds the JSON profile too. */
  if (root && sct_destination_has(&reduction->destination, SCT_SHOWS_TREE | SCT_FOR_SCRIPTS))
    sct_name_code(&gather.profile);
  sct_gather_function_parts(&gather);
  if (root) sct_deliver(sct_gather_view(&gather), &reduction->destination);
  sct_gather_finish(&gather);
}

void sct_reduce_and_write(struct sct_reduction *reduction) {
  struct sct_destination *to = &reduction->destination;
  /* A rank's slowest thread differs from path to path, so the tree gives no flat sums. */
  if (reduction->tree_apart) {
    int tree = sct_outputs_with(to->outputs, SCT_SHOWS_TREE);
    to->outputs &= ~tree;
    reduction->capture.nested = false;
    reduction->capture.keep_warnings = true;
    reduce_once(reduction);
    to->outputs = tree;
    reduction->capture.nested = true;
    reduction->capture.keep_warnings = false;
  }
  reduce_once(reduction);
}
