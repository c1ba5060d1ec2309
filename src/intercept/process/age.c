#include "intercept/process/age.h"

#include "intercept/process/errno_kept.h"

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

double sct_process_age(pid_t process) {
  enum { NAME_FIELD = 2, START_FIELD = 22 };
  SCT_KEEP_ERRNO;
  char path[40], line[1024];
  snprintf(path, sizeof path, "/proc/%ld/stat", (long)process);
  FILE *file = fopen(path, "re");
  if (!file) return 0;
  line[fread(line, 1, sizeof line - 1, file)] = '\0';
  fclose(file);
  /* The name is in brackets, and may hold spaces and brackets itself. */
  const char *at = strrchr(line, ')');
  for (int field = NAME_FIELD; at && field < START_FIELD; field++) at = strchr(at + 1, ' ');
  unsigned long long start = at ? strtoull(at, NULL, 10) : 0;
  return start ? sct_uptime() - (double)start / (double)sysconf(_SC_CLK_TCK) : 0;
}
