#include "intercept/process/age.h"

#include "base/kernel_files.h"
#include "base/private_descriptors.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double sct_uptime(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct start {
  pid_t process;
  unsigned long long ticks; /* since the machine started */
};

/* The name is in brackets, and may hold spaces, brackets and line ends itself. So the last line
 * counts. */
static bool take_start(char *line, void *data) {
  enum { NAME_FIELD = 2, START_FIELD = 22 };
  const char *at = strrchr(line, ')');
  for (int field = NAME_FIELD; at && field < START_FIELD; field++) at = strchr(at + 1, ' ');
  ((struct start *)data)->ticks = at ? strtoull(at, NULL, 10) : 0;
  return true;
}

static void read_start(void *data) {
  char path[40];
  snprintf(path, sizeof path, "/proc/%ld/stat", (long)((struct start *)data)->process);
  sct_each_line(AT_FDCWD, path, take_start, data);
}

double sct_process_age(pid_t process) {
  struct start start = {.process = process};
  sct_with_private_descriptors(read_start, &start);
  return start.ticks ? sct_uptime() - (double)start.ticks / (double)sysconf(_SC_CLK_TCK) : 0;
}
