/* The threads cannot be looked at all at once, so they are looked at twice. If each was blocked
 * both times and has not run in between, all were blocked together. */
#include "rest.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PROCESS_IDS = 1 << 22, TEXT = 1024 };

/* Numbers are used again, so a verdict holds only while the process is in every listing. */
static struct {
  unsigned last_listing;
  bool descends;
} processes[MOST_PROCESS_IDS];
static unsigned listing = 1;

/* Empty if the thread has ended. */
static void read_file(long id, const char *name, char text[TEXT]) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%ld/task/%ld/%s", id, id, name);
  int file = open(path, O_RDONLY);
  ssize_t size = file < 0 ? 0 : read(file, text, TEXT - 1);
  text[size > 0 ? size : 0] = '\0';
  if (file >= 0) close(file);
}

/* Gives the state's letter, or 0 if the thread has ended. */
static char state_of(long thread, long *parent_process) {
  char text[TEXT], state = 0;
  read_file(thread, "stat", text);
  const char *after_name = strrchr(text, ')');
  if (after_name) sscanf(after_name, ") %c %ld", &state, parent_process);
  return state;
}

/* One that has ended counts too, as the look that finds it gone is then repeated. */
static bool descends(long process) {
  long parent = 0;
  if (!state_of(process, &parent)) return true;
  return parent == getpid() || (parent > 0 && descends(parent));
}

/* The next entry that is a number, or 0. */
static long next_id(DIR *folder) {
  long id = 0;
  for (struct dirent *entry; !id && (entry = readdir(folder));) id = atol(entry->d_name);
  return id;
}

/* False if a thread is not blocked. The fingerprint takes in how long and how often each has run.
 */
static bool threads_rest(long process, uint64_t *fingerprint) {
  char text[TEXT];
  snprintf(text, sizeof text, "/proc/%ld/task", process);
  DIR *threads = opendir(text);
  if (!threads) return false;
  bool rest = true;
  for (long thread, parent; rest && (thread = next_id(threads));) {
    char state = state_of(thread, &parent);
    rest = state == 'S' || state == 'Z';
    read_file(thread, "schedstat", text);
    for (const char *at = text; *at; at++) *fingerprint = *fingerprint * 131 + (unsigned char)*at;
  }
  closedir(threads);
  return rest;
}

static bool look(uint64_t *fingerprint) {
  DIR *all = opendir("/proc");
  if (!all) abort();
  bool rest = true;
  listing++;
  for (long id; (id = next_id(all));) {
    if (processes[id].last_listing != listing - 1) processes[id].descends = descends(id);
    processes[id].last_listing = listing;
    if (rest && processes[id].descends) rest = threads_rest(id, fingerprint);
  }
  closedir(all);
  return rest;
}

bool descendants_rest(void) {
  uint64_t first = 0, second = 0;
  return look(&first) && look(&second) && first == second;
}
