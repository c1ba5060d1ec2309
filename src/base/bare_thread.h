/* What is needed to start a thread of the kernel's without pthread_create, and to give it a table
 * of descriptors of its own. */
#ifndef SCT_BASE_BARE_THREAD_H
#define SCT_BASE_BARE_THREAD_H

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Headers before Linux 5.9 lack these. The number is the same on every architecture. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef CLOSE_RANGE_UNSHARE
#define CLOSE_RANGE_UNSHARE 2
#endif

/* clone under its second name, as ThreadSanitizer takes the first for a fork. */
int sct_plain_clone(int (*run)(void *), void *stack, int flags, void *argument,
                    ...) __asm__("__clone");

/* Starts `run` on the stack that ends at `stack_end`, and returns its id or -1. `*id` holds that
 * until the thread ends, when the kernel clears it and wakes its futex. Valgrind and QEMU know a
 * thread only by these flags, so it starts with the program's descriptors. */
__attribute__((always_inline)) static inline pid_t
sct_start_bare_thread(int (*run)(void *), void *stack_end, void *argument, _Atomic pid_t *id) {
  return sct_plain_clone(run, stack_end,
                         CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                             CLONE_SYSVSEM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
                         argument, id, NULL, id);
}

#endif
