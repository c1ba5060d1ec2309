/* The descriptors that counters hold for long go to high numbers, so that the program's files get
 * the numbers that they would alone. Linux can open a file only at the lowest free number, so each
 * has that one for a moment first. */
#include "sources/events/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's table reaches to the highest number in use, and every fork copies it. */
enum { HIGHEST_START = 3072 };

static long limit(void) {
  struct rlimit files = {0};
  getrlimit(RLIMIT_NOFILE, &files);
  return (long)files.rlim_cur;
}

long sct_descriptor_allowance(void) { return limit() / 4; }

int sct_move_descriptor_up(int descriptor) {
  if (descriptor < 0) return -1;
  long last_quarter = limit() - sct_descriptor_allowance(), moved = -1;
  /* A program that has come this far needs the rest itself. */
  if (descriptor < last_quarter)
    moved = syscall(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC,
                    last_quarter < HIGHEST_START ? last_quarter : HIGHEST_START);
  syscall(SYS_close, descriptor);
  if (moved < 0) errno = EMFILE;
  return (int)moved;
}
