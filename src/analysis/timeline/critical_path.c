/* The chain of work and messages that decided when a timeline ends. */
#include "analysis/timeline/timeline.h"

#include <math.h>

struct ending {
  int rank;
  double end;
  double end_of_work; /* earlier than `end` if the rank ends inside MPI */
};

static struct ending ending_of(const struct sct_lane *lane) {
  double end = 0;
  SCT_EACH (bar, lane->bars) end = fmax(end, bar->end);
  double end_of_work = end;
  SCT_EACH (bar, lane->bars)
    if (bar->operation && bar->end == end) end_of_work = fmin(end_of_work, bar->begin);
  return (struct ending){lane->rank, end, end_of_work};
}

/* A timeline is cut off at one moment, so many ranks end together. One that is inside MPI by then
 * may be waiting for the others, so the one that worked longest is taken. */
static int last_rank(const struct sct_timeline *timeline) {
  struct ending last = ending_of(timeline->lanes.at);
  SCT_EACH (lane, timeline->lanes) {
    struct ending own = ending_of(lane);
    if (own.end > last.end || (own.end == last.end && own.end_of_work > last.end_of_work))
      last = own;
  }
  return last.rank;
}

/* The latest awaited arrow that had reached the leg's rank by its end, or -1. `passed` counts the
 * arrows, from the last one back, that earlier searches for this rank have been through. No arrow
 * is thus taken twice, even where arrows form a cycle. */
static int arrow_into(const struct sct_timeline *timeline, const struct sct_leg *leg,
                      size_t *passed) {
  while (*passed < timeline->arrows.count) {
    size_t index = timeline->arrows.count - ++*passed;
    const struct sct_arrow *arrow = &timeline->arrows.at[index];
    if (arrow->awaited && arrow->to == leg->rank && arrow->received <= leg->end) return (int)index;
  }
  return -1;
}

static void reverse(sct_legs *path) {
  for (size_t i = 0; i < path->count / 2; i++) {
    struct sct_leg leg = path->at[i];
    path->at[i] = path->at[path->count - 1 - i];
    path->at[path->count - 1 - i] = leg;
  }
}

sct_legs sct_critical_path_of(const struct sct_timeline *timeline) {
  sct_legs path = {0};
  if (!timeline->lanes.count) return path;
  size_t passed[SCT_MOST_LANES] = {0};
  struct sct_leg leg = {.rank = last_rank(timeline), .end = timeline->end};
  for (;;) {
    leg.arrow = arrow_into(timeline, &leg, &passed[sct_lane_of_rank(timeline, leg.rank)]);
    if (leg.arrow < 0) break;
    const struct sct_arrow *arrow = &timeline->arrows.at[leg.arrow];
    leg.begin = arrow->received;
    *SCT_PUSH(path) = leg;
    leg = (struct sct_leg){.rank = arrow->from, .end = arrow->sent};
  }
  leg.begin = timeline->begin;
  *SCT_PUSH(path) = leg;
  reverse(&path);
  return path;
}

double sct_time_on_path(const sct_legs *path, int rank) {
  double seconds = 0;
  SCT_EACH (leg, *path)
    if (leg->rank == rank) seconds += leg->end - leg->begin;
  return seconds;
}
