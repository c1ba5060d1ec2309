/* The kernel's number for the calling thread, without a system call. A thread's start and end need
 * it five times, and in a guest each such call can cost a fiftieth of the thread itself. */
#ifndef SCT_BASE_THREAD_ID_H
#define SCT_BASE_THREAD_ID_H

#include <pthread.h>
#include <time.h>

/* The C library keeps the number, and gives it out as part of the thread's CPU clock, which Linux
 * defines as its complement and three bits more. A bare thread or a child of vfork would get that
 * of its creator, and so has to ask the kernel. */
static inline pid_t sct_thread_id(void) {
  clockid_t clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  return (pid_t)(~(unsigned)clock >> 3);
}

#endif
