/* Each argument is a step: +x starts and -x stops the timer x, of a to z. "ends" and "stays" start
 * a timer of that name on a new thread, which ends or stays. The others are "fork" and "finalize".
 */
#include <pthread.h>
#include <sct.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t started;

static void *on_thread(void *name) {
  sct_start(sct_new_timer(name));
  sem_post(&started);
  while (strcmp(name, "stays") == 0) pause();
  return NULL;
}

int main(int argc, char **argv) {
  int timers[26];
  sct_init(32, "steps", 0);
  sem_init(&started, 0, 0);
  for (int i = 0; i < 26; i++) timers[i] = sct_new_timer((char[]){(char)('a' + i), 0});
  for (int i = 1; i < argc; i++) {
    char *step = argv[i];
    if (*step == '+') {
      sct_start(timers[step[1] - 'a']);
    } else if (*step == '-') {
      sct_stop(timers[step[1] - 'a']);
    } else if (strcmp(step, "finalize") == 0) {
      sct_finalize();
    } else if (strcmp(step, "fork") == 0) {
      if (fork() == 0) exit(0);
      wait(NULL);
    } else {
      pthread_t thread;
      pthread_create(&thread, NULL, on_thread, step);
      while (sem_wait(&started) != 0) continue;
      if (strcmp(step, "ends") == 0) pthread_join(thread, NULL);
    }
  }
  return 0;
}
