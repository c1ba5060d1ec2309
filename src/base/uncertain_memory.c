#include "base/uncertain_memory.h"

#include "base/guard.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The kernel reads the set of signals before it finds that the request means nothing. It takes the
 * address 0 for no set. */
bool sct_is_readable(uintptr_t address) {
  enum { NO_SUCH_REQUEST = -1 };
  SCT_KEEP_ERRNO;
  return address >= SCT_LEAST_PAGE &&
         syscall(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address & -(uintptr_t)8, NULL, 8L) != 0 &&
         errno == EINVAL;
}

/* Not memcpy, which a sanitizer would hold to the bounds of the program's variables. */
__attribute__((no_sanitize_address)) static void
copy(unsigned char *to, const volatile unsigned char *from, size_t size) {
  while (size--) *to++ = *from++;
}

/* The kernel copies, so another thread may unmap the memory at any time. Emulators and some
 * containers refuse that call, and there we can only look first. */
bool sct_copy_if_readable(void *to, uintptr_t from, size_t size) {
  SCT_KEEP_ERRNO;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a guess at an address. */
  struct iovec here = {to, size}, there = {(void *)from, size};
  long copied = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &here, 1L, &there, 1L, 0L);
  if (copied >= 0 || errno == EFAULT) return copied == (long)size;
  if (!sct_is_readable(from) || !sct_is_readable(from + size - 1)) return false;
  copy(to, there.iov_base, size);
  return true;
}

bool sct_window_read(struct sct_read_window *window, void *to, uintptr_t from, size_t size) {
  for (unsigned char *next = to; size;) {
    uintptr_t start = from & -(uintptr_t)SCT_WINDOW_BYTES;
    if (start != window->start)
      window->start = sct_copy_if_readable(window->bytes, start, SCT_WINDOW_BYTES) ? start : 0;
    if (!window->start) return false;
    size_t left = SCT_WINDOW_BYTES - (from - start), taken = size < left ? size : left;
    memcpy(next, window->bytes + (from - start), taken);
    next += taken, from += taken, size -= taken;
  }
  return true;
}
