#include "session/gather/missing.h"

#include "base/diagnostics.h"
#include "base/text.h"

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

void sct_note_missing_ranks(struct sct_gather *gather, int rank, int ranks, const char *absence) {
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
