/* Watches whether anyone takes its next descriptor, however briefly, while another thread does what
 * makes libsct ask the kernel. The argument says what. */
#define _GNU_SOURCE
#include "guest.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void compute(long nanoseconds) {
  struct timespec began, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &began);
  do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  while ((now.tv_sec - began.tv_sec) * 1000000000 + now.tv_nsec - began.tv_nsec < nanoseconds);
}

static void *task(void *nanoseconds) {
  SCT_SCOPE("task");
  compute(*(long *)nanoseconds);
  return NULL;
}

static void run_tasks(int count, long nanoseconds) {
  for (pthread_t thread; count-- > 0 && !pthread_create(&thread, NULL, task, &nanoseconds);)
    pthread_join(thread, NULL);
}

static void grow(void) {
  SCT_SCOPE("grow");
  enum { BYTES = 100000 };
  memset(mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, BYTES);
  compute(2000000);
}

static int table_size(int status) {
  static char text[1 << 16];
  const char *line = pread(status, text, sizeof text - 1, 0) > 0 ? strstr(text, "FDSize:") : NULL;
  if (!line) exit(1);
  return atoi(line + strlen("FDSize:"));
}

/* With every place in the kernel's table taken, one more descriptor makes it grow for good. */
static void *keep_busy(void *way) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  int status = open("/proc/self/status", O_RDONLY), size = table_size(status);
  for (int file = 0; file < size; file++)
    if (fcntl(file, F_GETFD) < 0) dup2(status, file);
  if (strcmp(way, "threads") == 0) run_tasks(20, 0), run_tasks(3, 6000000);
  for (int i = 0; i < 4 && strcmp(way, "pauses") == 0; i++) usleep(60000), step();
  for (int i = 0; i < 10 && strcmp(way, "memory") == 0; i++) grow();
  SAY("the table grew: %d\n", table_size(status) > size);
  return NULL;
}

static int holds_lock(int file) {
  struct flock lock = {.l_type = F_WRLCK};
  return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_WRLCK;
}

static void *open_files(void *unused) {
  for (int i = 0; i < 4; i++) SAY("file %d\n", open("/dev/null", O_RDONLY));
  return unused;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  step();
  int locked = open("lock", O_RDWR | O_CREAT, 0600);
  if (fcntl(locked, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0) return 1;
  struct rusage before, after;
  getrusage(RUSAGE_CHILDREN, &before);
  pthread_t thread;
  pthread_create(&thread, NULL, strcmp(argv[1], "numbers") == 0 ? open_files : keep_busy, argv[1]);
  pthread_join(thread, NULL);
  getrusage(RUSAGE_CHILDREN, &after);
  SAY("locked: %d\n", holds_lock(locked));
  SAY("children: %d, which grew by %ld\n", waitpid(-1, NULL, WNOHANG | __WALL) >= 0,
      after.ru_maxrss - before.ru_maxrss);
  end();
  return 0;
}
