#include "analysis/timeline/timeline.h"

#include <math.h>

/* Three years, in seconds. As nanoseconds they still fit into 64 bits. */
static const double LATEST_TIME = 1e8;

bool sct_shows_replay(const struct sct_profile *profile) {
  return profile->replayed.windows > 0 && !profile->run.narrowed;
}

int sct_lane_of_rank(const struct sct_timeline *timeline, int rank) {
  SCT_EACH (lane, timeline->lanes)
    if (lane->rank == rank) return (int)(lane - timeline->lanes.at);
  return -1;
}

/* One moment is reached by different sums for a call, the timer around it and its message. Rounding
 * makes these equal again. */
static double rounded(double seconds) { return round(seconds * 1e9) / 1e9; }

static struct sct_replayed rounded_copy(const struct sct_replayed *stored) {
  struct sct_replayed copy = {0};
  SCT_EACH (bar, stored->bars)
    *SCT_PUSH(copy.bars) = (struct sct_bar){bar->rank,      bar->depth,          bar->timer,
                                            bar->operation, rounded(bar->begin), rounded(bar->end)};
  SCT_EACH (arrow, stored->arrows)
    *SCT_PUSH(copy.arrows) = (struct sct_arrow){arrow->from, arrow->to, rounded(arrow->sent),
                                                rounded(arrow->received), arrow->awaited};
  sct_replayed_settle(&copy);
  return copy;
}

static bool are_in_order(double earliest, double from, double to, double latest) {
  return earliest <= from && from <= to && to <= latest;
}

static void add_bar(struct sct_timeline *timeline, const struct sct_bar *bar) {
  int index = sct_lane_of_rank(timeline, bar->rank);
  if (index < 0 && timeline->lanes.count == SCT_MOST_LANES) return;
  struct sct_lane *lane = index < 0 ? SCT_PUSH(timeline->lanes) : &timeline->lanes.at[index];
  if (lane->bars.count == SCT_MOST_BARS_OF_LANE) return;
  lane->rank = bar->rank;
  *SCT_PUSH(lane->bars) = *bar;
  timeline->begin = fmin(timeline->begin, bar->begin);
  timeline->end = fmax(timeline->end, bar->end);
}

static bool joins_lanes(const struct sct_timeline *timeline, const struct sct_arrow *arrow) {
  return arrow->from != arrow->to && sct_lane_of_rank(timeline, arrow->from) >= 0 &&
         sct_lane_of_rank(timeline, arrow->to) >= 0;
}

struct sct_timeline sct_timeline_of(const struct sct_profile *profile) {
  struct sct_timeline timeline = {.begin = LATEST_TIME};
  if (!sct_shows_replay(profile)) return timeline;
  struct sct_replayed copy = rounded_copy(&profile->replayed);
  SCT_EACH (bar, copy.bars)
    if (bar->rank < profile->run.ranks && are_in_order(0, bar->begin, bar->end, LATEST_TIME))
      add_bar(&timeline, bar);
  SCT_EACH (arrow, copy.arrows)
    if (timeline.arrows.count < SCT_MOST_ARROWS && joins_lanes(&timeline, arrow) &&
        are_in_order(0, arrow->sent, arrow->received, timeline.end)) {
      *SCT_PUSH(timeline.arrows) = *arrow;
      timeline.begin = fmin(timeline.begin, arrow->sent);
    }
  free(copy.bars.at);
  free(copy.arrows.at);
  return timeline;
}

void sct_timeline_free(struct sct_timeline *timeline) {
  SCT_EACH (lane, timeline->lanes) free(lane->bars.at);
  free(timeline->lanes.at);
  free(timeline->arrows.at);
}
