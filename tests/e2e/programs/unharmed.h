/* Whether errno and the floating-point state come through a statement as they were. */
#ifndef UNHARMED_H
#define UNHARMED_H

#include <errno.h>
#include <fenv.h>
#include <stdio.h>

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, OWN_ERRNO = 4711 };

static _Atomic int harms;

static void complain(const char *what, const char *statement) {
  harms++;
  printf("%s: %s\n", what, statement);
}

/* Where the processor cannot trap, the flags tell. */
#define UNHARMED(...)                                                                              \
  do {                                                                                             \
    feclearexcept(FE_ALL_EXCEPT);                                                                  \
    feenableexcept(TRAPS);                                                                         \
    int traps = fegetexcept();                                                                     \
    errno = OWN_ERRNO;                                                                             \
    __VA_ARGS__;                                                                                   \
    if (errno != OWN_ERRNO) complain("errno", #__VA_ARGS__);                                       \
    if (fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT)) complain("flags", #__VA_ARGS__);                \
    if (fegetexcept() != traps) complain("traps", #__VA_ARGS__);                                   \
  } while (0)

static void give_verdict(void) { fputs(harms ? "harmed\n" : "unharmed\n", stdout); }

#endif
