#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *captured;

void capture_stderr(void) {
  captured = tmpfile();
  ck_assert(captured && dup2(fileno(captured), STDERR_FILENO) >= 0);
}

const char *captured_stderr(void) {
  static char text[1 << 16];
  ssize_t size = pread(fileno(captured), text, sizeof text - 1, 0);
  ck_assert_int_ge(size, 0);
  text[size] = '\0';
  return text;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
void __lsan_disable(void) __attribute__((weak, visibility("default")));

void allow_leaks(void) {
  if (__lsan_disable) __lsan_disable();
}

int random_below(unsigned long *seed, int limit) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (int)((*seed >> 33) % (unsigned)limit);
}

int main(void) {
  Suite *suite = suite_create(program_invocation_short_name);
  TCase *tests = tcase_create("all");
  tcase_set_timeout(tests, 120);
  add_tests(tests);
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_NORMAL);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
