#include "session/gather/missing.h"

#include "base/diagnostics.h"
#include "base/text.h"

enum fate { ABSENT, OUT_OF_MEMORY, COUNTED };
enum { BATCH = 1024, RANGES_LISTED = 16 };

struct census {
  struct sct_profile *profile;
  const char *absence;
  int ranks, first;
  int fates[BATCH]; /* of the ranks from `first` */
  SCT_ARRAY(int) missing[COUNTED];
};

static void list_batch(void *argument) {
  struct census *census = argument;
  for (int i = 0; i < BATCH && census->first + i < census->ranks; i++)
    if (census->fates[i] != COUNTED)
      *SCT_PUSH(census->missing[census->fates[i]]) = census->first + i;
}

static char *list_of(const struct census *census, enum fate fate) {
  size_t count = census->missing[fate].count;
  char *ranges = sct_ranges(census->missing[fate].at, count, RANGES_LISTED);
  char *text = sct_format("rank%s %s", count == 1 ? "" : "s", ranges);
  free(ranges);
  return text;
}

static void write_note(void *argument) {
  const struct census *census = argument;
  size_t absent = census->missing[ABSENT].count, lost = census->missing[OUT_OF_MEMORY].count;
  char *absent_ranks = list_of(census, ABSENT), *lost_ranks = list_of(census, OUT_OF_MEMORY);
  char *text = sct_format(SCT_PARTIAL_NOTE " its figures are of %s of the %s ranks.",
                          sct_grouped((double)census->ranks - (double)(absent + lost)).text,
                          sct_grouped(census->ranks).text);
  if (absent && census->absence)
    sct_append(&text, " Missing: %s, %s.", absent_ranks, census->absence);
  if (lost) sct_append(&text, " Missing: %s, as memory ran out.", lost_ranks);
  sct_profile_note(census->profile, text);
  /* Not every format has room for a note. */
  if (lost) sct_say("memory ran out, so the report lacks the timers of %s", lost_ranks);
  free(text);
  free(lost_ranks);
  free(absent_ranks);
}

void sct_name_missing(struct sct_gather *gather, int rank, int ranks, const char *absence) {
  struct census census = {.profile = &gather->profile, .absence = absence, .ranks = ranks};
  bool root = sct_comm_rank(gather->comm) == 0, listed = true;
  for (; census.first < ranks; census.first += BATCH) {
    for (int i = 0; i < BATCH; i++)
      census.fates[i] = census.first + i != rank ? ABSENT
                        : gather->counted        ? COUNTED
                                                 : OUT_OF_MEMORY;
    sct_comm_max(gather->comm, census.fates, BATCH);
    listed = listed && (!root || sct_try(list_batch, &census));
  }
  gather->profile.run.complete = false;
  if (root && !(listed && sct_try(write_note, &census)))
    sct_say("memory ran out, so the report lacks the timers of some ranks");
  for (int fate = 0; fate < COUNTED; fate++) free(census.missing[fate].at);
}
