/* A line on stderr that counts, if that is a terminal and there is much to count. */
#ifndef SCT_FORMATS_SNAPSHOT_STATUS_LINE_H
#define SCT_FORMATS_SNAPSHOT_STATUS_LINE_H

#include <stdbool.h>
#include <stddef.h>

struct sct_status_line {
  const char *what; /* "reading snapshots" */
  size_t total;
  int percent; /* last shown */
  bool visible;
};

struct sct_status_line sct_status_line_begin(const char *what, size_t total);
void sct_status_line_show(struct sct_status_line *status, size_t done);
/* Wipes the line. */
void sct_status_line_end(const struct sct_status_line *status);

#endif
