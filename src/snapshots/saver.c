#include "snapshots/saver.h"

#include "base/background.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "clock/clock.h"
#include "snapshots/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* Seconds. The thread that waits may have been stopped in malloc or stdio, holding a lock that the
 * saver needs, and a file system may hang. */
enum { SIGNAL_PATIENCE = 5, EXIT_PATIENCE = 30 };

/* Programs install their handlers early, so the looks for them start often and thin out. */
static const double FIRST_LOOK = 0.002, LONGEST_LOOK = 1;

static struct {
  _Atomic pid_t owner;
  atomic_bool running;
  _Atomic enum { GO_ON, KEEP, WITHDRAW } ending;
  /* A signal handler takes the next number, and waits until it is served. */
  _Atomic uint64_t requested, served;
  _Atomic enum sct_occasion occasion;
  sem_t wake; /* never destroyed, as a handler may be about to post it */
  pthread_t thread;
  bool joinable;
  struct sct_series series;
} saver;

static double seconds_now(void) { return 1e-9 * (double)sct_monotonic_ns(); }

static void save_on_signal(enum sct_occasion occasion) {
  if (saver.owner != getpid() || !saver.running) return;
  saver.occasion = occasion;
  uint64_t number = ++saver.requested;
  sem_post(&saver.wake);
  double deadline = seconds_now() + SIGNAL_PATIENCE;
  while (saver.running && saver.served < number && seconds_now() < deadline) poll(NULL, 0, 1);
}

static void complain(int error) {
  if (error)
    sct_warn("cannot save a snapshot in %.200s: %s; the run goes on, and an earlier snapshot "
             "stays. Make room there, or change SCT_SNAPSHOT_DIR",
             saver.series.plan.folder, strerror(error));
}

static void save(enum sct_occasion unless_signalled) {
  uint64_t number = saver.requested;
  bool signalled = number > saver.served;
  int error = sct_series_save(&saver.series, signalled ? saver.occasion : unless_signalled);
  /* Before the warning: the thread that waits may hold the lock of stderr. */
  saver.served = number;
  complain(error);
}

/* After pthread_exit in main, a process lives until its last thread ends. */
static bool is_last_thread(void) {
  char text[1024] = "", state = 0;
  int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const char *field = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
  close(file);
  enum { FROM_NAME_TO_THREADS = 18 };
  if (field) state = field[2];
  for (int i = 0; field && i < FROM_NAME_TO_THREADS; i++) field = strchr(field + 1, ' ');
  return state == 'Z' && field && strtol(field, NULL, 10) == 2;
}

double sct_snapshot_due(const struct sct_series_plan *plan, double now) {
  double first = plan->interval * (plan->rank + 1) / plan->size;
  return now < first ? first : first + (floor((now - first) / plan->interval) + 1) * plan->interval;
}

static void *work(void *unused) {
  (void)unused;
  const struct sct_series_plan *plan = &saver.series.plan;
  double start = seconds_now(), due = sct_snapshot_due(plan, 0), look = FIRST_LOOK;
  for (;;) {
    if (!sct_wait_for(&saver.wake, fmin(look, start + due - seconds_now())))
      look = fmin(1.5 * look, LONGEST_LOOK);
    if (saver.ending != GO_ON || is_last_thread()) break;
    sct_signals_precede(save_on_signal);
    if (saver.requested == saver.served && seconds_now() < start + due) continue;
    save(SCT_ON_TIME);
    due = sct_snapshot_due(plan, seconds_now() - start);
  }
  if (saver.ending != WITHDRAW)
    save(SCT_ON_END);
  else if (saver.series.path)
    unlink(saver.series.path);
  saver.running = false;
  sct_signals_withdraw();
  sct_series_close(&saver.series);
  return NULL;
}

static void stop(bool keep, const struct timespec *deadline) {
  if (saver.owner != getpid() || !saver.joinable || pthread_equal(saver.thread, pthread_self()))
    return;
  saver.ending = keep ? KEEP : WITHDRAW;
  sem_post(&saver.wake);
  saver.joinable = (deadline ? pthread_timedjoin_np(saver.thread, NULL, deadline)
                             : pthread_join(saver.thread, NULL)) != 0;
}

void sct_snapshots_stop(bool keep) { stop(keep, NULL); }

/* Programs call exit from signal handlers. */
static void at_exit(void) { stop(true, &(struct timespec){.tv_sec = time(NULL) + EXIT_PATIENCE}); }

static bool is_same_place(const struct sct_series_plan *a, const struct sct_series_plan *b) {
  return a->rank == b->rank && a->size == b->size && a->mpi == b->mpi &&
         a->whole_run == b->whole_run;
}

void sct_snapshots_start(const struct sct_series_plan *plan) {
  if (!saver.owner) {
    sem_init(&saver.wake, 0, 0);
    saver.owner = getpid();
    atexit(at_exit);
  }
  if (saver.owner != getpid() || (saver.running && is_same_place(plan, &saver.series.plan))) return;
  sct_snapshots_stop(false);
  saver.ending = GO_ON;
  saver.served = saver.requested;
  if (sct_series_open(&saver.series, plan)) {
    /* Better now than in a minute. The other ranks spare the file system. */
    if (plan->rank == 0 && !sct_make_directories(saver.series.plan.folder)) complain(errno);
    saver.running = true;
    sct_signals_precede(save_on_signal);
    saver.joinable = sct_start_background(&saver.thread, work, NULL);
    if (saver.joinable) return;
    saver.running = false;
    sct_signals_withdraw();
    sct_warn("no thread can be started, so no snapshots are saved; raise the limit on processes");
  }
  sct_series_close(&saver.series);
}
