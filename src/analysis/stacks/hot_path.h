/* Finds the frame of an outline that holds most of something, and puts it into words. */
#ifndef SCT_ANALYSIS_STACKS_HOT_PATH_H
#define SCT_ANALYSIS_STACKS_HOT_PATH_H

#include "analysis/stacks/outline.h"

/* An outline, with the amount of something that each frame holds, its callees included. */
struct sct_weighed_outline {
  sct_frames frames;
  double *amounts;
  double total;
};

typedef double sct_frame_measure(const struct sct_frame *frame, const void *data);
/* The computing that is the program's, and not libsct's. It needs no data. */
sct_frame_measure sct_work_in;
struct sct_weighed_outline sct_weigh_outline(const struct sct_path *path,
                                             sct_frame_measure *measure, const void *data);
void sct_weighed_outline_free(struct sct_weighed_outline *outline);

/* The child of `parent` with the largest amount, or -1. A `parent` of -1 is above all. */
int sct_heaviest_child(const struct sct_weighed_outline *outline, int parent);
/* Goes down from `frame` for as long as one child holds more than `share` of its parent. */
int sct_descend(const struct sct_weighed_outline *outline, int frame, double share);
/* The same by halves, but it does not end in a routine that only drives the whole. -1 if empty. */
int sct_hot_frame(const struct sct_weighed_outline *outline);

/* Whether it is a stripped function in the same file as its caller. */
bool sct_is_nameless_part(const sct_frames *outline, int frame);
/* For each frame, its amount without its callees, but with such parts. To be freed. */
double *sct_own_amounts(const struct sct_weighed_outline *outline);

/* The nearest frame of the program's own code, from `frame` itself outwards; or -1. */
int sct_own_frame(const sct_frames *outline, int frame);

/* Leads from a frame to the line that the program can change. To be freed: "pow, from saturation
 * (moist.f90:88)". An operation's own name is left out. */
char *sct_frame_in_words(const struct sct_profile *profile, const sct_frames *outline, int frame);

#endif
