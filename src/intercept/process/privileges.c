/* Calls that fail beside another thread, or that would leave it with privileges which the program
 * gives up. The thread of first_stderr.h ends before them, and a new one inherits their effect. */
#include "intercept/io/next.h"
#include "intercept/process/first_stderr.h"

#include <stdarg.h>
#include <sys/types.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define ALONE(name, parameters, arguments)                                                         \
  SCT_WRAP(int, name, parameters) {                                                                \
    sct_first_stderr_pause();                                                                      \
    int result = SCT_NEXT(name) arguments;                                                         \
    sct_first_stderr_resume();                                                                     \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
ALONE(unshare, (int flags), (flags))
ALONE(setns, (int fd, int type), (fd, type))
ALONE(setuid, (uid_t id), (id))
ALONE(seteuid, (uid_t id), (id))
ALONE(setreuid, (uid_t real, uid_t effective), (real, effective))
ALONE(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved))
ALONE(setgid, (gid_t id), (id))
ALONE(setegid, (gid_t id), (id))
ALONE(setregid, (gid_t real, gid_t effective), (real, effective))
ALONE(setresgid, (gid_t real, gid_t effective, gid_t saved), (real, effective, saved))
ALONE(setgroups, (size_t count, const gid_t *groups), (count, groups))
ALONE(initgroups, (const char *user, gid_t group), (user, group))
ALONE(capset, (void *header, const void *sets), (header, sets))
/* clang-format on */

/* The C library too takes four words, however many were passed. */
SCT_WRAP(int, prctl, (int option, ...)) {
  unsigned long words[4];
  va_list list;
  va_start(list, option);
  for (int i = 0; i < 4; i++) words[i] = va_arg(list, unsigned long);
  va_end(list);
  sct_first_stderr_pause();
  int result = SCT_NEXT(prctl)(option, words[0], words[1], words[2], words[3]);
  sct_first_stderr_resume();
  return result;
}
