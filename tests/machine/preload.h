/* What the files of the preloaded library share. It comes before libsct, MPI and the C library, and
 * runs in signal handlers too. */
#ifndef MACHINE_PRELOAD_H
#define MACHINE_PRELOAD_H

#include "machine.h"

#define EXPORT __attribute__((visibility("default")))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define NEXT(name)                                                                                 \
  __extension__({                                                                                  \
    static void *_Atomic next;                                                                     \
    if (!next) next = dlsym(RTLD_NEXT, #name);                                                     \
    (__typeof__(&(name)))next;                                                                     \
  })

/* MPI and the other libraries keep the real clock, as their calibrations would never end on one
 * that stands still. */
enum caller { OTHER_LIBRARY, PROGRAM, LIBSCT };
enum caller caller_at(const void *code);
#define CALLER caller_at(__builtin_return_address(0))
bool is_in_mpich(const void *code);

/* The calling thread's record. */
struct thread *self(void);
/* NULL if that thread has never needed one. */
struct thread *thread_with(int id);

/* The scripted time since booting. */
int64_t read_clock(void);
/* As CLOCK_THREAD_CPUTIME_ID or CLOCK_PROCESS_CPUTIME_ID. */
int64_t read_cpu_clock(clockid_t clock);

/* Makes libsct's reads of the processor's counter scripted too. */
void script_counter(uintptr_t libsct, const char *offsets);

static inline int64_t nanoseconds_of(const struct timespec *time) {
  return time->tv_sec * SECOND + time->tv_nsec;
}

#endif
