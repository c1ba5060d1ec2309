/* Messages on stderr: one line each, starting with "sct:". None of these allocates. */
#ifndef SCT_BASE_DIAGNOSTICS_H
#define SCT_BASE_DIAGNOSTICS_H

#include "base/memory.h"

/* Always printed, at once. */
void sct_say(const char *format, ...) SCT_PRINTF(1, 2);

/* Printed once per text, and for a few texts per format. Quote users' names with %.80s. */
void sct_warn(const char *format, ...) SCT_PRINTF(1, 2);

/* A warning about the program's own mistake, which aborts in strict mode. */
void sct_misuse(const char *format, ...) SCT_PRINTF(1, 2);

/* Has messages go to `write` in place of stderr, each in one call. */
void sct_diagnostics_divert(void (*write)(const char *bytes, size_t size));

/* While `hold` is set, warnings are kept for the report instead of printed: see sct_warnings. */
void sct_diagnostics_hold(bool hold);
void sct_diagnostics_set_strict(bool strict);

/* Visits the warnings that are being held, unless `visit` is NULL. With `release`, they are not
 * visited again. */
void sct_warnings(void (*visit)(const char *text, void *data), void *data, bool release);

#endif
