#include "session/snapshots/second_thread.h"

#include "base/kernel_files.h"
#include "base/machine.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The main thread's state, as in proc(5), if the caller is the only other thread; otherwise 0. */
static char state_of_lone_main_thread(void) {
  char state[2] = "";
  if (sct_count_own_threads() == 2)
    sct_kernel_says("/proc/self/status", "State:\t", state, sizeof state);
  return *state;
}

bool sct_is_last_thread(void) { return state_of_lone_main_thread() == 'Z'; }

static bool is_in_libc(const void *address) {
  Dl_info found, libc;
  return dladdr(address, &found) && dladdr(gnu_get_libc_version(), &libc) &&
         found.dli_fbase == libc.dli_fbase;
}

/* The lock that the main thread is asleep on with no time limit, or NULL. */
static atomic_int *awaited_lock(void) {
  enum { NUMBER, ADDRESS, OPERATION, VALUE, TIMEOUT, FIELDS, CONTENDED = 2 };
  char text[256], *at = text;
  if (!sct_kernel_says("/proc/self/syscall", "", text, sizeof text)) return NULL;
  unsigned long call[FIELDS];
  for (int i = 0; i < FIELDS; i++) call[i] = strtoul(at, &at, 0);
  bool waits = call[NUMBER] == SYS_futex && call[OPERATION] == FUTEX_WAIT_PRIVATE &&
               call[VALUE] == CONTENDED && !call[TIMEOUT];
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
  return waits ? (atomic_int *)call[ADDRESS] : NULL;
}

/* With no third thread, whoever holds a lock that the caller does not is the main thread itself. */
void sct_end_self_deadlock(void) {
  atomic_int *lock = state_of_lone_main_thread() == 'S' ? awaited_lock() : NULL;
  /* Look again, in case a thread came or went between the first two looks. */
  if (!lock || !is_in_libc(lock) || !state_of_lone_main_thread() || awaited_lock() != lock) return;
  *lock = 0;
  syscall(SYS_futex, lock, FUTEX_WAKE_PRIVATE, 1);
}
