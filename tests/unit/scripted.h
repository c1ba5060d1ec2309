/* The whole library on a clock that only the test advances, and with a made-up OpenMP runtime. */
#ifndef SCT_TESTS_SCRIPTED_H
#define SCT_TESTS_SCRIPTED_H

#define SCT_NO_LEGACY_NAMES
#include "sct.h"

#include "profile/view.h"
#include "unit.h"

#include <string.h>

/* A checked fixture: takes over the clock and stderr, and clears the SCT_* variables. */
void script_begin(void);
void script_end(void);

void work(double seconds);
void timed(int timer, double seconds);

/* Call it before the library starts. */
void use_openmp(int max_threads);
/* A parallel region whose threads take turns, so that each has the clock to itself. Its workers
 * are new threads each time, as when a runtime replaces its own. */
void in_team(int threads, void (*body)(int thread));
/* A thread that OpenMP does not know. */
void in_pthread(void (*body)(int thread));

/* The results are valid until the next call of the same function. */
const char *classic(int thread_choice, int sp_merging);
const struct sct_stored *captured_profile(void);
const char *written(const struct sct_stored *stored, const char *format);

/* `path` is names joined by '/', in the default context. */
const struct sct_path *path_at(const struct sct_stored *stored, const char *path);
/* A report's rows, each with single blanks and a ';' at its end. */
const char *rows_of(const char *report);
int occurrences(const char *text, const char *part);

/* Shows where two long texts part, and frees them. */
void assert_same_text(char *expected, char *text);
#define assert_rows(report, expected) ck_assert_str_eq(rows_of(report), (expected))
#define assert_quiet() ck_assert_str_eq(captured_stderr(), "")
#define assert_warned(part)                                                                        \
  do {                                                                                             \
    assert_contains(captured_stderr(), (part));                                                    \
    ck_assert_int_eq(occurrences(captured_stderr(), (part)), 1);                                   \
  } while (0)

#endif
