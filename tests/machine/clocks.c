/* The clocks, and the processor's counter. */
#include "preload.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>

int64_t read_clock(void) {
  if (!machine->cost_of_reading) return machine->now;
  self()->ran += machine->cost_of_reading;
  machine->now += machine->cost_of_reading;
  return machine->now;
}

static int64_t scripted_time(clockid_t clock) {
  if (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID)
    return read_cpu_clock(clock);
  /* The clock of another thread is the complement of its id, above three bits of flags. */
  if (clock < 0) return thread_with(~clock >> 3) ? thread_with(~clock >> 3)->ran : 0;
  return read_clock() + (clock == CLOCK_REALTIME ? DATE_AT_START - UPTIME_AT_START : 0);
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
  if (CALLER == OTHER_LIBRARY) {
    long result = kernel(SYS_clock_gettime, clock, (long)time, 0, 0, 0, 0);
    return result < 0 ? (errno = (int)-result, -1) : 0;
  }
  int64_t now = scripted_time(clock);
  *time = (struct timespec){now / SECOND, now % SECOND};
  return 0;
}

/* A coarse clock's resolution is the kernel's tick. */
EXPORT int clock_getres(clockid_t clock, struct timespec *resolution) {
  if (CALLER != LIBSCT || clock != CLOCK_MONOTONIC_COARSE)
    return NEXT(clock_getres)(clock, resolution);
  *resolution = (struct timespec){.tv_nsec = TICK};
  return 0;
}

/* The machine's timers interrupt no system call, whatever the real kernel's do. */
EXPORT int uname(struct utsname *system) {
  kernel(SYS_uname, (long)system, 0, 0, 0, 0, 0);
  if (CALLER == LIBSCT) strcpy(system->release, "6.1.0");
  return 0;
}

EXPORT double MPI_Wtime(void), PMPI_Wtime(void);
double MPI_Wtime(void) { return 1e-9 * (double)(read_clock() - UPTIME_AT_START); }
double PMPI_Wtime(void) { return MPI_Wtime(); }

#ifdef __x86_64__

/* libsct's quickest code runs only on the counter, and reads it inline. So each of those
 * instructions becomes a breakpoint, as under a debugger, and the handler gives the result. */
enum { TICKS_PER_NANOSECOND = 3, BREAKPOINT = 0xcc, NO_OPERATION = 0x90, PAGE = 4096 };

static void on_counter_read(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  int64_t ticks = TICKS_PER_NANOSECOND * read_clock();
  registers[REG_RAX] = ticks & UINT32_MAX;
  registers[REG_RDX] = ticks >> 32;
}

/* `offsets` are decimal, and each ends with a comma. */
void script_counter(uintptr_t libsct, const char *offsets) {
  for (uintptr_t offset = 0; *offsets; offsets++) {
    if (*offsets != ',') {
      offset = 10 * offset + (uintptr_t)(*offsets - '0');
      continue;
    }
    uintptr_t at = libsct + offset, page = at / PAGE * PAGE;
    kernel(SYS_mprotect, (long)page, (long)(at + 2 - page), PROT_READ | PROT_WRITE | PROT_EXEC, 0,
           0, 0);
    unsigned char *instruction = (unsigned char *)at; /* NOLINT(performance-no-int-to-ptr) */
    instruction[0] = BREAKPOINT;
    instruction[1] = NO_OPERATION;
    offset = 0;
  }
  /* Under the name that no sanitizer takes over. */
  extern __typeof__(sigaction) __sigaction;
  struct sigaction action = {.sa_sigaction = on_counter_read, .sa_flags = SA_SIGINFO | SA_NODEFER};
  __sigaction(SIGTRAP, &action, NULL);
}

/* libsct's own threads block all signals, and a blocked breakpoint kills. */
EXPORT int pthread_sigmask(int how, const sigset_t *signals, sigset_t *before) {
  sigset_t others;
  if (signals) others = *signals, sigdelset(&others, SIGTRAP);
  return NEXT(pthread_sigmask)(how, signals ? &others : NULL, before);
}

/* gfortran's runtime takes breakpoints for crashes. */
EXPORT sighandler_t signal(int number, sighandler_t handler) {
  return number == SIGTRAP ? SIG_DFL : NEXT(signal)(number, handler);
}

#else

void script_counter(uintptr_t libsct, const char *offsets) { (void)libsct, (void)offsets; }

#endif
