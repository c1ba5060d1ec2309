/* What the command sct run and the library that it preloads agree on. */
#ifndef SCT_HOOKS_RUN_PROTOCOL_H
#define SCT_HOOKS_RUN_PROTOCOL_H

#include <stdbool.h>
#include <string.h>

/* The process that sct run became. Empty once a process has taken the report upon itself. */
#define SCT_RUN_PID "SCT_RUN_PID"
/* The absolute path of the profile, if one is wanted. */
#define SCT_RUN_OUTPUT "SCT_RUN_OUTPUT"
/* A file that a descendant creates to tell that process that it has taken the report. */
#define SCT_RUN_MARK "SCT_RUN_MARK"

#define SCT_RUN_WRAPPERS "libsct-intercept.so.1"
#define SCT_RUN_LIBRARY "libsct.so.1"

/* The format takes the launcher's name, twice. */
#define SCT_RUN_LAUNCHER_ADVICE                                                                    \
  "sct run measures the ranks, so it goes after %s and its options: %s -n 4 sct run -- ./app"

/* `name` has no directory, and may have a suffix, as in mpiexec.hydra. */
static inline bool sct_is_launcher(const char *name) {
  static const char *const launchers[] = {"mpirun", "mpiexec",  "orterun", "prterun", "srun",
                                          "oshrun", "shmemrun", "aprun",   "jsrun",   "mpirun_rsh"};
  size_t length = strcspn(name, ".");
  if (strcmp(name + length, ".sh") == 0) return false;
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
    if (strlen(launchers[i]) == length && strncmp(launchers[i], name, length) == 0) return true;
  return false;
}

#endif
