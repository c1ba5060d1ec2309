/* Ends with status 7, from the awkward state that argv[1] names. */
#define _GNU_SOURCE
#include "guest.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STATUS = 7 };

static void *leave(void *unused) { exit(unused ? 0 : STATUS); }
static void leave_at_once(int signal) { _exit(signal ? STATUS : 0); }
static void leave_in_order(int signal) { exit(signal ? STATUS : 0); }

static void block_everything(void) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
}

static void raise_everything(void) {
  block_everything();
  for (int signal = 1; signal < NSIG; signal++)
    if (signal != SIGKILL && signal != SIGSTOP && (signal <= SIGSYS || signal >= SIGRTMIN))
      raise(signal);
}

static void leave_on_small_stack(void) {
  pthread_attr_t small;
  pthread_t thread;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
  pthread_create(&thread, &small, leave, NULL);
  pause();
}

/* What lies below the signal stack must stay as it is. */
static struct { char below[1 << 16], stack[24 << 10]; } area;

static void check_below(void) {
  for (size_t i = 0; i < sizeof area.below; i++)
    if (area.below[i]) _exit(1);
}

static void leave_on_signal_stack(void (*handler)(int)) {
  sigaltstack(&(stack_t){.ss_sp = area.stack, .ss_size = sizeof area.stack}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  atexit(check_below);
  raise(SIGUSR1);
}

static const char *volatile handlers_frame;
static void note_frame(int signal) { handlers_frame = __builtin_frame_address(0); }

/* The signal stack has 1 kB more than the kernel takes, and below it is no memory. */
static void leave_with_little_room(void) {
  enum { HALF = 1 << 16, ROOM = 1024 };
  char *stack =
      (char *)mmap(NULL, 2UL * HALF, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + HALF;
  mprotect(stack, HALF, PROT_READ | PROT_WRITE);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = HALF}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_frame, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = stack + HALF - handlers_frame + ROOM}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave_at_once, .sa_flags = SA_ONSTACK},
            NULL);
  raise(SIGUSR1);
}

/* The handler is sure to interrupt the C library, as it is the library that faults. */
static void leave_from_inside_libc(void) {
  signal(SIGSEGV, leave_at_once);
  const char *volatile unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  exit(atoi(unreadable));
}

static void *leave_though_cancelled(void *ready) {
  pthread_cancel(pthread_self());
  _exit(ready ? STATUS : 0);
}

static void *hold_streams(void *held) {
  flockfile(stderr);
  flockfile(stdout);
  pthread_barrier_wait(held);
  for (;;) pause();
}

/* The C library holds the lock on its list of streams while it flushes them all. */
static ssize_t write_for_ever(void *held, const char *bytes, size_t size) {
  pthread_barrier_wait(held);
  for (;;) pause();
}

static void *hold_list_of_streams(void *held) {
  fputc('x', fopencookie(held, "w", (cookie_io_functions_t){.write = write_for_ever}));
  fflush(NULL);
  return NULL;
}

static void leave_beside(void *(*body)(void *), int waits) {
  static pthread_barrier_t ready;
  pthread_t thread;
  pthread_barrier_init(&ready, NULL, 2);
  pthread_create(&thread, NULL, body, &ready);
  if (!waits) pthread_join(thread, NULL);
  if (waits) pthread_barrier_wait(&ready);
  _exit(waits ? STATUS : 1);
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  SAY("sum %ld\n", step());
  REPORT();
  if (strcmp(way, "quick_exit") == 0) quick_exit(STATUS);
  if (strcmp(way, "_Exit") == 0) _Exit(STATUS);
  if (strcmp(way, "blocked") == 0) block_everything(), _exit(STATUS);
  if (strcmp(way, "pending") == 0) raise_everything();
  if (strcmp(way, "small stack") == 0) leave_on_small_stack();
  if (strcmp(way, "_exit on a signal stack") == 0) leave_on_signal_stack(leave_at_once);
  if (strcmp(way, "exit on a signal stack") == 0) leave_on_signal_stack(leave_in_order);
  if (strcmp(way, "inside libc") == 0) leave_from_inside_libc();
  if (strcmp(way, "cancelled") == 0) leave_beside(leave_though_cancelled, 0);
  if (strcmp(way, "locked streams") == 0) leave_beside(hold_streams, 1);
  if (strcmp(way, "locked list") == 0) leave_beside(hold_list_of_streams, 1);
  if (strcmp(way, "little room") == 0) leave_with_little_room();
  return STATUS;
}
