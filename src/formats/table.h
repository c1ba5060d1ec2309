/* The table of output formats. */
#ifndef SCT_FORMATS_TABLE_H
#define SCT_FORMATS_TABLE_H

#include "profile/view.h"

#include <stdio.h>

/* Writes `view` to `out`, whose errors the caller checks. False, with errno set, on a failure of
 * its own. `name` is the file that `out` is open on, for libraries that want one, or NULL. */
typedef bool sct_write(const struct sct_view *view, FILE *out, const char *name);

sct_write sct_write_classic, sct_write_summary, sct_write_json, sct_write_csv, sct_write_hdf5,
    sct_write_html, sct_write_cubex;

struct sct_writer {
  const char *name, *extension;
  sct_write *write;
  bool binary;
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

#endif
