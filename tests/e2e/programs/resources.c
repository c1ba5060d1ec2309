/* Uses memory or cores in a known way, as its argument says. */
#define _GNU_SOURCE
#include "../../machine/work.h"

#include <sct.h>

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void touch(size_t megabytes) {
  size_t size = megabytes * 1000000;
  memset(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, size);
  usleep(1000 * megabytes); /* libsct looks at the memory only after some time has passed */
}

static void grow(void) {
  SCT_SCOPE("model");
  sct_start(sct_timer("setup"));
  touch(200);
  sct_stop(sct_timer("setup"));
  for (int step = 0; step < 6; step++) {
    if (step == 3) touch(50);
    SCT_SCOPE("step");
    usleep(20000);
  }
}

static void *work(void *unused) {
  SCT_SCOPE("compute");
  compute(0.2);
  return unused;
}

static void *work_untimed(void *unused) {
  compute(0.2);
  return unused;
}

static void *work_briefly(void *unused) {
  SCT_SCOPE("compute");
  compute(0.004);
  return unused;
}

static void *work_a_little(void *unused) {
  SCT_SCOPE("compute");
  compute(0.01);
  return unused;
}

/* Two threads that have ended by the time of the report. */
static void crowd(void *(*body)(void *)) {
  SCT_SCOPE("model");
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, body, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}

static void leave_out(void) {
  SCT_SCOPE("model");
  work(NULL);
  sct_reset_all();
  sct_pause();
  work(NULL);
  touch(50);
  sct_resume();
  work(NULL);
}

/* Two threads share the core, in stretches that are paused and measured in turn. */
static void pause_often(void) {
  for (int i = 0; i < 10; i++) {
    sct_pause();
    crowd(work_a_little);
    sct_resume();
    crowd(work_a_little);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  if (strcmp(argv[1], "grow") == 0) grow();
  if (strcmp(argv[1], "crowd") == 0) crowd(work);
  if (strcmp(argv[1], "untimed") == 0) crowd(work_untimed);
  for (int i = 0; i < 50 && strcmp(argv[1], "brief") == 0; i++) crowd(work_briefly);
  if (strcmp(argv[1], "pause_often") == 0) pause_often();
  if (strcmp(argv[1], "leave_out") == 0) leave_out();
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
