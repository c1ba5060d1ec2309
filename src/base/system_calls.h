/* Ways to the kernel that pass the C library's own ideas by. */
#ifndef SCT_BASE_SYSTEM_CALLS_H
#define SCT_BASE_SYSTEM_CALLS_H

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For code that runs before a sanitizer is ready, or on a thread that it does not know of. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define SCT_UNSANITIZED __attribute__((no_sanitize("address"), disable_sanitizer_instrumentation))
#else
#define SCT_UNSANITIZED __attribute__((no_sanitize("address", "thread")))
#endif

/* Returns the negative of its error. Unlike syscall(), nothing can redirect it, and it leaves errno
 * alone, but only on the processors that it knows. */
__attribute__((always_inline, no_sanitize_address)) static inline long
sct_system_call(long number, long a, long b, long c, long d) {
#if defined __x86_64__
  register long r10 __asm__("r10") = d;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10)
                   : "rcx", "r11", "memory");
  return number;
#elif defined __aarch64__
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                   x2 __asm__("x2") = c, x3 __asm__("x3") = d;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
#else
#define SCT_SYSTEM_CALL_SETS_ERRNO
  long result = syscall(number, a, b, c, d);
  return result < 0 ? -errno : result;
#endif
}

/* Sets of signals in the kernel's form. */
#define SCT_SIGNAL_BIT(signal) (UINT64_C(1) << ((signal)-1))
#define SCT_ALL_SIGNALS UINT64_MAX

/* Returns the old mask. pthread_sigmask would leave out the C library's own signals, which cancel
 * threads and bring samples. */
static inline uint64_t sct_change_mask(int how, uint64_t signals) {
  uint64_t before = 0;
  syscall(SYS_rt_sigprocmask, how, &signals, &before, sizeof signals);
  return before;
}

static inline void sct_restore_mask(const uint64_t *mask) { sct_change_mask(SIG_SETMASK, *mask); }

/* Until the block ends. */
#define SCT_BLOCK_SIGNALS(signals)                                                                 \
  __attribute__((cleanup(sct_restore_mask), unused)) const uint64_t mask_before_ =                 \
      sct_change_mask(SIG_BLOCK, signals)

#endif
