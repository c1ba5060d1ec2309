/* A program that knows neither libsct nor MPI. It does what its arguments say, in turn. */
#include "../../machine/work.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *burn(void *stay) {
  compute(0.1);
  if (!stay) return NULL;
  pthread_barrier_wait(stay);
  for (;;) pause();
}

/* Two threads use 0.1 s of CPU time each. With `stay` they are still there at the end. */
static void threads(int stay) {
  static pthread_barrier_t burnt;
  pthread_barrier_init(&burnt, NULL, 3);
  pthread_t thread[2];
  for (int i = 0; i < 2; i++) pthread_create(&thread[i], NULL, burn, stay ? &burnt : NULL);
  if (stay) pthread_barrier_wait(&burnt);
  for (int i = 0; i < 2 && !stay; i++) pthread_join(thread[i], NULL);
}

static void helpers(const char *self) {
  if (fork() == 0) exit(0);
  if (fork() == 0) _exit(0);
  if (fork() == 0) execl(self, self, (char *)NULL);
  while (wait(NULL) > 0) continue;
  if (system("true") != 0) exit(1);
}

static void reuse_stderr(void) {
  fclose(stderr);
  if (open("data", O_WRONLY | O_CREAT, 0600) != STDERR_FILENO) exit(1);
}

static void leave(int number) { _exit(number); }

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    if (!strcmp(word, "sleep")) usleep(200000);
    if (!strcmp(word, "threads")) threads(0);
    if (!strcmp(word, "pool")) threads(1);
    if (!strcmp(word, "helpers")) helpers(argv[0]);
    if (!strcmp(word, "reuse-stderr")) reuse_stderr();
    if (!strcmp(word, "chdir") && chdir("/") != 0) return 1;
    if (!strcmp(word, "catch")) signal(SIGTERM, leave);
    if (!strcmp(word, "terminate")) raise(SIGTERM);
    if (!strcmp(word, "echo")) puts(argv[++i]);
    if (!strcmp(word, "getenv")) puts(getenv(argv[++i]) ? getenv(argv[i]) : "unset");
    if (!strcmp(word, "exit")) exit(atoi(argv[++i]));
    if (!strcmp(word, "_exit")) _exit(atoi(argv[++i]));
  }
}
