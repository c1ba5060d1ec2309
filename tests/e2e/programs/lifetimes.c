/* Uses timers in ways that need threads, signals or a calibrated clock. argv[1] picks one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sct.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void report(void) { sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV); }

/* Prints a short timer's value early and late, and then a long one's. */
static void values(void) {
  sct_set_nestedtimers(1);
  int brief = sct_new_timer("brief"), lengthy = sct_new_timer("lengthy");
  sct_start(brief), sct_stop(brief);
  sct_val(brief);
  for (int parent = 0; parent < 5; parent++) {
    int timer = sct_new_timer((char[]){(char)('a' + parent), 0});
    sct_start(timer), sct_start(brief), usleep(100), sct_stop(brief), sct_stop(timer);
  }
  double early = sct_val(brief);
  sct_start(lengthy), usleep(300000), sct_stop(lengthy);
  printf("%a %a %a\n", early, sct_val(brief), sct_val(lengthy));
  report();
}

static atomic_bool finished;
static atomic_long pairs;

static void *keep_timing(void *unused) {
  while (!finished) {
    SCT_SCOPE("busy");
    pairs++;
  }
  return unused;
}

static void start_worker(pthread_t *thread) {
  pthread_create(thread, NULL, keep_timing, NULL);
  while (pairs < 1000) sched_yield();
}

static long reported_calls(void) {
  char text[4096] = "";
  FILE *out = fmemopen(text, sizeof text, "w");
  sct_stream_report(out, SCT_SELECT_ALL, SCT_SELECT_ALL, SCT_SELECT_ALL, SCT_SP_SELECT_ALL);
  fclose(out);
  const char *row = strstr(text, "busy");
  return row ? strtol(strchr(strchr(row, '|') + 1, '|') + 1, NULL, 10) : 0;
}

/* Prints how many resets left calls from before them, and the calls that were seen in all. */
static void resets(void) {
  pthread_t thread;
  long lost = 0, seen = 0;
  sct_set_callstats(1);
  sct_init(1, NULL, 0);
  start_worker(&thread);
  for (int i = 0; i < 300; i++) {
    usleep(200);
    long before = pairs;
    sct_reset_all();
    /* Now and then a whole call follows the reset for certain. */
    for (long after = pairs; i % 100 == 0 && pairs < after + 3;) sched_yield();
    long calls = reported_calls();
    /* One call may have been under way at either end. */
    lost += calls > pairs - before + 2;
    seen += calls;
  }
  finished = true;
  pthread_join(thread, NULL);
  printf("%ld %ld\n", lost, seen);
}

static void *time_and_stay(void *unused) {
  SCT_SCOPE("busy");
  if (!finished) pause();
  return unused;
}

static void forks(void) {
  pthread_t thread;
  { SCT_SCOPE("before"); }
  sct_start(sct_timer("open"));
  pthread_create(&thread, NULL, time_and_stay, NULL);
  usleep(300000);
  if (fork() == 0) {
    /* These threads get the storage that the parent's had. */
    finished = true;
    pthread_create(&thread, NULL, keep_timing, NULL);
    pthread_join(thread, NULL);
    { SCT_SCOPE("child"); }
    usleep(20000);
    report();
    sct_finalize();
    exit(0);
  }
  int status;
  wait(&status);
  exit(status != 0);
}

static void report_and_leave(int signal) {
  report();
  _exit(signal);
}

/* Spends nearly all its time in libsct's locks and allocations, until a handler reports. */
static void handler(void) {
  signal(SIGALRM, report_and_leave);
  { SCT_SCOPE("loop"); }
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 3000}, NULL);
  for (;;) {
    SCT_SCOPE("loop");
    sct_add_report_attribute("step", "text");
    sct_del_timer(sct_new_timer("brief"));
    sct_set_callstats(1);
  }
}

static void report_again(int number) {
  (void)number;
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}

static ssize_t raise_while_writing(void *unused, const char *bytes, size_t size) {
  (void)unused;
  raise(SIGALRM);
  return (ssize_t)fwrite(bytes, 1, size, stdout);
}

/* A handler reports while the thread is in a report. */
static void nested_report(void) {
  signal(SIGALRM, report_again);
  { SCT_SCOPE("work"); }
  FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = raise_while_writing});
  sct_stream_report(stream, SCT_SELECT_ALL, SCT_GETENV, SCT_GETENV, SCT_GETENV);
}

int main(int argc, char **argv) {
  const char *use = argc > 1 ? argv[1] : "";
  if (strcmp(use, "values") == 0) values();
  if (strcmp(use, "resets") == 0) resets();
  if (strcmp(use, "forks") == 0) forks();
  if (strcmp(use, "handler") == 0) handler();
  if (strcmp(use, "nested_report") == 0) nested_report();
}
