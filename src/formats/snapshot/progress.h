/* A line on stderr that counts, if that is a terminal and there is much to count. */
#ifndef SCT_FORMATS_SNAPSHOT_PROGRESS_H
#define SCT_FORMATS_SNAPSHOT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct sct_progress {
  const char *what; /* "reading snapshots" */
  size_t total;
  int percent; /* last shown */
  bool visible;
};

struct sct_progress sct_progress_begin(const char *what, size_t total);
void sct_progress_show(struct sct_progress *progress, size_t done);
/* Wipes the line. */
void sct_progress_end(const struct sct_progress *progress);

#endif
