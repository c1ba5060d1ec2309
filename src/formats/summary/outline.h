/* The rows of a table of timers: the call tree, hottest first, cut down to what a person reads. */
#ifndef SCT_FORMATS_SUMMARY_OUTLINE_H
#define SCT_FORMATS_SUMMARY_OUTLINE_H

#include "profile/profile.h"

struct sct_outline_row {
  const struct sct_path *path; /* NULL for a context's heading, and for the timers left out */
  char *label;                 /* indented, and marked if distorted or running */
  size_t left_out;
  double left_out_time; /* of the mean rank */
};

struct sct_outline {
  SCT_ARRAY(struct sct_outline_row) rows;
  size_t left_out;
  int step; /* of indentation */
};

/* Of the timers that are `wanted`: the `most` longest, the running ones, and their parents. */
struct sct_outline sct_outline_of(const struct sct_profile *profile, size_t most,
                                  bool (*wanted)(const struct sct_path *));
void sct_outline_free(struct sct_outline *outline);

/* Measuring distorts a timer whose mean call takes fewer seconds than this. */
static inline double sct_distortion_limit(const struct sct_profile *profile) {
  return 10 * profile->run.pair_cost;
}
bool sct_is_distorted(const struct sct_profile *profile, const struct sct_path *path);

/* `text`, indented for `depth`; to be freed. */
char *sct_outline_label(const struct sct_outline *outline, int depth, const char *text);

#endif
