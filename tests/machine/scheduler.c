/* Usage: scheduler [-c CORES] [-r NANOSECONDS] [-s] LIBRARY COMMAND...
 * Runs a command on the machine of machine.h, with LIBRARY preloaded, and ends as that does.
 *   -c  Threads that compute share so many cores. Otherwise each has its own.
 *   -r  What reading the clock costs. Only a job with one thread stays exact.
 *   -s  Blocked threads use CPU time, as if they spun. */
#include "machine.h"
#include "rest.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* Threads that poll get so many turns without progress before they count as waiting. Progress
 * that we cannot see, such as handing a lock on, takes a turn for each step. */
enum { QUIET_TURNS = 8 };

struct machine *machine;
static int cores = MOST_THREADS;
static bool blocked_threads_spin;

static bool polls(const struct thread *thread) {
  int state = thread->state;
  return state == SPINNING || state == DOZING;
}

static void resume(struct thread *thread) {
  thread->state = RUNNING;
  wake_waiter(&thread->state);
}

static int give_pollers_a_turn(void) {
  int count = 0;
  EACH_THREAD(thread)
  if (polls(thread)) resume(thread), count++;
  return count;
}

/* False if a short while passes first. The while decides only how soon we look again. */
static bool await_parking(int seen) {
  struct timespec patience = {.tv_nsec = 500000};
  kernel(SYS_futex, (long)&machine->parkings, FUTEX_WAIT, seen, (long)&patience, 0, 0);
  return machine->parkings != seen;
}

/* Whether nothing more can happen until time passes. */
static bool job_waits(void) {
  int progress = machine->progress;
  if (!descendants_rest()) return false;
  for (int turn = 0; turn < QUIET_TURNS; turn++) {
    int before = machine->parkings, pollers = give_pollers_a_turn();
    if (!pollers && !turn) return machine->progress == progress;
    for (int seen; (seen = machine->parkings) - before < pollers && machine->progress == progress;)
      if (!await_parking(seen) && descendants_rest()) break;
    if (machine->progress != progress) return false;
  }
  return descendants_rest() && machine->progress == progress;
}

static bool is_alive(const struct thread *thread) {
  return kernel(SYS_tgkill, thread->process, thread->id, 0, 0, 0, 0) == 0;
}

/* How many threads take turns on the cores, or `cores` if there is one for each. */
static int crowd(void) {
  int count = 0;
  EACH_THREAD(thread) count += thread->state == COMPUTING;
  return count > cores ? count : cores;
}

/* A sample that is overdue comes at the next tick, and must find the accounts as they are then. */
static int64_t work_to_next_event(const struct thread *thread) {
  int64_t to_tick = thread->last_tick + TICK - thread->ran;
  bool overdue = thread->timer.expiry && thread->timer.expiry + TICK < thread->ran;
  return overdue && to_tick < thread->work ? to_tick : thread->work;
}

static int64_t time_to_next_event(void) {
  int64_t least = NEVER, sharing = crowd();
  EACH_THREAD(thread) {
    int state = thread->state;
    int64_t left = NEVER;
    if (state == COMPUTING) left = (work_to_next_event(thread) * sharing + cores - 1) / cores;
    if ((state == SLEEPING || state == DOZING) && thread->deadline != NEVER)
      left = thread->deadline - machine->now;
    if (left < least) least = left;
  }
  return least > 0 ? least : 0;
}

/* Returns whether it sent a signal. Periods that ended before `since`, while the thread missed the
 * ticks, come as the overrun of one signal. */
static bool expire_timer(struct thread *thread, int64_t since) {
  struct cpu_timer *timer = &thread->timer;
  bool sent = false;
  for (; timer->expiry && timer->expiry <= thread->last_tick; sent = true) {
    siginfo_t info = {.si_signo = timer->signal, .si_code = SI_TIMER};
    info.si_value.sival_ptr = timer->value;
    if (timer->expiry < since) info.si_overrun = (int)((since - timer->expiry) / timer->interval);
    timer->expiry += (1 + info.si_overrun) * timer->interval;
    if (kernel(SYS_rt_tgsigqueueinfo, thread->process, thread->id, timer->signal, (long)&info, 0,
               0))
      abort();
  }
  return sent;
}

/* Returns whether the thread has met a tick. */
static bool charge(struct thread *thread, int64_t passed, int sharing) {
  bool computes = thread->state == COMPUTING;
  thread->sleeps += thread->state == RUNNING && !blocked_threads_spin;
  if (!computes && thread->state != SPINNING && !(thread->state == RUNNING && blocked_threads_spin))
    return false;
  if (!is_alive(thread)) return false;
  int64_t share = computes ? passed * cores / sharing : passed;
  thread->ran += share;
  thread->waited += passed - share;
  if (computes) thread->work -= share;
  int64_t ticks = (thread->ran - thread->last_tick) / TICK;
  thread->last_tick += ticks * TICK;
  thread->ticked += ticks * TICK;
  if (share < passed) thread->preemptions += ticks;
  return ticks;
}

static void pass_time(int64_t passed) {
  int sharing = crowd();
  bool signalled = false;
  /* All accounts come first, as a sample's handler may read those of other threads. */
  static int64_t ran_before[MOST_THREADS];
  EACH_THREAD(thread) {
    int64_t ran = thread->ran;
    ran_before[thread - machine->threads] = charge(thread, passed, sharing) ? ran : -1;
  }
  machine->now += passed;
  EACH_THREAD(thread) {
    int64_t ran = ran_before[thread - machine->threads];
    signalled |= ran >= 0 && expire_timer(thread, ran);
  }
  /* The samples belong to the time before any thread goes on. */
  while (signalled && !descendants_rest()) usleep(50);
  /* All are chosen first, since one that is resumed may let another begin its next piece of work.
   */
  static struct thread *due[MOST_THREADS];
  int count = 0;
  EACH_THREAD(thread) {
    int state = thread->state;
    if (state == COMPUTING
            ? thread->work <= 0
            : (state == SLEEPING || state == DOZING) && thread->deadline <= machine->now)
      due[count++] = thread;
  }
  machine->progress++;
  for (int i = 0; i < count; i++) resume(due[i]);
}

/* A thread that was killed while it waited must not hold the clock or a core. */
static void forget_the_dead(void) {
  EACH_THREAD(thread)
  if (thread->state != RUNNING && !is_alive(thread)) thread->state = RUNNING;
}

static void take_step(void) {
  static int progress;
  int parkings = machine->parkings;
  if (progress != machine->progress) {
    progress = machine->progress;
    give_pollers_a_turn();
  }
  if (time_to_next_event() != NEVER && job_waits()) {
    forget_the_dead();
    int64_t passed = time_to_next_event();
    parkings = machine->parkings;
    if (passed != NEVER) pass_time(passed);
  }
  if (!await_parking(parkings)) give_pollers_a_turn();
}

static void make_machine(void) {
  char path[64];
  int memory = memfd_create("machine", MFD_CLOEXEC);
  if (memory < 0 || ftruncate(memory, sizeof *machine) != 0) abort();
  machine = mmap(NULL, sizeof *machine, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
  if (machine == MAP_FAILED) abort();
  machine->now = UPTIME_AT_START;
  snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), memory);
  setenv(MACHINE_VARIABLE, path, 1);
}

static pid_t start(const char *library, char **command) {
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that orphans stay our descendants */
  pid_t child = fork();
  if (child) return child;
  const char *others = getenv("LD_PRELOAD");
  char *preload;
  if (asprintf(&preload, "%s%s%s", library, others ? ":" : "", others ? others : "") < 0) abort();
  setenv("LD_PRELOAD", preload, 1);
  execvp(*command, command);
  perror(*command);
  _exit(127);
}

int main(int argc, char **argv) {
  make_machine();
  for (int option; (option = getopt(argc, argv, "+c:r:s")) != -1;) {
    if (option == 'c') cores = atoi(optarg);
    if (option == 'r') machine->cost_of_reading = atoi(optarg);
    if (option == 's') blocked_threads_spin = true;
    if (option == '?') return 2;
  }
  if (argc - optind < 2) return 2;
  pid_t job = start(argv[optind], argv + optind + 1);
  int status;
  while (waitpid(job, &status, WNOHANG) == 0) take_step();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
