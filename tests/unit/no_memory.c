/* Memory runs out at every allocation in turn. The linker's --wrap sends them here. */
#include "scripted.h"

#include <errno.h>
#include <unistd.h>

static long allowed = -1;
static bool refused;

static bool may_allocate(void) {
  if (allowed > 0) return allowed--;
  refused |= !allowed;
  if (!allowed) errno = ENOMEM;
  return allowed;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
 * bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments)                                                          \
  void *__real_##name parameters, *__wrap_##name parameters;                                       \
  void *__wrap_##name parameters { return may_allocate() ? __real_##name arguments : NULL; }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

/* What only the frames of a failed step pointed to is lost by design. */
int __lsan_is_turned_off(void);
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return 1; }
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, bugprone-macro-parentheses)
 */

static void use_much(int thread) {
  char name[16];
  sct_add_report_attribute("key", "value");
  sct_context_start(sct_new_context("context", 0));
  for (int i = 0; i < 70; i++) {
    snprintf(name, sizeof name, "t%d.%d", thread, i);
    sct_start(sct_timer(name));
    sct_count(sct_new_counter("cells"), 1);
  }
  sct_stop_all();
  for (int context = 2; context > 0; context--) sct_context_stop(context);
}

START_TEST(timing_goes_on_for_what_exists) {
  use_openmp(2);
  ck_assert(freopen("/dev/null", "w", stdout));
  setenv("PATH", "/usr/bin:/bin", 1);
  setenv("SCT_OUT", "stdout,summary,json,csv,html,cubex", 1);
  char folder[] = "/tmp/sct-test-XXXXXX";
  ck_assert(mkdtemp(folder) && chdir(folder) == 0);
  long limit = 0;
  do {
    sct_set_nestedtimers(1);
    int old = sct_new_timer("old");
    timed(old, 1);
    refused = false;
    allowed = limit;
    in_team(2, use_much);
    sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
    timed(old, 2);
    allowed = -1;
    assert_contains(rows_of(classic(SCT_GETENV, SCT_GETENV)), "old serial 3.0000;");
    ck_assert_int_eq(system("! ls *.part 2>/dev/null && rm -f sct-timings*"),
                     0); /* NOLINT(cert-env33-c) */
    sct_finalize();
    limit += 1 + limit / 50;
  } while (refused);
  ck_assert_int_eq(rmdir(folder), 0);
  assert_contains(captured_stderr(), "sct: memory ran out");
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, timing_goes_on_for_what_exists);
}
