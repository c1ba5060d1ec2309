#include "session/snapshots/saver.h"

#include "base/background.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "base/guard.h"
#include "base/kernel_files.h"
#include "base/lock.h"
#include "base/private_descriptors.h"
#include "base/signal_frame.h"
#include "base/signal_stack.h"
#include "base/thread_id.h"
#include "core/gpu/gpu.h"
#include "session/snapshots/imports.h"
#include "session/snapshots/signals.h"
#include "sources/clock.h"
#include "sources/resources.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <linux/futex.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The saver, just by being there, changes a program that has no other thread left or never had one.
 * The first functions here run on its thread, and make up for that. */

/* The main thread's state, as in proc(5), if the caller is the only other thread; otherwise 0. */
static char state_of_lone_main_thread(void) {
  char state[2] = "";
  if (sct_count_own_threads() == 2)
    sct_find_kernel_line("/proc/self/status", "State:\t", state, sizeof state);
  return *state;
}

/* After pthread_exit in main, a process lives until its last thread ends. */
static bool is_last_thread(void) { return state_of_lone_main_thread() == 'Z'; }

static bool is_in_libc(const void *address) {
  Dl_info found, libc;
  return dladdr(address, &found) && dladdr(gnu_get_libc_version(), &libc) &&
         found.dli_fbase == libc.dli_fbase;
}

/* The lock that the main thread is asleep on with no time limit, or NULL. */
static atomic_int *awaited_lock(void) {
  enum { NUMBER, ADDRESS, OPERATION, VALUE, TIMEOUT, FIELDS, CONTENDED = 2 };
  char text[256], *at = text;
  if (!sct_find_kernel_line("/proc/self/syscall", "", text, sizeof text)) return NULL;
  unsigned long call[FIELDS];
  for (int i = 0; i < FIELDS; i++) call[i] = strtoul(at, &at, 0);
  bool waits = call[NUMBER] == SYS_futex && call[OPERATION] == FUTEX_WAIT_PRIVATE &&
               call[VALUE] == CONTENDED && !call[TIMEOUT];
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
  return waits ? (atomic_int *)call[ADDRESS] : NULL;
}

/* glibc's malloc takes no lock until there is a second thread. So a program with one thread gets
 * away with a signal handler that interrupts malloc and then allocates or frees, as exit does, but
 * beside the saver it would wait for itself for ever. This opens the lock if it finds that: with no
 * third thread, whoever holds a lock that the caller does not is the main thread itself. */
static void end_self_deadlock(void) {
  atomic_int *lock = state_of_lone_main_thread() == 'S' ? awaited_lock() : NULL;
  /* Look again, in case a thread came or went between the first two looks. */
  if (!lock || !is_in_libc(lock) || !state_of_lone_main_thread() || awaited_lock() != lock) return;
  *lock = 0;
  syscall(SYS_futex, lock, FUTEX_WAKE_PRIVATE, 1);
}

/* Seconds. A file system may hang, and with some allocators the thread that waits may hold a lock
 * that the saver needs. */
enum { SIGNAL_PATIENCE = 5, EXIT_PATIENCE = 30 };

/* A library that is loaded later installs its handlers unnoticed, so the saver looks for them. That
 * tends to happen early, so the looks start often and thin out. */
static const double FIRST_LOOK = 0.002, LONGEST_LOOK = 1;
enum { DEADLOCK_LOOK_MS = 5 };

/* A thread that waits for the saver may have been stopped inside malloc or stdio. So it allocates
 * nothing and does not join the thread, and the saver neither uses stdio nor frees what the
 * program's threads have allocated: malloc gives it an arena of its own. */
static struct {
  _Atomic pid_t owner;
  atomic_bool running;
  atomic_bool exit_in_handler; /* the thread then stays, as the rest of exit may need its help */
  _Atomic enum { GO_ON, KEEP, WITHDRAW } ending;
  /* Whoever wants a snapshot takes the next number, and waits until it is served. */
  _Atomic uint64_t requested, served;
  _Atomic uint64_t abandoned; /* the last number that was not served in time */
  _Atomic enum sct_occasion occasion, last_occasion;
  sem_t wake; /* never destroyed, as a handler may be about to post it */
  _Atomic pid_t thread;
  struct sct_snapshot_store store;
} saver;

/* The saver itself gets here if malloc finds the heap damaged, and aborts. */
static bool can_wait_for_saver(void) {
  return saver.owner == getpid() && saver.running && saver.thread != sct_thread_id();
}

/* If an earlier wait ran out and the saver is still stuck, there is no second one. */
static void wait_until_served(uint64_t number, double patience) {
  SCT_GUARD;
  sem_post(&saver.wake);
  double deadline = sct_monotonic_seconds() + (saver.served < saver.abandoned ? 0 : patience);
  while (saver.running && saver.served < number && sct_monotonic_seconds() < deadline)
    poll(NULL, 0, 1);
  if (saver.served < number) saver.abandoned = saver.requested;
}

static void save_on_signal(enum sct_occasion occasion) {
  if (!can_wait_for_saver()) return;
  saver.occasion = occasion;
  wait_until_served(++saver.requested, SIGNAL_PATIENCE);
}

/* No later snapshot replaces this one. */
static void save_last(enum sct_occasion occasion, double patience) {
  if (!can_wait_for_saver()) return;
  saver.last_occasion = occasion;
  saver.ending = KEEP;
  wait_until_served(UINT64_MAX, patience);
}

/* MPI_Abort ends a rank with neither exit nor a signal that it can catch. The Fortran bindings call
 * one of the first two. Open MPI calls the last for a fatal error too. A communicator is an int or
 * a pointer, and passes through unread in either case. */
#define EACH_ABORT(X) X(MPI_Abort) X(PMPI_Abort) X(ompi_mpi_abort)
#define REPLACE_ABORT(name)                                                                        \
  static int replace_##name(intptr_t comm, int code) {                                             \
    save_last(SCT_ON_MPI_ABORT, EXIT_PATIENCE);                                                    \
    return SCT_ORIGINAL(name)(comm, code);                                                         \
  }
SCT_DECLARE_IMPORTS(EACH_ABORT);
EACH_ABORT(REPLACE_ABORT)
SCT_DEFINE_IMPORTS(EACH_ABORT);

static void at_exit(void) {
  bool blocked = sct_maybe_in_signal_handler();
  saver.exit_in_handler = blocked || saver.requested > 0; /* a handler need not block its signal */
  save_last(SCT_ON_END, blocked ? SIGNAL_PATIENCE : EXIT_PATIENCE);
}

static void complain(int error) {
  if (error)
    sct_warn("cannot save a snapshot in %.200s: %s; the run goes on, and an earlier snapshot "
             "stays. Make room there, or change SCT_SNAPSHOT_DIR",
             saver.store.plan.folder, strerror(error));
}

static void save(enum sct_occasion unless_signalled) {
  uint64_t number = saver.requested;
  bool signalled = number > saver.served;
  if (!signalled && unless_signalled == SCT_ON_TIME) sct_gpu_flush();
  int error = sct_snapshot_store_save(&saver.store, signalled ? saver.occasion : unless_signalled);
  /* Before the warning: the thread that waits may hold the lock of stderr. */
  saver.served = number;
  complain(error);
}

double sct_snapshot_due(const struct sct_snapshot_plan *plan, double now) {
  double first = plan->interval * (plan->rank + 1) / plan->size;
  return now < first ? first : first + (floor((now - first) / plan->interval) + 1) * plan->interval;
}

static void *work(void *unused) {
  (void)unused;
  saver.thread = sct_thread_id();
  sct_resources_leave_out_thread();
  const struct sct_snapshot_plan *plan = &saver.store.plan;
  double start = sct_monotonic_seconds(), due = sct_snapshot_due(plan, 0), look = FIRST_LOOK;
  for (;;) {
    if (!sct_wait_for(&saver.wake, fmin(look, start + due - sct_monotonic_seconds())))
      look = fmin(1.5 * look, LONGEST_LOOK);
    if (saver.ending != GO_ON || is_last_thread()) break;
    end_self_deadlock();
    sct_signals_precede(save_on_signal);
    if (saver.requested == saver.served && sct_monotonic_seconds() < start + due) continue;
    if (saver.requested != saver.served) look = FIRST_LOOK; /* the program's handler runs next */
    save(SCT_ON_TIME);
    due = sct_snapshot_due(plan, sct_monotonic_seconds() - start);
  }
  if (saver.ending != WITHDRAW)
    save(saver.last_occasion);
  else if (saver.store.path)
    unlink(saver.store.path);
  sct_signals_withdraw();
  saver.running = false;
  while (saver.exit_in_handler) {
    poll(NULL, 0, DEADLOCK_LOOK_MS);
    end_self_deadlock();
  }
  return NULL;
}

void sct_snapshots_stop(bool keep) {
  if (saver.owner != getpid()) return;
  saver.ending = keep ? KEEP : WITHDRAW;
  sem_post(&saver.wake);
  while (saver.running) poll(NULL, 0, 1);
  sct_snapshot_store_close(&saver.store);
}

static bool is_same_place(const struct sct_snapshot_plan *a, const struct sct_snapshot_plan *b) {
  return a->rank == b->rank && a->size == b->size && a->mpi == b->mpi &&
         a->whole_run == b->whole_run;
}

static void provide_signal_stack(void) {
  SCT_DEFER_SIGNALS;
  sct_signal_stack_provide();
}

void sct_snapshots_start(const struct sct_snapshot_plan *plan) {
  if (!saver.owner) {
    sem_init(&saver.wake, 0, 0);
    saver.owner = getpid();
    atexit(at_exit);
    at_quick_exit(at_exit);
  }
  if (saver.owner != getpid()) return;
  sct_signal_calls_redirect();
  sct_redirect_imports(imports, IMPORTS); /* each time, to reach the libraries loaded since */
  provide_signal_stack();
  if (saver.running && is_same_place(plan, &saver.store.plan)) return;
  sct_snapshots_stop(false);
  saver.ending = GO_ON;
  saver.last_occasion = SCT_ON_END;
  saver.served = saver.requested;
  if (!sct_snapshot_store_open(&saver.store, plan)) return;
  /* Better now than in a minute. The other ranks spare the file system. */
  if (plan->rank == 0 && !sct_make_directories(saver.store.plan.folder)) complain(errno);
  saver.running = true;
  sct_signals_precede(save_on_signal);
  pthread_t thread;
  if (sct_start_background(&thread, work, NULL)) {
    pthread_detach(thread);
    return;
  }
  saver.running = false;
  sct_signals_withdraw();
  sct_warn("no thread can be started, so no snapshots are saved; raise the limit on processes");
}
