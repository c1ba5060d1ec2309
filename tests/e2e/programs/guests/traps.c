/* Sets traps, a rounding mode, a flag and errno, and shows that they stay. */
#define _GNU_SOURCE
#include "guest.h"

#include <errno.h>
#include <fenv.h>

static void show(const char *when) {
  SAY("%s: traps %x, flags %x, rounding %x\n", when, fegetexcept(),
      fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), fegetround());
}

static void at_exit(void) { show("at exit"); }

int main(int argc, char **argv) {
  (void)argv;
  atexit(at_exit);
  begin();
  feclearexcept(FE_ALL_EXCEPT);
  feraiseexcept(FE_UNDERFLOW);
  fesetround(FE_UPWARD);
  if (argc > 1) feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  errno = EDOM;
  {
    SCT_SCOPE("first");
    COUNT(1);
  }
#ifdef TIMED
  sct_val(sct_timer("first"));
  sct_event(sct_timer("never"), "items");
  sct_reset_timer(sct_timer("first"));
#endif
  int error = errno;
  long sum = step();
  SAY("errno %d, sum %ld\n", error, sum);
  show("after a step");
  errno = EDOM;
  REPORT();
  error = errno;
  SAY("errno %d\n", error);
  end();
  show("after the end");
}
