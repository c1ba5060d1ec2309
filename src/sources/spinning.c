#include "sources/spinning.h"

#include "base/uncertain_memory.h"

#include <string.h>

/* Giving way takes most of a spinning loop's time, so an interrupt comes just before or after it.
 * `slack` is how many bytes may lie between the two. */
static const struct hint {
  const char *code;
  size_t length, slack;
} hints[] = {
#define HINT(code, slack)                                                                          \
  { code, sizeof(code) - 1, slack }
#if defined __x86_64__
    HINT("\xf3\x90", 4),                                  /* pause */
    HINT("\xb8\x18\x00\x00\x00\x0f\x05", 10),             /* the system call sched_yield */
    HINT("\x90\x90\x90\x90\x90\x90\x90\x90\x0f\x31", 16), /* OpenBLAS's nops and rdtsc */
#elif defined __aarch64__
    HINT("\x3f\x20\x03\xd5", 16),                 /* yield, which takes next to no time */
    HINT("\x5f\x20\x03\xd5", 4),                  /* wfe */
    HINT("\x88\x0f\x80\xd2\x01\x00\x00\xd4", 12), /* the system call sched_yield */
#endif
    {0}};

enum { REACH = 32 }; /* bytes: no less than any hint with its slack */

bool sct_spins_at(uintptr_t address) {
  /* Code need not be readable, and may end anywhere. */
  char code[2 * REACH];
  if (!sct_copy_if_readable(code, address - REACH, sizeof code)) return false;
  for (const struct hint *hint = hints; hint->code; hint++) {
    size_t reach = hint->length + hint->slack;
    if (memmem(code + REACH - reach, 2 * reach, hint->code, hint->length)) return true;
  }
  return false;
}
