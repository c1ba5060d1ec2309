/* Makes a report in the circumstance that argv[1] names, and fails if it notices a child. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sct.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void on_child(int number) { _exit(100 + number); }
static void on_fork(void) { _exit(3); }

/* Leaves about `spare_bytes` of address space. */
static void use_up_memory(size_t spare_bytes) {
  setrlimit(RLIMIT_AS, &(struct rlimit){512 << 20, 512 << 20});
  void *volatile spare = malloc(spare_bytes);
  void *volatile taken;
  for (size_t size = 1 << 26; size >= 32; size /= 2) do
      taken = malloc(size);
    while (taken);
  free(spare);
}

int main(int argc, char **argv) {
  const char *circumstance = argc > 1 ? argv[1] : "";
  signal(SIGCHLD, strcmp(circumstance, "ignoring") == 0 ? SIG_IGN : on_child);
  pthread_atfork(on_fork, NULL, NULL);
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that it would inherit an orphan */
  if (dup2(open("/dev/null", O_RDONLY), 77) != 77) return 4;
  sct_init(1, "guest", 0);
  int timer = sct_new_timer("alpha");
  sct_start(timer);
  sct_stop(timer);
  if (strcmp(circumstance, "closed") == 0)
    for (int stream = 0; stream < 3; stream++) close(stream);
  if (strcmp(circumstance, "elsewhere") == 0 && chdir("elsewhere") != 0) return 5;
  if (strcmp(circumstance, "starved") == 0) use_up_memory(300 << 10);
  sct_report(SCT_SELECT_ALL, SCT_SELECT_ALL, SCT_SP_SELECT_ALL);
  return waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD ? 0 : 6;
}
