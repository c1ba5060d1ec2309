/* A timer's call stacks as people are shown them: the program's own functions, and of a library
 * only the function that the program called. */
#ifndef SCT_ANALYSIS_STACKS_OUTLINE_H
#define SCT_ANALYSIS_STACKS_OUTLINE_H

#include "profile/owners.h"
#include "profile/profile.h"

/* Sorted as by sct_frames_sort. Formatting and MPI-IO count as `io` in it, and samples in MPI as
 * `mpi`. A library's function stands once for each line that calls it, unless `joining` says
 * otherwise. Free `at`; the strings stay the profile's. */
sct_frames sct_outline_of(const struct sct_path *path, int joining);

/* Operations are MPI's, and calls on files are I/O. */
enum sct_owner sct_owner_of_frame(const struct sct_frame *frame);

/* To be freed: "solve (cg.c:41)". The line is the hottest, or for others' code that of its call. */
char *sct_frame_label(const struct sct_frame *frame, bool with_line);

/* Those of its frames in which samples found the outermost code that formats or is an I/O
 * library's. Free `at`. */
sct_frames sct_formatting_frames(const struct sct_path *path);

#endif
