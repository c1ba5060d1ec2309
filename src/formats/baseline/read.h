/* The file of a baseline, which doc/formats.md describes. */
#ifndef SCT_FORMATS_BASELINE_READ_H
#define SCT_FORMATS_BASELINE_READ_H

#include "analysis/diagnosis/baseline.h"

#define SCT_BASELINE_FORMAT "sct-baseline"
enum { SCT_BASELINE_VERSION = 1, SCT_MAX_BASELINE_BYTES = 8 << 20 };

/* NULL on failure, with the place and the cause in *error, to be freed. The message of
 * sct_baseline_read starts with the path. `text` need not end in a NUL. */
struct sct_baseline *sct_baseline_read(const char *path, char **error);
struct sct_baseline *sct_baseline_parse(const char *text, size_t size, char **error);

#endif
