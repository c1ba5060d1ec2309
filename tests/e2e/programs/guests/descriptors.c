/* Lists its descriptors, gives up its stderr in the way that argv[1] names, and lists them again.
 * With a second argument it then closes stdout too, and waits for the end of stdin. */
#define _GNU_SOURCE
#include "guest.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

/* A number that the program could not get is none of its business. */
static void list(void) {
  DIR *folder = opendir("/proc/self/fd");
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (atol(entry->d_name) < sysconf(_SC_OPEN_MAX)) printf("%s ", entry->d_name);
  closedir(folder);
  SAY("\n");
}

static void close_streams(void) {
  fclose(stdout);
  fclose(stderr);
}

static void use_up_descriptors(void) {
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){8, 8});
  while (open("/dev/null", O_RDONLY) >= 0) continue;
}

static void fill_stderr(void) {
  int flags = fcntl(STDERR_FILENO, F_GETFL);
  fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
  while (write(STDERR_FILENO, "x", 1) == 1) continue;
  fcntl(STDERR_FILENO, F_SETFL, flags);
}

static int open_data(void) { return open("data", O_WRONLY | O_CREAT, 0600); }

/* In each case a data file takes the number. */
static void give_up_stderr(const char *way) {
  if (strcmp(way, "close") == 0) close(STDERR_FILENO), open_data();
  if (strcmp(way, "fclose") == 0) fclose(stderr), open_data();
  if (strcmp(way, "dup2") == 0) dup2(open_data(), STDERR_FILENO);
  if (strcmp(way, "dup3") == 0) dup3(open_data(), STDERR_FILENO, 0);
  if (strcmp(way, "freopen") == 0 && !freopen("data", "w", stderr)) exit(1);
#if __GLIBC_PREREQ(2, 34)
  if (strcmp(way, "closefrom") == 0) closefrom(STDERR_FILENO), open_data();
  if (strcmp(way, "close_range") == 0) close_range(STDERR_FILENO, ~0U, 0), open_data();
#endif
  if (strcmp(way, "all") != 0) return;
  for (int descriptor = STDERR_FILENO; descriptor < sysconf(_SC_OPEN_MAX); descriptor++)
    close(descriptor);
  open_data();
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  list();
  give_up_stderr(way);
  list();
  if (strcmp(way, "at exit") == 0) atexit(close_streams);
  if (strcmp(way, "used up") == 0) use_up_descriptors();
  if (strcmp(way, "full") == 0) fill_stderr();
  if (strcmp(way, "pthread_exit") == 0) give_up_stderr("dup2"), pthread_exit(NULL);
#ifdef TIMED
  sct_stop(sct_timer("never started"));
#endif
  if (argc > 2) close(STDOUT_FILENO), getchar();
}
