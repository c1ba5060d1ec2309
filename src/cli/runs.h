/* What sct diff and sct scaling share: the runs on their command line, and the choice of format. */
#ifndef SCT_CLI_RUNS_H
#define SCT_CLI_RUNS_H

#include "report/compare/match.h"

typedef SCT_ARRAY(struct sct_named_run) sct_runs;

/* Loads the profile `word`, without the detail of its ranks. If no file has that name, it is a
 * list with commas, or a pattern that the shell has left alone. Fails with the cause. */
void sct_runs_add(sct_runs *runs, const char *word);
void sct_runs_free(sct_runs *runs);

/* The index of the extension of `path`, which may be NULL, among the NULL-terminated `formats`;
 * 0 if it is none of them. */
int sct_format_of_file(const char *path, const char *const *formats);

#endif
