#ifndef SCT_TESTS_UNIT_H
#define SCT_TESTS_UNIT_H

#include <check.h>

/* Each unit test defines this. Every test runs in a process of its own. */
void add_tests(TCase *tests);

/* Captures stderr from here on; captured_stderr() gives what has been written so far. */
void capture_stderr(void);
const char *captured_stderr(void);

/* Keeps LeakSanitizer, if it is there, from failing the calling test. */
void allow_leaks(void);

/* A number from 0 to limit - 1, out of a sequence that depends on *seed alone. */
int random_below(unsigned long *seed, int limit);

#define assert_contains(text, part)                                                                \
  ck_assert_msg(strstr((text), (part)), "no \"%s\" in: %.2000s", (part), (text))
#define assert_near(value, expected) ck_assert_double_eq_tol((value), (expected), 1e-9)

#endif
