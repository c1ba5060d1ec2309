/* The stretch of a replayed window that a profile holds, made fit to be drawn. */
#ifndef SCT_ANALYSIS_TIMELINE_TIMELINE_H
#define SCT_ANALYSIS_TIMELINE_TIMELINE_H

#include "profile/profile.h"

/* A run stores no more ranks than this, and far fewer bars and arrows. */
enum { SCT_MOST_LANES = 16, SCT_MOST_BARS_OF_LANE = 2000, SCT_MOST_ARROWS = 20000 };

/* One rank's calls, of which there is at least one. */
struct sct_lane {
  int rank;
  SCT_ARRAY(struct sct_bar) bars; /* each before those inside it */
};

/* Times are seconds since the end of MPI_Init, rounded to nanoseconds. */
struct sct_timeline {
  double begin, end;
  SCT_ARRAY(struct sct_lane) lanes;   /* by rank */
  SCT_ARRAY(struct sct_arrow) arrows; /* by arrival; each leads from one lane to another */
};

/* False without a replay, and in a narrowed view, since the replay's results are not narrowed. */
bool sct_shows_replay(const struct sct_profile *profile);

/* Has no lanes if there is nothing to show. It leaves out what only a damaged file can hold:
 * unknown ranks, times that run backwards, and all beyond the limits above. The names in its bars
 * stay the profile's. */
struct sct_timeline sct_timeline_of(const struct sct_profile *profile);
void sct_timeline_free(struct sct_timeline *timeline);

/* An index in `lanes`, or -1. */
int sct_lane_of_rank(const struct sct_timeline *timeline, int rank);

/* A part of the critical path that stays on one rank. */
struct sct_leg {
  int rank;
  double begin, end;
  int arrow; /* the timeline's arrow that leads here from the leg before, or -1 for the first */
};
typedef SCT_ARRAY(struct sct_leg) sct_legs;

/* Goes back from the rank that ends last, and at each arrow that the rank waited for goes on with
 * its sender. The legs are in the order of time. Free their `at`. */
sct_legs sct_critical_path_of(const struct sct_timeline *timeline);

/* The seconds that the path stays on a rank. */
double sct_time_on_path(const sct_legs *path, int rank);

#endif
