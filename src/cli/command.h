/* The subcommands of sct, and what they share. */
#ifndef SCT_CLI_COMMAND_H
#define SCT_CLI_COMMAND_H

#include "base/file.h"
#include "base/memory.h"

#include <getopt.h>

/* Each takes the arguments from its own name on, and returns the exit status. */
typedef int sct_command(int argc, char **argv);

sct_command sct_command_report, sct_command_watch, sct_command_events, sct_command_run,
    sct_command_diff, sct_command_scaling, sct_command_baseline;

/* Prints "sct: ..." and exits with status 2. */
_Noreturn void sct_fail(const char *format, ...) SCT_PRINTF(1, 2);

/* getopt_long, which answers -h and --help with `usage`, and fails on a wrong option. `letters`
 * may start with '+'. Neither list needs an entry for help. */
int sct_next_option(int argc, char **argv, const char *letters, const struct option *options,
                    const char *usage);

/* The value of `option` as people type it ("5", "2.5", "5%" if `unit` is "%"), between `least`
 * and `most`; fails otherwise. `unit` may be NULL. */
double sct_number_option(const char *option, const char *text, const char *unit, double least,
                         double most);

/* The same for a length of time, as the settings take it. */
double sct_seconds_option(const char *option, const char *text, double least, double most);

/* The index of `text` among the NULL-terminated `words`, in any letter case; fails otherwise. */
int sct_word_option(const char *option, const char *text, const char *const *words);

/* Writes to stdout if `path` is NULL or "-", else to a file that appears whole and keeps an
 * earlier one. Fails with the cause. */
void sct_output(const char *path, sct_file_filler *fill, void *data);

/* The absolute path of `file`, to be freed, or NULL if it is missing. `directory` is where
 * configure was told to install it: SCT_LIBDIR or SCT_PKGLIBEXECDIR. */
char *sct_locate(const char *directory, const char *file);

#endif
