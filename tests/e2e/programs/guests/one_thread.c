/* Sends its stderr to /dev/null, and then does what only a process with one thread can, or what
 * another thread would spoil. argv[1] says what. */
#define _GNU_SOURCE
#include "guest.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static int count_threads(void) {
  struct stat threads;
  return stat("/proc/self/task", &threads) == 0 ? (int)threads.st_nlink - 2 : 0;
}

static int some_thread_says(const char *start) {
  DIR *threads = opendir("/proc/self/task");
  int found = 0;
  for (const struct dirent *entry; (entry = readdir(threads));) {
    char text[512];
    snprintf(text, sizeof text, "/proc/self/task/%s/status", entry->d_name);
    FILE *status = *entry->d_name == '.' ? NULL : fopen(text, "r");
    while (status && fgets(text, sizeof text, status)) found |= strstr(text, start) == text;
    if (status) fclose(status);
  }
  closedir(threads);
  return found;
}

static void forbid_threads(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_clone, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
}

static void give_up_stderr(void) { dup2(open("/dev/null", O_WRONLY), STDERR_FILENO); }

static void count_in_exit(void) {
  give_up_stderr();
  SAY("%d\n", count_threads());
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  if (strcmp(way, "in exit") == 0) return atexit(count_in_exit);
  if (strcmp(way, "sandbox") == 0) forbid_threads();
  int saved = strcmp(way, "saved") == 0 ? dup(STDERR_FILENO) : -1;
  give_up_stderr();
  if (strcmp(way, "unshare") == 0) SAY("%d\n", unshare(CLONE_THREAD));
  if (strcmp(way, "setns") == 0) SAY("%d\n", setns(open("/proc/self/ns/mnt", O_RDONLY), 0));
  if (strcmp(way, "setuid") == 0 && setuid(NOBODY) == 0) SAY("%d\n", some_thread_says("Uid:\t0\t"));
  if (strcmp(way, "prctl") == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
    SAY("%d\n", some_thread_says("NoNewPrivs:\t0"));
  if (saved >= 0 || strcmp(way, "count") == 0) SAY("%d\n", count_threads());
  if (strcmp(way, "thread exit") == 0) syscall(SYS_exit, 7);
  SAY("done\n");
}
