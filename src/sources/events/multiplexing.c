#include "sources/events/multiplexing.h"

#include <dirent.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static _Atomic uint64_t all_enabled, all_running;

/* The kernel numbers counters as they are opened. Other files get 0. */
static uint64_t counter_number(DIR *folder, const char *name, int descriptor) {
  char target[32] = "";
  uint64_t number = 0;
  if (readlinkat(dirfd(folder), name, target, sizeof target - 1) < 0) return 0;
  if (strcmp(target, "anon_inode:[perf_event]") != 0) return 0;
  return ioctl(descriptor, PERF_EVENT_IOC_ID, &number) == 0 ? number : 0;
}

/* Returns the highest number. `turns` may be NULL. */
static uint64_t scan(struct sct_turns *turns, uint64_t above) {
  DIR *folder = opendir("/proc/self/fd");
  if (!folder) return 0;
  uint64_t highest = 0;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    int descriptor = (int)strtol(entry->d_name, NULL, 10);
    uint64_t number = counter_number(folder, entry->d_name, descriptor);
    if (number > highest) highest = number;
    if (turns && number > above && turns->count < (int)SCT_LENGTH(turns->of))
      turns->of[turns->count++] = (struct sct_turn){.descriptor = descriptor};
  }
  closedir(folder);
  return highest;
}

uint64_t sct_newest_counter(void) { return scan(NULL, 0); }

void sct_turns_find(struct sct_turns *turns, uint64_t newest) { scan(turns, newest); }

static void sample(struct sct_turn *turn) {
  struct {
    uint64_t count, enabled, running;
  } now;
  if (read(turn->descriptor, &now, sizeof now) != sizeof now) return;
  all_enabled += now.enabled - turn->enabled;
  all_running += now.running - turn->running;
  turn->enabled = now.enabled;
  turn->running = now.running;
}

void sct_turns_sample(struct sct_turns *turns) {
  if (!turns->count) return;
  sample(&turns->of[turns->next]);
  turns->next = (turns->next + 1) % turns->count;
}

double sct_events_share_counted(void) {
  return all_enabled ? (double)all_running / (double)all_enabled : NAN;
}
