/* The table of output formats. */
#ifndef SCT_FORMATS_TABLE_H
#define SCT_FORMATS_TABLE_H

#include "profile/view.h"

#include <stdio.h>

/* Writes `view` to `out`, whose errors the caller checks. False, with errno set, on a failure of
 * its own. */
typedef bool sct_write(const struct sct_view *view, FILE *out);

sct_write sct_write_classic, sct_write_summary, sct_write_json, sct_write_csv, sct_write_hdf5,
    sct_write_html, sct_write_cubex, sct_write_perfetto, sct_write_operations_csv,
    sct_write_markdown, sct_write_tables_csv, sct_write_folded;

/* For sct-hdf5, which has only a copy of the view: the JSON profile that the file embeds comes from
 * `write_json`. */
bool sct_write_hdf5_with(sct_write *write_json, const struct sct_view *view, FILE *out);

enum sct_writer_flag {
  SCT_BINARY = 1,
  SCT_APPENDED = 2,       /* a job's reports share one file */
  SCT_SHOWS_NOTES = 4,    /* for people, so that it says itself what the profile lacks */
  SCT_SHOWS_TREE = 8,     /* so call paths are recorded for it */
  SCT_FOR_SCRIPTS = 16,   /* so its paths are flat unless nesting is on, whatever else is written */
  SCT_DENSE = 32,         /* it has a value for each rank, thread and timer, and needs a file */
  SCT_SHOWS_HISTORY = 64, /* so histories are recorded for it */
  SCT_SHOWS_CALLS = 128,  /* single calls, of which snapshots hold far more than other profiles */
};

struct sct_writer {
  const char *name, *extension;
  sct_write *write;
  int flags;
};

/* Ends with a NULL name. */
extern const struct sct_writer sct_writers[];

/* NULL if there is none. */
const struct sct_writer *sct_writer_named(const char *name);
const struct sct_writer *sct_writer_for_file(const char *path);

/* Both write with decimal points, and are false, with errno set, on failure; ENOSYS means that
 * the format was not built, and ECHILD that its helper process failed. Unless appended to, a file
 * appears whole, and an earlier one is kept. */
bool sct_write_to_stream(const struct sct_writer *writer, const struct sct_view *view, FILE *out);
bool sct_write_to_file(const struct sct_writer *writer, const struct sct_view *view,
                       const char *path, bool append);

/* The cause of such a failure, for a message. */
const char *sct_write_error(int error);

/* Each reader fills an empty `stored`: sorted processes in the order of their ranks, and the
 * profile that they fold into. It returns NULL, or where and why it failed, to be freed. */
char *sct_read_json(struct sct_stored *stored, const char *text, size_t size);
char *sct_read_hdf5(struct sct_stored *stored, const char *path);
char *sct_read_snapshots(struct sct_stored *stored, const char *folder, const char *wanted,
                         FILE *warnings);

#endif
