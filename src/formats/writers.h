/* The function of each format that writes a profile. */
#ifndef SCT_FORMATS_WRITERS_H
#define SCT_FORMATS_WRITERS_H

#include "profile/view.h"

#include <stdio.h>

/* Writes `view` to `out`, whose errors the caller checks. False, with errno set, on a failure of
 * its own. `name` is the file that `out` is open on, for libraries that want one, or NULL. */
typedef bool sct_write(const struct sct_view *view, FILE *out, const char *name);

sct_write sct_write_classic, sct_write_summary, sct_write_json, sct_write_csv, sct_write_hdf5,
    sct_write_html, sct_write_cubex, sct_write_perfetto, sct_write_operations_csv,
    sct_write_markdown, sct_write_tables_csv;

#endif
