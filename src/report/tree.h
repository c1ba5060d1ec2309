/* The rows of a table of timers: the call tree, hottest first, cut down to what a person reads. */
#ifndef SCT_FORMATS_SUMMARY_OUTLINE_H
#define SCT_FORMATS_SUMMARY_OUTLINE_H

#include "analysis/efficiency/figures.h"

struct sct_outline_row {
  const struct sct_path *path; /* NULL for a context's heading, and for the timers left out */
  struct sct_figures figures;  /* of `path` */
  char *label;                 /* indented, and marked if distorted or running */
  size_t left_out;
  double left_out_time; /* of the mean rank */
};

struct sct_outline {
  SCT_ARRAY(struct sct_outline_row) rows;
  size_t left_out;
  double length; /* of the run */
  int step;      /* of indentation */
};

typedef bool sct_path_filter(const struct sct_profile *profile, const struct sct_path *path);

/* Of the timers that are `wanted`: the `most` longest, the running ones, and their parents. */
struct sct_outline sct_outline_of(const struct sct_profile *profile, size_t most,
                                  sct_path_filter *wanted);
void sct_outline_free(struct sct_outline *outline);

/* `text`, indented for `depth`; to be freed. */
char *sct_outline_label(const struct sct_outline *outline, int depth, const char *text);

#endif
